package overview

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/approve/server/internal/answer"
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
func (h *Handlers) Status(v *ledger.View, caller callers.Caller, in Paging) (api.Status, error) {
	if err := v.Usable(); err != nil {
		return api.Status{}, err
	}
	authority := v.Authority()
	status := api.Status{
		Ledger: authority.Ledger(), Head: v.Head(), Now: v.Now(), Origin: h.Origin,
		Machine: shown.Machine(v.Authority(), caller.Machine), Waiting: []api.Request{},
	}
	status.AheadSeconds = int64(v.Eras().Stamp(status.Now).Sub(status.Now).Seconds())
	status.Revision, _ = v.Revision()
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
	for _, r := range h.Requests.Waiting(v, caller) {
		status.Waiting = append(status.Waiting, answer.ForAsker(r))
	}
	status.InForce, status.More = h.inForce(v, caller, in.Skip)
	var err error
	status.Stopped, err = h.stopped(v, caller)
	return status, err
}

func (h *Handlers) inForce(v *ledger.View, caller callers.Caller, skip int) (page []api.Grant, more int) {
	now := v.Now()
	grants := v.Holding(now, func(g *fold.Grant) bool { return caller.MayKnowOf(g.Subjects...) })
	grants = grants[min(max(skip, 0), len(grants)):]
	page = []api.Grant{}
	for _, g := range grants[:min(grantsPerPage, len(grants))] {
		page = append(page, api.Grant(h.Records(v).Grant(g, v.Held(g, now), now)))
	}
	return page, len(grants) - len(page)
}

// Overview is the start page.
type Overview struct {
	Ledger   approve.ID         `json:"ledger"`
	Head     approve.Head       `json:"head"`
	Now      time.Time          `json:"now"`
	Revision int64              `json:"revision"`
	Person   approve.Person     `json:"person"`
	Keys     []answer.Key       `json:"keys"`
	Waiting  []waitingLine      `json:"waiting"`
	InForce  []api.Grant        `json:"in_force"`
	More     int                `json:"more,omitempty"`
	Stopped  *api.StoppedGrants `json:"stopped,omitempty"`
	History  []api.Line         `json:"history"`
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
func (h *Handlers) Overview(v *ledger.View, caller callers.Caller, in Paging) (Overview, error) {
	authority := v.Authority()
	o := Overview{Ledger: authority.Ledger(), Head: v.Head(), Now: v.Now(), Waiting: []waitingLine{}}
	if _, restored := v.Restored(); restored {
		errors.As(fold.ErrRestored(), &o.Refusal)
	}
	errors.As(v.Usable(), &o.Refusal)
	o.Revision, _ = v.Revision()
	o.Person, _ = authority.Person(caller.Person)
	o.Keys = answer.Keys(slices.DeleteFunc(authority.Keys(), func(k approve.Key) bool { return k.Person != caller.Person }))
	for _, r := range h.Requests.Waiting(v, caller) {
		o.Waiting = append(o.Waiting, waitingLine{r.ID, r.Kind, r.Title, shown.Asker(v.Authority(), r.Asker), r.Deadline, append([]string{}, r.SignedBy...), r.Need})
	}
	o.InForce, o.More = h.inForce(v, caller, in.Skip)
	for position := o.Head.Size - 1; position >= 0 && len(o.History) < historyLines; position-- {
		e, err := v.EntryAt(position)
		if err != nil {
			return Overview{}, err
		}
		o.History = append(o.History, api.Line(h.Records(v).Line(e)))
	}
	var err error
	o.Stopped, err = h.stopped(v, caller)
	return o, err
}

// A Revision counts the changes to requests and the ledger.
type Revision struct {
	Revision int64 `json:"revision" query:"after"`
}

// Changes answers as soon as the revision differs from the caller's, or after a long poll.
func (h *Handlers) Changes(ctx context.Context, _ callers.Caller, in Revision) (now Revision, _ error) {
	var changed <-chan struct{}
	look := func(v *ledger.View) { now.Revision, changed = v.Revision() }
	if h.Ledger.View(look); now == in {
		workers.Wait(ctx, workers.LongPoll, changed, nil)
		h.Ledger.View(look)
	}
	return now, nil
}
