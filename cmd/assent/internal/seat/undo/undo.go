// Package undo chooses the snapshot that `assent undo` means, and goes back to it if nothing speaks against that.
package undo

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
)

// Find returns the snapshots whose id starts so or, without an id, those of the folder dir or its project. The newest is first.
func Find(state, dir, id string) ([]snapshot.Snapshot, error) {
	all, err := snapshot.List(state)
	if err != nil {
		return nil, err
	}
	here, err := project.Resolve(dir)
	if err != nil {
		return nil, err
	}
	around, _ := project.Find(state, here, nil) // a run may have deleted the team file
	return slices.DeleteFunc(all, func(s snapshot.Snapshot) bool {
		if id != "" {
			return !strings.HasPrefix(s.ID, strings.ToLower(id))
		}
		its, _ := project.Find(state, s.Folder, nil)
		related := its == around && (pathrules.Within(s.Folder, here) || pathrules.Within(here, s.Folder))
		related = related || s.Part != nil && pathrules.Within(s.Part.For, here)
		return !related && renamedTo(s, here) == ""
	}), nil
}

// renamedTo returns the new path of the snapshot's folder, if that is here or above.
func renamedTo(s snapshot.Snapshot, here string) string {
	for ; s.Identity.Born != 0 && here != filepath.Dir(here); here = filepath.Dir(here) {
		if here != s.Folder && snapshot.Identify(here) == s.Identity {
			return here
		}
	}
	return ""
}

// Default picks from what Find returned: the snapshot that an interrupted undo was going back to, or else the newest.
// A copy that was kept during a run does not count, since going back to before the run is what is meant.
func Default(state string, found []snapshot.Snapshot) (snapshot.Snapshot, error) {
	newest := found[max(0, slices.IndexFunc(found, func(s snapshot.Snapshot) bool { return !s.Partway && (s.Part == nil || !s.Part.InRun) }))]
	id, err := snapshot.Unfinished(state, newest)
	if i := slices.IndexFunc(found, func(s snapshot.Snapshot) bool { return s.ID == id }); i >= 0 {
		return found[i], nil
	}
	return newest, err
}

// An Undo is the way back to one snapshot.
type Undo struct {
	State  string
	Target snapshot.Snapshot
	// AnyFolder accepts a folder that has taken the place of the saved one.
	AnyFolder bool
	// Progress says how far a slow step has come.
	Progress func(sentence string)
}

// Preview says what would change.
func (u Undo) Preview(ctx context.Context) (snapshot.Plan, error) {
	around, _ := project.Find(u.State, u.Target.Folder, nil) // a run may have deleted the team file
	if err := launch.DistrustPath(append(launch.Checkouts(around), u.Target.Folder)); err != nil {
		return snapshot.Plan{}, err
	}
	store, err := snapshot.Open(ctx, u.State, u.Target.Folder)
	if err != nil {
		return snapshot.Plan{}, err
	}
	defer store.Close()
	return u.plan(ctx, store)
}

func (u Undo) plan(ctx context.Context, store *snapshot.Store) (snapshot.Plan, error) {
	stop := store.Report("Comparing the folder with the snapshot", u.Progress)
	plan, err := store.Plan(ctx, u.Target.ID, u.AnyFolder)
	if stop(); err == nil {
		return plan, nil
	}
	if ctx.Err() != nil {
		return plan, approve.Declined.Refuse("Run it again.", "interrupted before this command changed any file")
	}
	gone := errors.Is(err, snapshot.ErrFolderGone)
	if !gone && !errors.Is(err, snapshot.ErrFolderReplaced) {
		return plan, errors.Join(errors.New("this command changed no file, since it could not save the folder as it is now"), err)
	}
	here, _ := project.Resolve(".") // only for the advice
	insist := "assent undo " + u.Target.ID + " --this-folder"
	next := "Move the saved folder back to that path. To put the files into the one that is there now: " + insist
	if moved := renamedTo(u.Target, here); moved != "" {
		next = "It is now " + moved + ". Give it its old path again for the undo."
	} else if gone {
		next = "If it was moved, move it back for the undo. If it was deleted, make an empty folder there and run: " + insist
	}
	return plan, approve.Changed.Refuse(next, "%v, so nothing was changed", err)
}

// CheckIdle refuses while a seat works in the folder.
func (u Undo) CheckIdle() error {
	if run := launch.Busy(u.State, u.Target.Folder); run != "" {
		return approve.Denied.Refuse("End it first, or use `assent stop`.", "the run %s is still working in %s", run, u.Target.Folder)
	}
	return nil
}

// Apply makes the changes that were previewed, and no others. It calls report once files may have changed.
// The undo counts as finished only after that, so that repeating a command that never reported cannot reverse it.
func (u Undo) Apply(ctx context.Context, previewed snapshot.Plan, report func(outcome snapshot.Outcome, complete bool)) error {
	store, err := snapshot.Open(ctx, u.State, u.Target.Folder)
	if err != nil {
		return err
	}
	defer store.Close()
	if err := u.CheckIdle(); err != nil { // one may have started during the question
		return err
	}
	plan, err := u.plan(ctx, store)
	if err != nil {
		return err
	}
	if plan.Now.Tree != previewed.Now.Tree || plan.Now.Identity != previewed.Now.Identity || !slices.Equal(plan.Changes, previewed.Changes) {
		return approve.Changed.Refuse("Run it again for a new preview.", "the folder has changed since the preview, so nothing was changed")
	}
	if err := store.RestoreTips(ctx, previewed); err != nil {
		return err
	}
	outcome := plan.Unfinished
	if !plan.Resumes() || len(plan.Changes) > 0 {
		random := make([]byte, 6)
		rand.Read(random)
		stop := store.Report("Putting files back", u.Progress)
		outcome, err = store.Apply(ctx, plan, hex.EncodeToString(random))
		stop()
	}
	if outcome.Before == "" {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if report(outcome, err == nil); err == nil {
		return store.Finish()
	}
	first := "Put that right, then run"
	if errors.Is(err, snapshot.ErrNoRoom) {
		first = "Free some space, then run"
	} else if ctx.Err() != nil {
		first, err = "Run", errors.New("it was interrupted")
	}
	return fmt.Errorf("the undo is incomplete: %w\n%s `assent undo %s` to finish it, or `assent undo %s` to reverse what was done", err, first, u.Target.ID, outcome.Before)
}
