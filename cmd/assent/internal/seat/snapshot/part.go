package snapshot

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// KeepCopies is how many partial snapshots of one folder are kept, besides the whole ones.
const KeepCopies = 200

// A Part marks a snapshot that speaks only of some files. Going back to it touches no other.
type Part struct {
	// Names are those files. One that is not in the snapshot's tree did not exist.
	Names []string `json:"names"`
	// Tips are the branches and stashes that were copied with them.
	Tips []Tip `json:"tips,omitempty"`
	// For is the checkout in which the call was made that would have lost them.
	For string `json:"for,omitempty"`
	// InRun is set if that was during a run, which has a whole snapshot of its own.
	InRun bool `json:"in_run,omitempty"`
}

// Copy saves the named files, ignored or not, or fails if it cannot save them all.
func (s *Store) Copy(ctx context.Context, id, label string, part Part) error {
	err := s.objects.AllOrNothing(ctx, func() error {
		snap, err := s.readPart(ctx, part)
		if err == nil && len(snap.Skipped) > 0 {
			err = fmt.Errorf("%q is too large or cannot be read", snap.Skipped[0])
		}
		if err == nil {
			err = s.savePacks(ctx, id, part.Tips)
		}
		if err == nil {
			_, err = s.keep(ctx, snap, id, label)
		}
		return err
	})
	if err != nil {
		s.dropPacks(id)
		return err
	}
	// Pruning reads every record, so it waits until there is something to gain.
	if records, _ := fs.Glob(os.DirFS(s.dir), "*"+partRecord); len(records) > KeepCopies+Keep {
		return s.Prune(ctx)
	}
	return nil
}

func (s *Store) readPart(ctx context.Context, part Part) (Snapshot, error) {
	part.Names = slices.Sorted(slices.Values(part.Names))
	snap := Snapshot{Folder: s.folder.path, Identity: Identify(s.folder.path), Modes: map[string]fs.FileMode{}, Part: &part}
	if err := s.folder.checkPath(); err != nil {
		return snap, err
	}
	var err error
	snap.Tree, err = s.saveTree(ctx, lookAll(s.folder.path, part.Names), nil, &snap)
	return snap, err
}
