package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
	"golang.org/x/sys/unix"
)

// Apply keeps the folder's present state as the snapshot id, then makes the changes. If it fails, a new
// plan for the same snapshot finishes it; an outcome without Before means that nothing was changed.
// After success, tell the owner and then call Finish.
func (s *Store) Apply(ctx context.Context, plan Plan, id string) (Outcome, error) {
	root, err := os.OpenRoot(s.folder.path)
	if err != nil {
		return plan.resumed(), err
	}
	defer root.Close()
	if err := s.folder.checkFolder(plan.Now); err != nil {
		return plan.resumed(), err
	}
	holds := map[string]hold{}
	this := attempt{Before: id}
	for _, change := range plan.Changes {
		h := s.folder.holdFor(change.Path, id)
		if holds[change.Path] = h; !slices.Contains(this.Holds, h) {
			this.Holds = append(this.Holds, h)
		}
	}
	j, err := s.begin(ctx, plan, this)
	if err != nil {
		return plan.resumed(), objects.NoRoom(err)
	}
	var newer []string
	for _, h := range this.Holds {
		err = errors.Join(err, h.create(root))
	}
	if err == nil {
		newer, err = s.change(ctx, root, plan.Changes, holds)
	}
	outcome, settling := s.saveHeldFiles(context.WithoutCancel(ctx), j)
	outcome.Newer = newer
	return outcome, errors.Join(objects.NoRoom(err), settling)
}

// begin writes the journal first: the new snapshot without it would pass for that of a finished undo.
func (s *Store) begin(ctx context.Context, plan Plan, this attempt) (j journal, err error) {
	before, label := plan.Now, "before the undo of "
	before.OnlyCopies = plan.OnlyCopies
	if plan.Resumes() {
		if j, err = readJournal(s.dir); err != nil {
			return j, err
		}
		before.Partway, label = true, "partway through the undo of "
	}
	j = journal{plan.Target.ID, plan.Target.Tree, before.Identity, append(j.Attempts, this)}
	if err := s.writeJournal(j); err != nil {
		return j, err
	}
	_, err = s.keep(ctx, before, this.Before, label+plan.Target.ID)
	return j, err
}

func (s *Store) change(ctx context.Context, root *os.Root, changes []Change, holds map[string]hold) (newer []string, err error) {
	blobs, err := s.objects.NewReader(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { blobs.Close() }()
	s.progress.begin(len(changes))
	var failures []error
	for _, removing := range []bool{true, false} { // removals first, since a new file or link may stand where a folder was
		for _, change := range changes {
			if removing != (change.Action == Remove) {
				continue
			}
			if ctx.Err() != nil {
				return newer, context.Cause(ctx)
			}
			s.progress.step()
			switch err := objects.NoRoom(s.step(blobs, root, holds[change.Path], change)); {
			case errors.Is(err, errSavedMeanwhile):
				newer = append(newer, change.Path)
			case err != nil:
				failures = append(failures, fmt.Errorf("cannot %s %q: %w", change.Action, change.Path, err))
				if errors.Is(err, ErrNoRoom) {
					return newer, errors.Join(failures...)
				}
				blobs.Close() // git ends at a damaged object, and the other files can still be put back
				fresh, err := s.objects.NewReader(ctx)
				if err != nil {
					return newer, errors.Join(append(failures, err)...)
				}
				blobs = fresh
			}
		}
	}
	return newer, errors.Join(failures...)
}

var errSavedMeanwhile = errors.New("a file was saved in its place")

// step follows no link, and never leaves a file half written.
func (s *Store) step(blobs *objects.Reader, root *os.Root, h hold, change Change) error {
	dir := path.Dir(change.Path)
	for above := dir; above != "."; above = path.Dir(above) {
		if info, err := root.Lstat(above); err == nil && !info.IsDir() {
			return fmt.Errorf("%q is in the way and was not saved; move it", above)
		}
	}
	if change.Action == Remove {
		defer removeEmptyParents(root, change.Path)
		return h.take(root, change.Path)
	}
	defer root.Remove(h.draft()) //nolint:errcheck // there may be none
	if err := s.writeDraft(blobs, root, h, change.entry); err != nil {
		return err
	}
	if err := root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := h.take(root, change.Path); err != nil {
		return err
	}
	if root.Link(h.draft(), change.Path) == nil { // unlike a rename, it replaces nothing
		return nil
	}
	if _, err := root.Lstat(change.Path); err == nil {
		return errSavedMeanwhile
	}
	return root.Rename(h.draft(), change.Path) // a disk without hard links
}

func (s *Store) writeDraft(blobs *objects.Reader, root *os.Root, h hold, file entry) error {
	content, err := blobs.Read(file.object)
	if err != nil {
		return fmt.Errorf("the snapshot's copy cannot be read: %w", err)
	}
	if err := s.objects.CheckRoom(filepath.Join(s.folder.path, string(h)), len(content)); err != nil {
		return err
	}
	if file.mode == fs.ModeSymlink {
		return root.Symlink(string(content), h.draft())
	}
	draft, err := root.OpenFile(h.draft(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	return errors.Join(err, draft.Chmod(file.mode), draft.Close())
}

// removeEmpty removes a folder and the folders in it, as far as they hold no file.
func removeEmpty(root *os.Root, name string) error {
	if dir, err := root.OpenFile(name, os.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
		inside, _ := dir.ReadDir(-1) // what goes wrong here makes the last step fail
		dir.Close()
		for _, entry := range inside {
			if entry.IsDir() && entry.Name() != ".git" {
				_ = removeEmpty(root, path.Join(name, entry.Name()))
			}
		}
	}
	if err := rmdir(root, name); err != nil {
		return fmt.Errorf("the folder %q is in the way (%w); move it", name, err)
	}
	return nil
}

func removeEmptyParents(root *os.Root, name string) {
	for name = path.Dir(name); name != "."; name = path.Dir(name) {
		if err := rmdir(root, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}

// rmdir, unlike Remove, cannot delete a file that has just taken the folder's place.
func rmdir(root *os.Root, name string) error {
	parent, err := root.OpenFile(path.Dir(name), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer parent.Close()
	return unix.Unlinkat(int(parent.Fd()), path.Base(name), unix.AT_REMOVEDIR)
}
