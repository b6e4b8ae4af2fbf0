package snapshot

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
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
	object string
}

// Plan is the way from the folder as it is now back to a snapshot.
type Plan struct {
	Now     Snapshot
	Changes []Change
	// Left names what may have changed or is new, but cannot be saved as it is now and so stays.
	Left []string
}

// Plan compares the folder with a snapshot. It changes nothing in the folder.
func (s *Store) Plan(ctx context.Context, target Snapshot) (Plan, error) {
	then, err := s.entries(ctx, target)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	var names []string // the snapshot's, which may be ignored by now
	for name := range then {
		names = append(names, name)
	}
	if plan.Now, err = s.read(ctx, names); err != nil {
		return plan, err
	}
	now, err := s.entries(ctx, plan.Now)
	if err != nil {
		return plan, err
	}
	for name, old := range then {
		switch current, exists := now[name]; {
		case slices.Contains(plan.Now.Skipped, name):
		case !exists:
			plan.Changes = append(plan.Changes, Change{Restore, name, old})
		case current != old:
			plan.Changes = append(plan.Changes, Change{Revert, name, old})
		}
	}
	for name := range now {
		if _, existed := then[name]; !existed && !target.leftOut(name) {
			plan.Changes = append(plan.Changes, Change{Action: Remove, Path: name})
		}
	}
	plan.Left = unsaved(plan.Now, target, now)
	slices.SortFunc(plan.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return plan, nil
}

// unsaved lists what is left out now and was not then. A seat can add ignore rules, and so keep its files from an undo.
func unsaved(now, then Snapshot, saved map[string]entry) (names []string) {
	all := slices.Concat(now.Skipped, now.Ignored)
	slices.Sort(all)
	var folder string // the last one listed, which stands for all in it
	for _, name := range all {
		if _, isSaved := saved[name]; isSaved || then.leftOut(name) || folder != "" && strings.HasPrefix(name, folder) {
			continue
		}
		if names = append(names, name); strings.HasSuffix(name, "/") {
			folder = name
		}
	}
	return names
}

// leftOut reports whether the file may have existed without being saved. Such a
// file is never removed, even if the rule that ignored it is gone.
func (s Snapshot) leftOut(name string) bool {
	return slices.Contains(s.Skipped, name) || slices.ContainsFunc(s.Ignored, func(ignored string) bool {
		return name == ignored || strings.HasSuffix(ignored, "/") && strings.HasPrefix(name, ignored)
	})
}

func (s *Store) entries(ctx context.Context, snap Snapshot) (map[string]entry, error) {
	lines, err := s.git.List(ctx, "ls-tree", "-r", "-z", snap.Tree)
	entries := make(map[string]entry, len(lines))
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		gitMode, object, _ := strings.Cut(about, " blob ")
		mode, unusual := snap.Modes[name]
		switch {
		case gitMode == "120000":
			mode = fs.ModeSymlink
		case unusual:
		case gitMode == "100755":
			mode = 0o755
		default:
			mode = 0o644
		}
		entries[name] = entry{mode, object}
	}
	return entries, err
}

// Apply first keeps the folder's present state as a snapshot of that id and label, then makes the changes.
func (s *Store) Apply(ctx context.Context, plan Plan, id, label string) error {
	if _, err := s.keep(ctx, plan.Now, id, label); err != nil {
		return err
	}
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	var failures []error
	for _, change := range plan.Changes { // first, since a new file or link may stand where a folder was
		if change.Action == Remove {
			failures = append(failures, remove(root, change.Path))
		}
	}
	for _, change := range plan.Changes {
		if change.Action != Remove {
			if err := s.write(ctx, root, change); err != nil {
				failures = append(failures, fmt.Errorf("cannot put back %q: %w", change.Path, err))
			}
		}
	}
	return errors.Join(failures...)
}

func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil {
		return err
	}
	for name = path.Dir(name); name != "." && root.Remove(name) == nil; {
		name = path.Dir(name)
	}
	return nil
}

// write replaces the file by a rename, so that it follows no link and is never half written.
func (s *Store) write(ctx context.Context, root *os.Root, change Change) error {
	dir := path.Dir(change.Path)
	for above := dir; above != "."; above = path.Dir(above) {
		if info, err := root.Lstat(above); err == nil && !info.IsDir() {
			return fmt.Errorf("%q is in the way and was not saved; move it", above)
		}
	}
	content, err := s.git.Command(ctx, "cat-file", "blob", change.entry.object).Output()
	if err != nil {
		return fmt.Errorf("the snapshot's copy cannot be read: %w", err)
	}
	if err := root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	draft := path.Join(dir, ".assent-"+rand.Text())
	defer root.Remove(draft) //nolint:errcheck // gone after the rename
	if change.entry.mode == fs.ModeSymlink {
		err = root.Symlink(string(content), draft)
	} else if err = root.WriteFile(draft, content, 0o600); err == nil {
		err = root.Chmod(draft, change.entry.mode)
	}
	if err != nil {
		return err
	}
	if info, err := root.Lstat(change.Path); err == nil && info.IsDir() {
		if err := root.Remove(change.Path); err != nil { // only an empty one
			return err
		}
	}
	return root.Rename(draft, change.Path)
}
