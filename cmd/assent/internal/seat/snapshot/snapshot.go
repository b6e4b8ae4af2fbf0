// Package snapshot saves a work folder and puts it back.
//
// Snapshots live in a git repository of Assent's own, in the state folder, where a
// contained seat cannot reach them. Nothing that the folder's own repositories
// configure is run, and the folder need not be a repository at all.
package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
)

// Limits of a store.
const (
	Keep        = 50        // snapshots of one folder; older ones are dropped
	MaxFileSize = 100 << 20 // larger files are left out
)

// ErrNoRoom is in the error of what did not fit on the disk.
var ErrNoRoom = objects.ErrNoRoom

// A Snapshot is a folder's files at one time.
type Snapshot struct {
	ID     string    `json:"id"`
	Folder string    `json:"folder"`
	Label  string    `json:"label"`
	Time   time.Time `json:"time"`
	Tree   string    `json:"tree"`
	// Order takes the place of Time in sorting, if the clock has been set back since an earlier snapshot.
	Order time.Time `json:"order,omitzero"`
	// Commit is what the folder's repository had checked out, if it has one.
	Commit string `json:"commit,omitempty"`
	// Branch is the branch that was checked out, if one was.
	Branch string `json:"branch,omitempty"`
	// Ignored files and folders (with a final slash) existed and were not saved.
	Ignored []string `json:"ignored,omitempty"`
	// Skipped files and folders were too large or could not be read.
	Skipped []string `json:"skipped,omitempty"`
	// Modes holds the permissions that are not git's 0644 or 0755.
	Modes map[string]fs.FileMode `json:"modes,omitempty"`
	// Identity is the folder's.
	Identity Identity `json:"identity,omitzero"`
	// Part is set if it holds only some files.
	Part *Part `json:"part,omitempty"`
	// Partway marks the folder as an interrupted undo had left it.
	Partway bool `json:"partway,omitempty"`
	// Late files were saved after an undo had begun. OnlyCopies are those that its preview named so.
	Late       []string `json:"late,omitempty"`
	OnlyCopies []string `json:"only_copies,omitempty"`
}

// Store holds one folder's snapshots. One process at a time has it open.
type Store struct {
	folder   workFolder
	dir      string
	git      gitcmd.Git
	lock     *os.File
	objects  *objects.DB
	trees    map[string][]file // those read or written since it was opened
	lastTree string            // that of the stamps, once they are read
	progress progress
}

// Open opens the store of folder, in the state folder. Both have their links resolved.
func Open(ctx context.Context, state, folder string) (*Store, error) {
	dir := storeDir(state, folder)
	if err := os.MkdirAll(filepath.Join(dir, "git", "info"), 0o700); err != nil {
		return nil, objects.NoRoom(err)
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{folder: workFolder{folder, state}, dir: dir, git: gitcmd.Own(filepath.Join(dir, "git")), lock: lock, trees: map[string][]file{}}
	s.git.Lock = lock
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err == nil {
		err = objects.NoRoom(s.initialise(ctx))
	}
	if err == nil {
		s.objects, err = objects.Open(s.git, dir, folder)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func storeDir(state, folder string) string {
	sum := sha256.Sum256([]byte(folder))
	return filepath.Join(state, "snapshots", hex.EncodeToString(sum[:16]))
}

// verbatim outranks the folder's .gitattributes, so files are saved byte for byte.
const verbatim = "* -text -eol -filter -ident -working-tree-encoding\n"

func (s *Store) initialise(ctx context.Context) error {
	for _, pattern := range []string{".*", "git/*.lock", "git/refs/*/*.lock", "git/refs/*/*/*.lock"} { // left by a process that was killed
		left, _ := fs.Glob(os.DirFS(s.dir), pattern)
		for _, name := range left {
			_ = os.Remove(filepath.Join(s.dir, name))
		}
	}
	attributes := filepath.Join(s.git.Dir, "info", "attributes")
	if text, _ := os.ReadFile(attributes); string(text) == verbatim {
		return nil
	}
	if _, err := s.git.Output(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	return os.WriteFile(attributes, []byte(verbatim), 0o600)
}

// Close lets the next process in.
func (s *Store) Close() { s.lock.Close() }

// Take saves the folder as it is now, which gives up an unfinished undo. If it fails, it takes no space.
func (s *Store) Take(ctx context.Context, id, label string) (snap Snapshot, err error) {
	if _, err := s.Recover(ctx); err != nil {
		return snap, err
	}
	err = s.objects.AllOrNothing(ctx, func() (err error) {
		if snap, err = s.read(ctx, nil); err == nil {
			snap, err = s.keep(ctx, snap, id, label)
		}
		return err
	})
	if err != nil {
		return snap, err
	}
	s.writeStamps(snap)
	return snap, s.Finish()
}

func (s *Store) keep(ctx context.Context, snap Snapshot, id, label string) (Snapshot, error) {
	snap.ID, snap.Label, snap.Time = id, label, time.Now().UTC()
	snap.Order = s.orderAt(snap.Time)
	err := s.refer(ctx, "refs/snapshots/"+id, snap.Tree)
	if err == nil {
		err = s.writeInventory(snap)
	}
	if err == nil {
		err = s.writeRecord(snap)
	}
	if err != nil {
		_ = s.drop(context.WithoutCancel(ctx), id) // the first error says more
	}
	return snap, err
}

// refer keeps a tree from being pruned, also after a power cut.
func (s *Store) refer(ctx context.Context, name, tree string) error {
	_, err := s.git.With("GIT_CONFIG_PARAMETERS='core.fsync=reference'").Output(ctx, "update-ref", name, tree)
	return err
}

func (s *Store) drop(ctx context.Context, id string) error {
	s.lastTree = ""
	s.dropPacks(id)
	for _, path := range []string{recordPath(s.dir, id), s.inventoryPath(id)} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_, err := s.git.Output(ctx, "update-ref", "-d", "refs/snapshots/"+id)
	return err
}

// Prune drops all but the newest Keep whole snapshots and KeepCopies partial ones, and those that an undo named as the place of a file.
func (s *Store) Prune(ctx context.Context) error {
	all, err := readAll(s.dir)
	all = slices.DeleteFunc(all, func(snap Snapshot) bool { return len(snap.Late)+len(snap.OnlyCopies) > 0 })
	room, kept := map[bool]int{false: Keep, true: KeepCopies}, map[string]bool{}
	all = slices.DeleteFunc(all, func(snap Snapshot) bool {
		room[snap.Part != nil]--
		stays := room[snap.Part != nil] >= 0
		kept[snap.Tree] = kept[snap.Tree] || stays
		return stays
	})
	if err != nil || len(all) == 0 {
		return err
	}
	for _, old := range all {
		if err := s.drop(ctx, old.ID); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(all, func(old Snapshot) bool { return !kept[old.Tree] }) {
		return nil // they held nothing of their own
	}
	if _, err := s.git.Output(ctx, "prune", "--expire=now"); err != nil { // unlike gc, it needs no room
		return err
	}
	return s.objects.Repack(ctx, all[0].Time)
}

// List returns the snapshots of every folder, newest first.
func List(state string) ([]Snapshot, error) {
	stores, err := os.ReadDir(filepath.Join(state, "snapshots"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, store := range stores {
		if store.IsDir() {
			dirs = append(dirs, filepath.Join(state, "snapshots", store.Name()))
		}
	}
	return readAll(dirs...)
}
