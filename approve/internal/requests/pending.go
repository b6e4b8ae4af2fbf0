package requests

import (
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
)

// pending holds the open requests by id. It needs the ledger's lock.
type pending struct{ open map[string]*Request }

// publish makes a saved request the current one, and wakes whoever waits for it.
func (p pending) publish(u *ledger.Update, r *Request) {
	if before := p.open[r.ID]; before != nil {
		close(before.changed)
	}
	if delete(p.open, r.ID); r.State == Pending {
		r.changed = make(chan struct{})
		p.open[r.ID] = r
	}
	u.Revise()
}

// checkRoom never limits a person on the page, so that a flood cannot keep an
// owner from removing the machine or key that it comes from.
func (p pending) checkRoom(r *Request) error {
	if r.fromPage() || r.Kind == approve.KindEpoch {
		return nil
	}
	count, bytes := 0, r.Bytes
	for _, other := range p.open {
		if other.Asker.Machine == r.Asker.Machine && !other.fromPage() {
			count, bytes = count+1, bytes+other.Bytes
		}
	}
	most := maxOpenPerMachine
	if r.Asker.Machine == "" {
		most = maxOpenByStrangers
	}
	if count >= most || len(p.open) >= maxOpen || bytes > maxBytesPerMachine {
		return problem.OverLimit("Wait until the owner has answered some, or they expire.",
			"too many requests are waiting: the limit is 1,000 and 256 MiB for a machine, 10 for new machines, and 4,000 in all")
	}
	return nil
}

// Count returns the number of open requests.
func (p pending) Count(*ledger.View) int { return len(p.open) }

// AsksAbout reports whether an open request is about a subject.
func (p pending) AsksAbout(_ *ledger.View, subject approve.Subject) bool {
	for _, r := range p.open {
		for _, o := range r.Options {
			if statement, err := approve.ParseStatement(o.Statement); err == nil && slices.Contains(statement.Subjects, subject) {
				return true
			}
		}
	}
	return false
}

// LeadsTo reports whether the caller's link is that of an open request.
func (p pending) LeadsTo(_ *ledger.View, caller callers.Caller, id string) bool {
	return p.open[id] != nil && caller.HoldsLink(p.open[id].Secret)
}
