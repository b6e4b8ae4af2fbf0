package verifier

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

const (
	// grantsPerPage bounds one answer; Paging reaches the older grants.
	grantsPerPage = 200
	historyLines  = 50
)

// Paging skips the newest grants.
type Paging struct {
	Skip int `query:"skip"`
}

// Status returns what waits and what is in force for the caller's machine.
func (v *Verifier) Status(_ context.Context, caller Caller, in Paging) (api.Status, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := v.usable(); err != nil {
		return api.Status{}, err
	}
	authority := v.state.Authority()
	status := api.Status{
		Ledger: authority.Ledger(), Head: v.state.Head(), Now: v.now(), Origin: v.config.Origin,
		Machine: v.machineName(caller.Machine), Revision: v.revision, Waiting: []api.Request{},
	}
	for _, p := range authority.People() {
		if p.Role == approve.Owner {
			status.Owners = append(status.Owners, p.Name)
		}
	}
	for _, key := range authority.Keys() {
		if !slices.Contains(status.KeyOrigins, key.Origin) {
			status.KeyOrigins = append(status.KeyOrigins, key.Origin)
		}
	}
	for _, r := range v.waiting(caller) {
		status.Waiting = append(status.Waiting, v.forAsker(r))
	}
	status.InForce, status.More = v.inForce(caller, in.Skip)
	return status, nil
}

// waiting returns the open requests that the caller may read, oldest first.
func (v *Verifier) waiting(caller Caller) []*request {
	var open []*request
	now := v.now()
	for _, r := range v.requests {
		if caller.mayRead(r) && !now.After(r.Deadline) {
			open = append(open, r)
		}
	}
	slices.SortFunc(open, func(a, b *request) int { return a.Opened.Compare(b.Opened) })
	return open
}

func (v *Verifier) inForce(caller Caller, skip int) (page []api.Grant, more int) {
	now := v.now()
	grants := v.state.Newest(func(g *fold.Grant) bool {
		return g.Revocable() && caller.concerns(g.Subjects) && len(v.state.Held(g, now)) > 0
	})
	grants = grants[min(max(skip, 0), len(grants)):]
	page = []api.Grant{}
	for _, g := range grants[:min(grantsPerPage, len(grants))] {
		page = append(page, v.describeGrant(g, v.state.Held(g, now)))
	}
	return page, len(grants) - len(page)
}

// Overview is the start page.
type Overview struct {
	Ledger   approve.ID     `json:"ledger"`
	Head     approve.Head   `json:"head"`
	Now      time.Time      `json:"now"`
	Revision int64          `json:"revision"`
	Person   approve.Person `json:"person"`
	Keys     []viewKey      `json:"keys"`
	Waiting  []waitingLine  `json:"waiting"`
	InForce  []api.Grant    `json:"in_force"`
	More     int            `json:"more,omitempty"`
	History  []api.Line     `json:"history"`
	// Refusal is set while the verifier allows nothing.
	Refusal *approve.Refusal `json:"refusal,omitempty"`
}

type waitingLine struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	Title    string    `json:"title"`
	Asker    string    `json:"asker"`
	Deadline time.Time `json:"deadline"`
	SignedBy []string  `json:"signed_by"`
	Need     int       `json:"need"`
}

// Overview returns the start page for the person who signed in. It works
// whenever a revocation would, so that there is always a way to one.
func (v *Verifier) Overview(_ context.Context, caller Caller, in Paging) (Overview, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	authority := v.state.Authority()
	o := Overview{Ledger: authority.Ledger(), Head: v.state.Head(), Now: v.now(), Revision: v.revision, Waiting: []waitingLine{}}
	if _, restored := v.state.Restored(); restored {
		errors.As(fold.ErrRestored(), &o.Refusal)
	}
	errors.As(v.usable(), &o.Refusal)
	o.Person, _ = authority.Person(caller.Person)
	o.Keys = viewKeys(slices.DeleteFunc(authority.Keys(), func(k approve.Key) bool { return k.Person != caller.Person }))
	for _, r := range v.waiting(caller) {
		need := len(r.SignedBy) + v.quorumOf(r).Missing
		o.Waiting = append(o.Waiting, waitingLine{r.ID, r.Kind, r.Title, v.describeAsker(r.Asker), r.Deadline, append([]string{}, r.SignedBy...), need})
	}
	o.InForce, o.More = v.inForce(caller, in.Skip)
	for position := o.Head.Size - 1; position >= 0 && len(o.History) < historyLines; position-- {
		e, err := v.entryAt(position)
		if err != nil {
			return Overview{}, err
		}
		o.History = append(o.History, v.line(e))
	}
	return o, nil
}

// A Revision counts the changes to requests and the ledger.
type Revision struct {
	Revision int64 `json:"revision" query:"after"`
}

// Changes answers as soon as the revision differs from the caller's, or after a long poll.
func (v *Verifier) Changes(ctx context.Context, _ Caller, in Revision) (Revision, error) {
	v.mu.RLock()
	revision, changed := v.revision, v.changed
	v.mu.RUnlock()
	if revision == in.Revision {
		v.hold(ctx, changed)
	}
	v.mu.RLock()
	defer v.mu.RUnlock()
	return Revision{v.revision}, nil
}
