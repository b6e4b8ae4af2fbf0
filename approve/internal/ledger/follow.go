package ledger

import (
	"encoding/json"
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// A Tail reads a ledger from a position on.
type Tail func(position int64) store.Snapshots

// A Follower verifies the entries that another verifier writes, so that a ledger which
// takes over from it has next to nothing left to read. It is not safe for concurrent use.
type Follower struct {
	files  Files
	state  *fold.State
	writer fold.Writer
}

// NewFollower returns a follower that has read nothing.
func NewFollower(files Files) *Follower {
	f := &Follower{files: files}
	f.state, f.writer = fold.New()
	return f
}

// Retire ends a ledger, and returns a follower that has read all that it had. After a fault that is nothing.
// No call may be under way.
func (l *Ledger) Retire() *Follower {
	f := NewFollower(l.files)
	l.Update(func(u *Update) {
		if l.fault == nil {
			f.state, f.writer, u.State, l.writer = u.State, l.writer, f.state, f.writer
			l.fault, l.loaded = errRetired, false
		}
	})
	return f
}

var errRetired = approve.Unreachable.Refuse("Try again.", "this verifier no longer leads")

// read goes on from the entries that it has. Where the rows do not continue them, it starts over.
func (f *Follower) read(tail Tail) (approve.SignedHead, error) {
	from := f.state.Head().Size
	signed, err := replay(tail(from), f.state, f.writer)
	if err == nil || errors.As(err, new(storeError)) {
		return signed, err
	}
	if f.state, f.writer = fold.New(); from == 0 {
		return "", err
	}
	return f.read(tail)
}

// Follow verifies the new entries and moves the mark up to them. If the ledger
// lacks what the mark has seen, the mark stays, and its head is returned.
func (f *Follower) Follow(tail Tail) (missed approve.Head, err error) {
	if _, err := f.read(tail); err != nil {
		return missed, err
	}
	mark, err := ReadMark(f.files)
	era, latest := f.state.Eras().Name(), f.state.Eras().Real(f.state.Time())
	switch head := f.state.Head(); {
	case err != nil || mark.Head == head:
		return missed, err
	case lacks(f.state, mark.Head):
		return mark.Head, nil
	case latest.After(mark.Time) || head.Epoch > mark.Head.Epoch || era != mark.Era:
		mark.Time = latest
	}
	// Anyone can make a ledger that verifies under keys of their own.
	if err := f.CheckKeys(); err != nil {
		return missed, err
	}
	data, err := json.Marshal(Mark{f.state.Head(), mark.Time, era})
	if err == nil {
		err = f.files.Write(MarkFile, data, false)
	}
	return missed, err
}

// lacks forgives a later epoch: a restore starts one, and nothing holds in it until an owner has signed.
func lacks(state *fold.State, head approve.Head) bool {
	return head.Epoch >= state.Head().Epoch && !state.Had(head)
}

// Ledger returns the id of the ledger, or zero before its first entry.
func (f *Follower) Ledger() approve.ID { return f.state.Authority().Ledger() }

// CheckKeys refuses unless the key file could sign for the ledger.
func (f *Follower) CheckKeys() error {
	if f.state.Head().Size == 0 {
		return nil
	}
	data, err := f.files.Read(KeyFile)
	var ring *keyring
	if err == nil {
		ring, err = parseKeyring(data)
	}
	if err == nil {
		_, err = ring.namedBy(f.state.Authority())
	}
	if err != nil {
		return approve.Unverifiable.Refuse("Copy "+KeyFile+" from the folder of the verifier that leads into this one's.", "this verifier cannot sign for the records in the database: %v", err)
	}
	return nil
}

// Witness refuses everything from now on if the ledger lacks a head that another verifier has seen.
func (l *Ledger) Witness(seen approve.Head) {
	l.Update(func(u *Update) {
		if l.fault == nil && lacks(u.State, seen) {
			u.fail(olderCopy(u.Head(), seen))
		}
	})
}
