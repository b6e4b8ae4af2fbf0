package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A hold is a folder in the work folder. An undo deletes no file and writes over none: it renames
// each into a hold, where no save by name can reach it, and lets go only of what it has stored from there.
type hold string

func (h hold) taken() string  { return path.Join(string(h), "files") }
func (h hold) draft() string  { return path.Join(string(h), "draft") }
func (h hold) ignore() string { return path.Join(string(h), ".gitignore") }

// holdFor returns the hold on the file's own disk, since no rename leaves one.
func (s *Store) holdFor(name, id string) hold {
	top, disk := ".", device(s.folder)
	parts := strings.Split(name, "/")
	for i := 1; i < len(parts); i++ {
		dir := path.Join(parts[:i]...)
		full := filepath.Join(s.folder, dir)
		if info, err := os.Lstat(full); err != nil || !info.IsDir() {
			break
		}
		if other := device(full); other != disk {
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
	if err := s.checkFolder(Snapshot{Identity: j.Identity}); err != nil {
		return outcome, err
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return outcome, err
	}
	defer root.Close()
	for _, a := range j.Attempts {
		for _, h := range a.Holds {
			held, err := s.empty(ctx, root, h, j, a.Before)
			if err != nil {
				return outcome, noRoom(err)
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
	if !s.isRealFolder(string(h), map[string]bool{".": true}) {
		return nil, nil
	}
	_ = root.Remove(h.draft())
	dir := filepath.Join(s.folder, h.taken())
	found := Snapshot{Modes: map[string]fs.FileMode{}}
	var names, done []string
	err = filepath.WalkDir(dir, func(full string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.TrimPrefix(full, dir+"/")
		storable := isPlain(name) && admit(dir, name, &found)
		if storable {
			names = append(names, name)
		}
		if storable && !hasWriter(full) { // asked before the file is read, so that no write comes after
			done = append(done, name)
		} else {
			held = append(held, full)
		}
		return nil
	})
	if err == nil && len(names) > 0 {
		err = s.amend(ctx, id, j.Attempts[0].Before, dir, names, found.Modes)
	}
	if err != nil {
		return nil, err
	}
	wanted, err := s.entries(ctx, Snapshot{Tree: j.Tree})
	if err != nil {
		return nil, err
	}
	for _, name := range done {
		if _, comesBack := wanted[name]; !comesBack {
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
func (s *Store) amend(ctx context.Context, id, first, dir string, names []string, modes map[string]fs.FileMode) error {
	old, err := s.Get(id)
	if err != nil {
		return err
	}
	snap := old
	index := filepath.Join(s.git.Dir, "index.amended") // a fresh one, so that every file is read
	_ = os.Remove(index)
	defer os.Remove(index)
	git := s.gitIn(dir).With("GIT_INDEX_FILE=" + index)
	if _, err := git.Output(ctx, "read-tree", old.Tree); err != nil {
		return err
	}
	if _, err := git.Feed(ctx, strings.Join(names, "\x00"), "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	if snap.Tree, err = git.Output(ctx, "write-tree"); err != nil {
		return err
	}
	snap.Modes = map[string]fs.FileMode{}
	maps.Copy(snap.Modes, old.Modes)
	for _, name := range names {
		delete(snap.Modes, name)
	}
	maps.Copy(snap.Modes, modes)
	if snap.Late, err = s.differing(ctx, snap, first, names); err != nil {
		return err
	}
	if snap.Tree != old.Tree { // under a name of its own, since the record names the old tree until it is replaced
		if _, err := s.git.Output(ctx, "update-ref", "refs/amended/"+id+"/"+snap.Tree, snap.Tree); err != nil {
			return err
		}
	}
	return s.writeRecord(snap)
}

// differing adds to snap's late files those of names that the snapshot first has otherwise, or not at all.
func (s *Store) differing(ctx context.Context, snap Snapshot, first string, names []string) ([]string, error) {
	start, err := s.Get(first)
	if err != nil {
		return nil, err
	}
	was, err1 := s.entries(ctx, start)
	is, err2 := s.entries(ctx, snap)
	late := slices.Concat(snap.Late, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return was[name] == is[name] }))
	slices.Sort(late)
	return slices.Compact(late), errors.Join(err1, err2)
}
