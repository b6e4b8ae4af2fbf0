package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/contain"
	"example.com/assent/cmd/assent/internal/launch"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/snapshot"
)

type undoFlags struct{ list, dryRun, yes bool }

func (a *app) undoCommand() *cobra.Command {
	var flags undoFlags
	command := &cobra.Command{
		Use:   "undo [RUN]",
		Short: "Put a work folder back as it was before a run",
		Long: `Show what would change, then put the work folder's files back as they were
before a run. The present state is saved first, so an undo can be undone.
Commits, branches and files that git ignores stay as they are.

RUN defaults to the newest snapshot of this folder.`,
		Example: `  assent undo
  assent undo --list
  assent undo 3f9a2c --yes`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.undo(command.Context(), strings.Join(args, ""), flags)
		},
	}
	command.Flags().BoolVar(&flags.list, "list", false, "list this folder's snapshots")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the preview and change nothing")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask after the preview")
	return command
}

func (a *app) undo(ctx context.Context, id string, flags undoFlags) error {
	state, err := stateFolder()
	if err == nil {
		err = a.mayUndo(ctx, state, ".")
	}
	if err != nil {
		return err
	}
	found, err := findSnapshots(state, id)
	switch {
	case err != nil:
		return err
	case flags.list:
		a.listSnapshots(found)
		return nil
	case len(found) == 0 && id == "":
		return usagef("`assent run` takes one before it starts a seat.", "there is no snapshot of this folder")
	case len(found) == 0 || id != "" && len(found) > 1:
		return usagef("`assent undo --list` shows the ids.", "%d snapshots have an id that starts with %q", len(found), id)
	}
	target := found[0]
	around, _ := project.Find(state, target.Folder, nil) // a run may have deleted the team file
	if err := errors.Join(a.mayUndo(ctx, state, target.Folder), launch.DistrustPath(append(launch.Checkouts(around), target.Folder))); err != nil {
		return err
	}
	return a.undoTo(ctx, state, target, flags)
}

// mayUndo needs no verifier for the owner. A seat needs the team command.
func (a *app) mayUndo(ctx context.Context, state, folder string) error {
	if os.Getenv(seatTokenVariable) == "" {
		return nil
	}
	p, err := project.Find(state, folder, nil)
	if err == nil {
		_, err = a.machineClient(ctx, p, "undo")
	}
	return err
}

func (a *app) undoTo(ctx context.Context, state string, target snapshot.Snapshot, flags undoFlags) error {
	plan, err := planUndo(ctx, state, target)
	if err != nil {
		return err
	}
	if len(plan.Changes) == 0 || flags.dryRun {
		a.previewUndo(target, plan)
		return nil
	}
	if err := checkIdle(state, target.Folder); err != nil {
		return err
	}
	a.previewUndo(target, plan)
	if err := a.confirmUndo(flags); err != nil {
		return err
	}
	return a.applyUndo(ctx, state, target, plan)
}

func checkIdle(state, folder string) error {
	if run := launch.Busy(state, folder); run != "" {
		return approve.Denied.Refuse("End it first, or use `assent stop`.", "the run %s is still working in %s", run, folder)
	}
	return nil
}

// findSnapshots returns those whose id starts so or, without an id, those of the current folder or project.
func findSnapshots(state, id string) ([]snapshot.Snapshot, error) {
	all, err := snapshot.List(state)
	if err != nil {
		return nil, err
	}
	here, err := project.Resolve(".")
	if err != nil {
		return nil, err
	}
	around, _ := project.Find(state, here, nil) // a run may have deleted the team file
	return slices.DeleteFunc(all, func(s snapshot.Snapshot) bool {
		if id != "" {
			return !strings.HasPrefix(s.ID, strings.ToLower(id))
		}
		its, _ := project.Find(state, s.Folder, nil)
		return its != around || !contain.Within(s.Folder, here) && !contain.Within(here, s.Folder)
	}), err
}

func (a *app) listSnapshots(all []snapshot.Snapshot) {
	listed := []object{}
	for _, s := range all {
		listed = append(listed, object{"id": s.ID, "time": s.Time, "label": s.Label, "folder": s.Folder})
		a.print("%s  %s  %s  %s", s.ID, clockTime(s.Time), s.Label, paint(dim, s.Folder))
	}
	if a.emit(object{"status": "ok", "snapshots": listed}); len(all) == 0 {
		a.print("There is no snapshot of this folder.")
	}
}

func planUndo(ctx context.Context, state string, target snapshot.Snapshot) (snapshot.Plan, error) {
	store, err := snapshot.Open(ctx, state, target.Folder)
	if err != nil {
		return snapshot.Plan{}, err
	}
	defer store.Close()
	return store.Plan(ctx, target)
}

func (a *app) previewUndo(target snapshot.Snapshot, plan snapshot.Plan) {
	a.emit(object{"status": "preview", "id": target.ID, "folder": target.Folder, "changes": append([]snapshot.Change{}, plan.Changes...), "left": append([]string{}, plan.Left...), "gone": append([]string{}, plan.Gone...)})
	a.print("Back to %s, %s (%s), in %s:", target.Label, clockTime(target.Time), target.ID, target.Folder)
	colours := map[string]colour{snapshot.Restore: green, snapshot.Revert: yellow, snapshot.Remove: red}
	for _, change := range plan.Changes {
		a.print("  %s %s", paint(colours[change.Action], fmt.Sprintf("%-7s", change.Action)), change.Path)
	}
	if len(plan.Changes) == 0 {
		a.print("  no file differs")
	}
	if len(plan.Left) > 0 {
		a.print("These stay as they are, since they are ignored, too large, unreadable or a new worktree:")
	}
	for _, name := range plan.Left {
		a.print("  %s %s", paint(dim, "leave  "), name)
	}
	if len(plan.Gone) > 0 {
		a.print("These were not saved, and are gone. If one was moved, a file listed as `remove` may be its only copy:")
	}
	for _, name := range plan.Gone {
		a.print("  %s %s", paint(red, "gone   "), name)
	}
	switch {
	case target.Commit == "":
	case target.Branch != plan.Now.Branch:
		a.print("Commits and branches stay. The snapshot was taken on %s at %.12s, and you are now on %s.",
			cmp.Or(target.Branch, "no branch"), target.Commit, cmp.Or(plan.Now.Branch, "no branch"))
	case target.Commit != plan.Now.Commit:
		a.print("Commits stay. To take the branch back as well: git reset %s", target.Commit[:min(12, len(target.Commit))])
	}
}

func (a *app) confirmUndo(flags undoFlags) error {
	if flags.yes {
		return nil
	}
	if a.json || !isTerminal(os.Stdin) {
		return usagef("Run it again with --yes.", "nothing was changed, since there is no terminal to ask at")
	}
	fmt.Fprint(a.stderr, "Make these changes? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return approve.Declined.Refuse("", "nothing was changed")
	}
	return nil
}

func (a *app) applyUndo(ctx context.Context, state string, target snapshot.Snapshot, previewed snapshot.Plan) error {
	store, err := snapshot.Open(ctx, state, target.Folder)
	if err != nil {
		return err
	}
	defer store.Close()
	if err := checkIdle(state, target.Folder); err != nil { // one may have started during the question
		return err
	}
	plan, err := store.Plan(ctx, target)
	if err != nil {
		return err
	}
	if plan.Now.Tree != previewed.Now.Tree {
		return approve.Changed.Refuse("Run it again for a new preview.", "the folder has changed since the preview, so nothing was changed")
	}
	random := make([]byte, 6)
	rand.Read(random)
	id := hex.EncodeToString(random)
	if err := store.Apply(ctx, plan, id, "before the undo of "+target.ID); err != nil {
		return fmt.Errorf("the undo is incomplete (`assent undo %s` reverses what was done):\n%w", id, err)
	}
	a.done(object{"status": "ok", "id": target.ID, "changed": len(plan.Changes), "undo": id}, "Put back. To undo this: assent undo %s", id)
	return nil
}
