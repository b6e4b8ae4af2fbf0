package ledger

import (
	"cmp"
	"errors"

	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// Load verifies the stored entries, runs each start, and unlocks the ledger. The starts
// run even after a fault, so that the owner can be told of it. One that fails, or
// that finds the ledger not loaded, may be run again.
func (l *Ledger) Load(starts ...func(*Update) error) {
	defer l.mu.Unlock()
	defer l.BeBusy()()
	u := &l.locked
	l.unstarted, l.fault = starts, u.load()
	close(l.replayed)
	if u.startParts(); l.fault != nil {
		u.fail(l.fault)
	} else {
		u.recordDeferred()
	}
}

func (u *Update) load() (err error) {
	l := u.l
	f := l.follower
	if f != nil {
		l.signedHead, err = f.read(l.tail)
		u.State, l.writer, l.follower = f.state, f.writer, nil
	}
	// After a failure the state must hold the entries before the first bad one.
	if f == nil || err != nil {
		u.State, l.writer = fold.New()
		l.signedHead, err = replay(l.store, u.State, l.writer)
	}
	if l.authority.Store(u.Authority()); err != nil {
		return err
	}
	keys, err := l.keys.Load().namedBy(u.Authority())
	if err != nil {
		return err
	}
	l.keys.Store(keys)
	l.loaded = true
	u.followClock()
	return u.checkMark()
}

func (u *Update) startParts() {
	l := u.l
	starts, fault := l.unstarted, l.fault
	l.unstarted = nil
	for _, start := range starts {
		err := start(u)
		if fault = cmp.Or(fault, refusalFor(err)); err != nil || !l.loaded {
			l.unstarted = append(l.unstarted, start)
		}
	}
	l.fault = fault
}

// startAgain finishes a start that an error of the database cut short. Damage is never forgiven this way.
func (l *Ledger) startAgain() {
	var cutShort, loaded bool
	l.View(func(*View) { cutShort, loaded = errors.As(l.fault, new(storeError)), l.loaded })
	// Callers wait during a replay, so it is only begun when it can reach the end.
	if !cutShort || !loaded && l.store.Snapshot(func(s store.Snapshot) error { return s.Entries(func(store.Row) error { return nil }) }) != nil {
		return
	}
	l.Update(func(u *Update) {
		if !errors.As(l.fault, new(storeError)) {
			return
		}
		defer l.BeBusy()()
		if l.fault = nil; !l.loaded {
			l.fault = u.load()
		}
		switch u.startParts(); {
		case l.fault == nil:
			// Edits were not looked for meanwhile.
			if u.compareRows(); l.fault == nil {
				u.recordDeferred()
			}
			u.Revise()
		case !errors.As(l.fault, new(storeError)):
			u.fail(l.fault)
		}
	})
}
