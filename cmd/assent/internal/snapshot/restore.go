package snapshot

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
)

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
