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
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// Limits of a store.
const (
	Keep        = 50        // snapshots of one folder; older ones are dropped
	MaxFileSize = 100 << 20 // larger files are left out
)

// A Snapshot is a folder's files at one time.
type Snapshot struct {
	ID     string    `json:"id"`
	Folder string    `json:"folder"`
	Label  string    `json:"label"`
	Time   time.Time `json:"time"`
	Tree   string    `json:"tree"`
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
}

// Store holds one folder's snapshots. One process at a time has it open.
type Store struct {
	folder, state, dir string
	git                gitcmd.Git
	lock               *os.File
}

// Open opens the store of folder, in the state folder. Both have their links resolved.
func Open(ctx context.Context, state, folder string) (*Store, error) {
	sum := sha256.Sum256([]byte(folder))
	dir := filepath.Join(state, "snapshots", hex.EncodeToString(sum[:16]))
	if err := os.MkdirAll(filepath.Join(dir, "git", "info"), 0o700); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{folder: folder, state: state, dir: dir, git: gitcmd.Own(filepath.Join(dir, "git")), lock: lock}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err == nil {
		err = s.initialise(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) initialise(ctx context.Context) error {
	_ = os.Remove(filepath.Join(s.git.Dir, "index.lock")) // left by a run that was killed
	attributes := filepath.Join(s.git.Dir, "info", "attributes")
	if _, err := os.Stat(attributes); err == nil {
		return nil
	}
	if _, err := s.git.Output(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	// These outrank the folder's .gitattributes, so files are saved byte for byte.
	return os.WriteFile(attributes, []byte("* -text -eol -filter -ident -working-tree-encoding\n"), 0o600)
}

// Close lets the next process in.
func (s *Store) Close() { s.lock.Close() }

// Take saves the folder as it is now.
func (s *Store) Take(ctx context.Context, id, label string) (Snapshot, error) {
	now, err := s.read(ctx, nil)
	if err != nil {
		return Snapshot{}, err
	}
	return s.keep(ctx, now, id, label)
}

func (s *Store) keep(ctx context.Context, snap Snapshot, id, label string) (Snapshot, error) {
	snap.ID, snap.Label, snap.Time = id, label, time.Now().UTC()
	if _, err := s.git.Output(ctx, "update-ref", "refs/snapshots/"+id, snap.Tree); err != nil {
		return snap, err
	}
	data, err := json.Marshal(snap)
	if err != nil {
		return snap, err
	}
	draft := filepath.Join(s.dir, "draft")
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return snap, err
	}
	return snap, os.Rename(draft, filepath.Join(s.dir, id+".json"))
}

// Prune drops all but the newest Keep snapshots.
func (s *Store) Prune(ctx context.Context) error {
	all, err := readAll(s.dir)
	if err != nil || len(all) <= Keep {
		return err
	}
	for _, old := range all[Keep:] {
		if err := os.Remove(filepath.Join(s.dir, old.ID+".json")); err != nil {
			return err
		}
		if _, err := s.git.Output(ctx, "update-ref", "-d", "refs/snapshots/"+old.ID); err != nil {
			return err
		}
	}
	_, err = s.git.With("GIT_CONFIG_PARAMETERS='gc.autoDetach=false'").Output(ctx, "gc", "--auto", "--quiet")
	return err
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

func readAll(dirs ...string) ([]Snapshot, error) {
	var all []Snapshot
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), ".json") {
				continue
			}
			var snap Snapshot
			path := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(data, &snap)
			}
			if err != nil {
				return nil, fmt.Errorf("the snapshot record %s is damaged (%w); delete it to go on", path, err)
			}
			all = append(all, snap)
		}
	}
	slices.SortFunc(all, func(a, b Snapshot) int { return b.Time.Compare(a.Time) })
	return all, nil
}
