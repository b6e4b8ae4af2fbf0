package ledger

import (
	"errors"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// A View is what holds now.
type View struct {
	*fold.State
	l *Ledger
}

// Now is [Ledger.Now].
func (v *View) Now() time.Time { return v.l.Now() }

// Fault says why nothing in the records can be relied on. Damage lasts until a restart,
// and an error of the database at the start until the database works again.
func (v *View) Fault() error { return v.l.fault }

// Sound refuses after a fault, and while a revocation is not on disk. Work that is under way must then end.
func (v *View) Sound() error {
	if v.l.fault == nil && len(v.l.unwritten) > 0 {
		return approve.Unverifiable.Refuse("Free space on the disk of the verifier's database; it tries again every second.",
			"a revocation could not be written, so nothing is allowed until it is")
	}
	return v.l.fault
}

// Usable refuses when the verifier cannot stand behind a yes. Everything that can lead to one calls it first.
func (v *View) Usable() error {
	if err := v.Sound(); err != nil {
		return err
	}
	if v.l.unread != nil {
		return v.l.unread
	}
	return v.l.clock.check()
}

// Loaded reports whether the stored entries verified, and the key that they name is at hand.
func (v *View) Loaded() bool { return v.l.loaded }

// SignedHead returns the verifier's signature over the head.
func (v *View) SignedHead() approve.SignedHead { return v.l.signedHead }

// Revision counts the changes that a reader may want to hear of. The channel is closed at the next one.
func (v *View) Revision() (int64, <-chan struct{}) { return v.l.revision, v.l.changed }

// EntryAt reads an entry back, and checks it against the tree.
func (v *View) EntryAt(position int64) (*fold.Entry, error) {
	row, err := v.l.store.Entry(position)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, NotRead(err)
	}
	if raw, err := row.Entry(); err == nil && raw.Position == position {
		if e, held := v.Recall(raw); held {
			return e, nil
		}
	}
	return nil, damaged("entry %d of the signed record is missing or was edited", position)
}

// Receipt proves an entry to a caller that already has the authority chain.
func (v *View) Receipt(position int64) (approve.Receipt, error) {
	e, err := v.EntryAt(position)
	if err != nil {
		return approve.Receipt{}, err
	}
	inclusion, err := v.Inclusion(position)
	if err != nil {
		return approve.Receipt{}, fmt.Errorf("proving entry %d: %w", position, err)
	}
	return approve.Receipt{
		Version: 1, Statement: e.Raw.Statement, Proofs: e.Raw.Proofs, Position: position, Time: e.Raw.Time,
		Inclusion: inclusion, Head: v.l.signedHead,
	}, nil
}

// WholeReceipt proves an entry to a checker whose trust file may be older.
func (v *View) WholeReceipt(position int64) (approve.Receipt, error) {
	receipt, err := v.Receipt(position)
	receipt.Authority = v.Authority().Trust().Authority
	return receipt, err
}

// Attachment reads an attachment back, and checks it against its name.
func (l *Ledger) Attachment(digest approve.Digest) (approve.Attachment, error) {
	a, err := l.store.Attachment(digest)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return approve.Attachment{}, NotRead(err)
	}
	if err != nil || digest.IsZero() || a.Digest() != digest {
		return approve.Attachment{}, damaged("attachment %s is missing or was edited", digest.Short())
	}
	return a, nil
}

// ReadJSON reads back what [AttachJSON] made.
func (l *Ledger) ReadJSON(digest approve.Digest, into any) error {
	a, err := l.Attachment(digest)
	if err != nil {
		return err
	}
	return strict.Unmarshal(a.Data, into)
}
