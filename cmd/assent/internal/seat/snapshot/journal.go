package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/atomicfile"
)

// A journal is written before an undo changes anything, and stays until its owner has been told that it is done.
type journal struct {
	Target   string    `json:"target"`
	Tree     string    `json:"tree"`
	Identity Identity  `json:"identity"`
	Attempts []attempt `json:"attempts"`
}

// An attempt is one go at an undo.
type attempt struct {
	// Before is the snapshot of the folder as the attempt found it.
	Before string `json:"before"`
	Holds  []hold `json:"holds"`
}

// An Outcome says where to find what an undo took away.
type Outcome struct {
	// Target is the snapshot that it goes back to, and Before the one that reverses it.
	Target, Before string
	// Late files were saved after the undo had begun.
	Late []LateFile
	// Held files were open for writing or did not suit a snapshot, so the files themselves are kept at these paths.
	Held []string
	// Newer files were saved just as they were put back, and stay.
	Newer []string
}

// A LateFile is in the snapshot of that id.
type LateFile struct {
	Path string `json:"path"`
	ID   string `json:"id"`
}

func journalPath(dir string) string { return filepath.Join(dir, "unfinished") }

// readJournal leaves out an attempt that ended before its snapshot was kept, and so changed nothing.
func readJournal(dir string) (j journal, err error) {
	data, err := os.ReadFile(journalPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &j)
	}
	if err != nil {
		return j, fmt.Errorf("the record of an unfinished undo, %s, is damaged (%w); delete it to go on", journalPath(dir), err)
	}
	j.Attempts = slices.DeleteFunc(j.Attempts, func(a attempt) bool {
		_, err := os.Stat(recordPath(dir, a.Before))
		return errors.Is(err, fs.ErrNotExist)
	})
	return j, nil
}

func (s *Store) writeJournal(j journal) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return atomicfile.Write(journalPath(s.dir), data, 0o600)
}

// Unfinished returns the id that an unfinished undo was going back to, if that undo is what saved before.
func Unfinished(state string, before Snapshot) (target string, err error) {
	j, err := readJournal(storeDir(state, before.Folder))
	if err != nil || len(j.Attempts) == 0 || j.Attempts[0].Before != before.ID {
		return "", err
	}
	return j.Target, nil
}

// Recover saves what an unfinished undo has taken from the folder. The outcome is zero if there is no such undo.
func (s *Store) Recover(ctx context.Context) (Outcome, error) {
	j, err := readJournal(s.dir)
	if err != nil || len(j.Attempts) == 0 || j.Identity != Identify(s.folder.path) {
		return Outcome{}, err
	}
	return s.saveHeldFiles(ctx, j)
}

// Finish ends an undo. Until then, repeating the command finishes this undo instead of undoing it.
func (s *Store) Finish() error {
	if err := os.Remove(journalPath(s.dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
