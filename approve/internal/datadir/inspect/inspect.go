// Package inspect audits a verifier's folder where it lies. No verdict depends on it.
package inspect

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/bundle"
	"example.com/assent/approve/internal/datadir"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
)

// Audit checks the records in a verifier's folder. It only reads, so it works
// while that verifier runs, is stopped or refuses everything. reached holds
// heads that the ledger is known to have had.
func Audit(dir string, trusted *approve.Authority, reached ...approve.Head) (report bundle.Report, err error) {
	// The mark is read before the snapshot, which must be the newer of the two.
	if marked, err := ledger.ReadMark(ledger.Folder{Path: dir}); err == nil && marked.Head.Size > 0 {
		reached = append(reached, marked.Head)
	}
	err = datadir.Read(dir, func(records store.Snapshots) error {
		return records.Snapshot(func(s store.Snapshot) (err error) {
			report, err = auditSnapshot(s, trusted, reached)
			return err
		})
	})
	if errors.Is(err, store.ErrRemote) {
		err = ledger.NotRead(err)
	}
	return report, err
}

func auditSnapshot(s store.Snapshot, trusted *approve.Authority, reached []approve.Head) (bundle.Report, error) {
	check := bundle.NewCheck(s.Head(), s.Anchor())
	named := map[approve.Digest]int64{}
	check.Visit = func(e *fold.Entry) {
		for _, digest := range e.Attachments() {
			named[digest] = e.Raw.Position
		}
	}
	err := store.EachEntry(s, check.Entry)
	if err == nil {
		err = check.EndLedger(trusted)
	}
	if err == nil {
		err = checkAttachments(s, named)
	}
	if errors.Is(err, store.ErrRemote) {
		return bundle.Report{}, err
	} else if err != nil {
		return bundle.Report{}, approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`.", "%v", err)
	}
	for _, head := range reached {
		if now := check.State().Head(); head.Epoch >= now.Epoch && !check.State().Had(head) {
			return bundle.Report{}, approve.RolledBack.Refuse("Put the current database back, or restore a backup with `assent restore`.",
				"the signed record went back or forked: its %d entries do not continue the %d that it once had", now.Size, head.Size)
		}
	}
	var report bundle.Report
	if err = s.Activity(check.Link); err == nil {
		report, err = check.Finish()
	}
	if err != nil && !errors.Is(err, store.ErrRemote) {
		return report, approve.Unverifiable.Refuse("The signed record itself holds. Keep a copy of the verifier's folder as evidence; `assent audit prune` then starts the activity log afresh.", "%v", err)
	}
	return report, err
}

// checkAttachments uses up named, which holds the entry that names each.
func checkAttachments(s store.Snapshot, named map[approve.Digest]int64) error {
	err := s.Attachments(func(name approve.Digest, a approve.Attachment) error {
		if a.Digest() != name {
			return fmt.Errorf("attachment %s was changed", name.Short())
		}
		delete(named, name)
		return nil
	})
	if err == nil && len(named) > 0 {
		return fmt.Errorf("a text that entry %d of the signed record names is missing", slices.Min(slices.Collect(maps.Values(named))))
	}
	return err
}
