package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// A hold is a folder in the work folder. An undo deletes no file and writes over none: it renames
// each into a hold, where no save by name can reach it, and lets go only of what it has stored from there.
type hold string

func (h hold) taken() string  { return path.Join(string(h), "files") }
func (h hold) draft() string  { return path.Join(string(h), "draft") }
func (h hold) ignore() string { return path.Join(string(h), ".gitignore") }

// holdFor returns the hold on the file's own disk, since no rename leaves one.
func (w workFolder) holdFor(name, id string) hold {
	top, disk := ".", objects.Device(w.path)
	parts := strings.Split(name, "/")
	for i := 1; i < len(parts); i++ {
		dir := path.Join(parts[:i]...)
		full := filepath.Join(w.path, dir)
		if info, err := os.Lstat(full); err != nil || !info.IsDir() {
			break
		}
		if other := objects.Device(full); other != disk {
			top, disk = dir, other
		}
	}
	return hold(path.Join(top, ".assent-undo-"+id))
}

func (h hold) create(root *os.Root) error {
	if err := root.MkdirAll(h.taken(), 0o700); err != nil {
		return err
	}
	return root.WriteFile(h.ignore(), []byte("*\n"), 0o600)
}

// take moves whatever file has that name into the hold.
func (h hold) take(root *os.Root, name string) error {
	switch info, err := root.Lstat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && info.IsDir():
		return removeEmpty(root, name)
	}
	to := path.Join(h.taken(), name)
	if err := root.MkdirAll(path.Dir(to), 0o700); err != nil {
		return err
	}
	if err := root.Rename(name, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// saveHeldFiles empties the holds of all attempts into their snapshots. It can be repeated from any point.
func (s *Store) saveHeldFiles(ctx context.Context, j journal) (Outcome, error) {
	outcome := Outcome{Target: j.Target, Before: j.Attempts[0].Before}
	if err := s.folder.checkFolder(Snapshot{Identity: j.Identity}); err != nil {
		return outcome, err
	}
	root, err := os.OpenRoot(s.folder.path)
	if err != nil {
		return outcome, err
	}
	defer root.Close()
	for _, a := range j.Attempts {
		for _, h := range a.Holds {
			held, err := s.empty(ctx, root, h, j, a.Before)
			if err != nil {
				return outcome, objects.NoRoom(err)
			}
			outcome.Held = append(outcome.Held, held...)
		}
		before, err := s.Get(a.Before)
		if err != nil {
			return outcome, err
		}
		for _, name := range before.Late {
			outcome.Late = append(outcome.Late, LateFile{name, before.ID})
		}
	}
	return outcome, nil
}

// empty stores a hold's files in the snapshot id and deletes them. It returns those that have to stay.
func (s *Store) empty(ctx context.Context, root *os.Root, h hold, j journal, id string) (held []string, err error) {
	if !s.folder.isRealFolder(string(h), map[string]bool{".": true}) {
		return nil, nil
	}
	_ = root.Remove(h.draft())
	dir := filepath.Join(s.folder.path, h.taken())
	var names []string
	written := map[string]bool{}
	err = filepath.WalkDir(dir, func(full string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.TrimPrefix(full, dir+"/")
		names = append(names, name)
		written[name] = entry.Type().IsRegular() && hasWriter(full) // asked before the file is read, so that no write comes after
		return nil
	})
	var stored listing
	if err == nil && len(names) > 0 {
		stored, err = s.amend(ctx, id, j.Attempts[0].Before, dir, names)
	}
	if err != nil {
		return nil, err
	}
	wanted, err := s.files(ctx, j.Tree)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if written[name] || !stored.has(name) {
			held = append(held, filepath.Join(dir, name))
			continue
		}
		if !wanted.has(name) {
			removeEmptyParents(root, name)
		}
		if err := root.Remove(path.Join(h.taken(), name)); err != nil {
			return nil, err
		}
	}
	if len(held) > 0 {
		_ = removeEmpty(root, h.taken()) // as far as it is empty
		return held, nil
	}
	_ = root.Remove(h.ignore())
	return nil, removeEmpty(root, string(h))
}

// amend makes the snapshot id hold the named files as they are in dir, and notes which differ from the snapshot first.
// It returns those that it could store.
func (s *Store) amend(ctx context.Context, id, first, dir string, names []string) (listing, error) {
	old, err := s.Get(id)
	if err != nil {
		return nil, err
	}
	older, err := s.files(ctx, old.Tree)
	if err != nil {
		return nil, err
	}
	found := Snapshot{Modes: map[string]fs.FileMode{}}
	stored, err := s.save(ctx, dir, sortFiles(lookAll(dir, names)), nil, &found) // without stamps, so that every file is read
	if err != nil {
		return nil, err
	}
	snap := old
	if snap.Tree, err = s.writeTree(ctx, overlay(older, stored)); err != nil {
		return nil, err
	}
	snap.Modes = found.Modes
	for name, mode := range old.Modes {
		if !stored.has(name) {
			snap.Modes[name] = mode
		}
	}
	if snap.Late, err = s.differing(ctx, snap, first, stored); err != nil {
		return nil, err
	}
	if snap.Tree != old.Tree { // under a name of its own, since the record names the old tree until it is replaced
		if err := s.refer(ctx, "refs/amended/"+id+"/"+snap.Tree, snap.Tree); err != nil {
			return nil, err
		}
	}
	return stored, s.writeRecord(snap)
}

// differing adds to snap's late files those of stored that the snapshot first has otherwise, or not at all.
func (s *Store) differing(ctx context.Context, snap Snapshot, first string, stored []file) ([]string, error) {
	start, err := s.Get(first)
	if err != nil {
		return nil, err
	}
	was, err := s.entries(ctx, start)
	late := slices.Clone(snap.Late)
	for _, f := range stored {
		if old, _ := was.find(f.name); old != f.entry {
			late = append(late, f.name)
		}
	}
	slices.Sort(late)
	return slices.Compact(late), err
}
