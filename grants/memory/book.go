package memory

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	MaxWaiting  = 100 // proposals, in one team
	MaxAccepted = 500 // entries, in one team
	maxPerDay   = 200 // proposals, in one team
)

// MaxAtOnce is how many entries one acceptance or removal can name.
const MaxAtOnce = 100

// A Book is every entry of one ledger, oldest first. It is never changed in
// place. A ledger replays its steps at every start, so they judge no words:
// those judgments may change, and belong to [Book.Views].
type Book []Entry

func (b Book) index(id string) int {
	return slices.IndexFunc(b, func(e Entry) bool { return e.ID == id })
}

// find gives the same answer for an entry that is hidden as for one that does not exist.
func (b Book) find(id string, m Member) (*Entry, error) {
	if i := b.index(id); i >= 0 && m.maySee(b[i]) {
		return &b[i], nil
	}
	return nil, fmt.Errorf("there is no entry %.12s that %s may see", id, m.Name)
}

func (b Book) count(team, state string) (n int) {
	for _, e := range b {
		if e.Team == team && e.State == state {
			n++
		}
	}
	return n
}

// Propose adds an entry that does not count yet.
func (b Book) Propose(id string, p Proposal, by Member, now time.Time) (Book, error) {
	entry := Entry{ID: id, Proposal: p, Team: by.Team, State: Proposed, Proposed: by.stamp(now)}
	switch {
	case by.Seat && !by.Proposes:
		return nil, fmt.Errorf("the team file does not let %s propose entries", by.Name)
	case depth(p.Level) < 0:
		return nil, fmt.Errorf("a level is everywhere, project, role:NAME or seat:NAME, not %.40q", p.Level)
	case !by.isCleared(entry):
		return nil, fmt.Errorf("%s is cleared for public entries only", by.Name)
	case entry.hasExpired(now):
		return nil, errors.New("the entry would already have expired")
	case b.count(by.Team, Proposed) >= MaxWaiting:
		return nil, fmt.Errorf("%d proposals are waiting already; accept or remove some first", MaxWaiting)
	}
	if err := b.checkLinks(entry, by); err != nil {
		return nil, err
	}
	return append(slices.Clip(b), entry), nil
}

func (e Entry) hasExpired(now time.Time) bool { return !e.Expires.IsZero() && !now.Before(e.Expires) }

func (b Book) checkLinks(entry Entry, by Member) error {
	if entry.Overrides != "" {
		wider, err := b.find(entry.Overrides, by)
		if err != nil {
			return err
		}
		if wider.State == Proposed || depth(wider.Level) >= depth(entry.Level) {
			return errors.New("an entry can override only an accepted entry of a wider level")
		}
	}
	if entry.Replaces != "" {
		old, err := b.find(entry.Replaces, by)
		if err != nil {
			return err
		}
		return old.checkStanding()
	}
	return nil
}

func (e Entry) checkStanding() error {
	if e.State == Removed || e.State == Replaced {
		return fmt.Errorf("entry %.12s was %s by %s", e.ID, e.State, e.Ended.By)
	}
	return nil
}

// Accept makes all of the entries count, or none. An owner may also accept
// again what was removed, or what a seat accepted.
func (b Book) Accept(ids []string, by Member, now time.Time) (Book, error) {
	if !by.Owner && !by.holdsAccept() {
		return nil, errors.New("only an owner, or a seat that was given accept and shows its token, can accept an entry")
	}
	return b.change(ids, by, func(next Book, entry *Entry) error { return next.accept(entry, by, now) })
}

func (b Book) change(ids []string, by Member, step func(Book, *Entry) error) (Book, error) {
	if len(ids) == 0 || len(ids) > MaxAtOnce {
		return nil, fmt.Errorf("name from 1 to %d entries", MaxAtOnce)
	}
	next := slices.Clone(b)
	for _, id := range ids {
		entry, err := next.find(id, by)
		if err != nil {
			return nil, err
		}
		if err := step(next, entry); err != nil {
			return nil, err
		}
	}
	return next, nil
}

func (b Book) accept(entry *Entry, by Member, now time.Time) error {
	switch {
	case entry.State == Accepted && (entry.Accepted.Owner || !by.Owner):
		return fmt.Errorf("entry %.12s is already accepted", entry.ID)
	case entry.State == Replaced || entry.State == Removed && !by.Owner:
		return entry.checkStanding()
	case entry.hasExpired(now):
		return fmt.Errorf("entry %.12s has expired", entry.ID)
	case entry.Level == Everywhere && !by.Owner:
		return errors.New("only an owner can accept an entry for everywhere: a seat's right ends at its team")
	case entry.Overrides != "" && !by.Owner && b[b.index(b.latest(entry.Overrides))].Accepted.Owner:
		return fmt.Errorf("only an owner can override entry %.12s, which an owner accepted", entry.Overrides)
	}
	if entry.Replaces != "" && entry.Accepted.By == "" {
		if err := b[b.index(entry.Replaces)].end(Replaced, by, now); err != nil {
			return err
		}
	}
	if entry.State != Accepted && b.count(entry.Team, Accepted) >= MaxAccepted {
		return fmt.Errorf("a team remembers at most %d entries; remove some first", MaxAccepted)
	}
	entry.State, entry.Accepted, entry.Ended = Accepted, by.stamp(now), Stamp{}
	return nil
}

// Remove takes out all of the entries, or none.
func (b Book) Remove(ids []string, by Member, now time.Time) (Book, error) {
	return b.change(ids, by, func(_ Book, entry *Entry) error { return entry.end(Removed, by, now) })
}

func (e *Entry) end(state string, by Member, now time.Time) error {
	if err := e.checkStanding(); err != nil {
		return err
	}
	ownProposal := e.State == Proposed && e.Proposed.By == by.Name
	switch {
	case by.Owner:
	case e.Accepted.Owner || e.Team != by.Team:
		return fmt.Errorf("only an owner can take back entry %.12s, which an owner accepted", e.ID)
	case !by.holdsAccept() && !ownProposal:
		return fmt.Errorf("%s can withdraw its own proposals only", by.Name)
	}
	e.State, e.Ended = state, by.stamp(now)
	return nil
}

// Lapse turns back into proposals the entries whose acceptance no longer stands.
func (b Book) Lapse(stands func(Entry) bool) Book {
	next, copied := b, false
	for i := range b {
		if b[i].State != Accepted || stands(b[i]) {
			continue
		}
		if !copied {
			next, copied = slices.Clone(b), true
		}
		next[i].State = Proposed
	}
	return next
}
