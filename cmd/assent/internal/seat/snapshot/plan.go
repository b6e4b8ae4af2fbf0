package snapshot

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// What a Change does to its file.
const (
	Restore = "restore" // it is missing now
	Revert  = "revert"  // it differs now
	Remove  = "remove"  // it is new
)

// A Change is one step back to a snapshot.
type Change struct {
	Action string `json:"action"`
	Path   string `json:"path"`
	entry  entry
}

type entry struct {
	mode   fs.FileMode
	object objects.ID
}

// Plan is the way from the folder as it is now back to a snapshot.
type Plan struct {
	Target, Now Snapshot
	Changes     []Change
	// Tips are the target's branches and stashes that are missing now.
	Tips []Tip
	// Left names what may have changed or is new, but cannot be saved as it is now and so stays.
	Left []string
	// Gone names what the snapshot could not save, and is no longer there.
	Gone []string
	// OnlyCopies names the changed files that seem to be older than the run, though the snapshot does not have them.
	OnlyCopies []string
	// Unfinished is the undo that was interrupted, if one was.
	Unfinished Outcome
}

// Resumes reports whether the plan is the rest of an interrupted undo.
func (p Plan) Resumes() bool { return p.Unfinished.Target == p.Target.ID }

// Steps counts the files, branches and stashes that the plan puts back or removes.
func (p Plan) Steps() int { return len(p.Changes) + len(p.Tips) }

// resumed is what has been done towards this plan already.
func (p Plan) resumed() Outcome {
	if p.Resumes() {
		return p.Unfinished
	}
	return Outcome{}
}

// Plan compares the folder with the snapshot id, and changes none of the owner's files.
// It refuses another folder than the one that was saved, unless anyFolder is set.
func (s *Store) Plan(ctx context.Context, id string, anyFolder bool) (plan Plan, err error) {
	if plan.Unfinished, err = s.Recover(ctx); err != nil {
		return plan, err
	}
	if plan.Target, err = s.Get(id); err != nil {
		return plan, err
	}
	target := plan.Target
	plan.Tips = missingTips(ctx, target)
	if !anyFolder && !plan.Resumes() {
		if err := s.folder.checkFolder(target); err != nil {
			return plan, err
		}
	}
	then, err := s.entries(ctx, target)
	if err != nil {
		return plan, err
	}
	err = s.objects.AllOrNothing(ctx, func() (err error) {
		if target.Part != nil {
			plan.Now, err = s.readPart(ctx, Part{Names: target.Part.Names, For: target.Part.For})
		} else {
			plan.Now, err = s.read(ctx, s.trees[target.Tree]) // the snapshot's files may be ignored by now
		}
		return err
	})
	if err != nil {
		return plan, err
	}
	now, err := s.entries(ctx, plan.Now)
	if err != nil {
		return plan, err
	}
	var worktrees []string
	if target.Part == nil {
		worktrees = s.folder.newWorktrees(then, now)
	}
	for old, current := range pairs(then, now) {
		switch {
		case old == nil:
			if !target.leftOut(current.name) && !anyCovers(worktrees, current.name) {
				plan.Changes = append(plan.Changes, Change{Action: Remove, Path: current.name})
			}
		case current != nil && current.entry == old.entry || anyCovers(plan.Now.Skipped, old.name):
		case current == nil:
			plan.Changes = append(plan.Changes, Change{Restore, old.name, old.entry})
		default:
			plan.Changes = append(plan.Changes, Change{Revert, old.name, old.entry})
		}
	}
	plan.Changes = append(plan.Changes, s.folder.caseTwins(plan.Changes, then, now)...)
	plan.Left = slices.Concat(unsaved(plan.Now, target, now), s.folder.overwritten(target, then), worktrees)
	slices.SortFunc(plan.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	gone, missing := s.gone(target, then)
	plan.Gone, plan.OnlyCopies = gone, s.folder.onlyCopies(plan.Changes, target, then, now, missing)
	return plan, nil
}

// unsaved lists what is left out now and was not then. A seat can add ignore rules, and so keep its files from an undo.
func unsaved(now, then Snapshot, saved listing) []string {
	all := slices.Concat(now.Skipped, now.Ignored)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool {
		return saved.has(name) || then.leftOut(name)
	})
}

// leftOut reports whether the file may have existed without being saved. Such a
// file is never removed, even if the rule that ignored it is gone.
func (s Snapshot) leftOut(name string) bool {
	return anyCovers(s.Skipped, name) || anyCovers(s.Ignored, name)
}

func anyCovers(list []string, name string) bool {
	return slices.ContainsFunc(list, func(listed string) bool { return covers(listed, name) })
}

// newWorktrees lists the linked checkouts that were added since, where someone else may be at work.
func (w workFolder) newWorktrees(then, now listing) (found []string) {
	seen := map[string]bool{".": true}
	for old, current := range pairs(then, now) {
		if old != nil {
			continue
		}
		for dir := path.Dir(current.name); !seen[dir] && !then.hasFolder(dir); dir = path.Dir(dir) {
			seen[dir] = true
			if info, err := os.Lstat(filepath.Join(w.path, dir, ".git")); err == nil && info.Mode().IsRegular() {
				found = append(found, dir+"/")
			}
		}
	}
	slices.Sort(found)
	return found
}

// caseTwins restores the files that a removal would take with it, on a disk that ignores letter case.
func (w workFolder) caseTwins(changes []Change, then, now listing) (more []Change) {
	removed := map[string]string{}
	for _, change := range changes {
		if change.Action == Remove {
			removed[strings.ToLower(change.Path)] = change.Path
		}
	}
	if len(removed) == 0 {
		return nil
	}
	for old, current := range pairs(then, now) {
		if old == nil || current == nil || old.entry != current.entry {
			continue
		}
		if other, found := removed[strings.ToLower(old.name)]; found && w.sameFile(old.name, other) {
			more = append(more, Change{Restore, old.name, old.entry})
		}
	}
	return more
}

func (w workFolder) sameFile(a, b string) bool {
	first, err1 := os.Lstat(filepath.Join(w.path, a))
	second, err2 := os.Lstat(filepath.Join(w.path, b))
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}
