package requests

import (
	"context"
	"errors"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// Config is what an inbox is made with.
type Config struct {
	Ledger   *ledger.Ledger
	Store    store.Requests
	Activity *activity.Log
	Outbox   *outbox.Outbox
	// Origin is where people reach the page.
	Origin string
	Site   shown.Site
	// Used is told of each proof that was accepted.
	Used func(approve.Proof)
}

// An Inbox holds the open requests, and finds the closed ones in the store.
type Inbox struct {
	pending
	sealer
	config Config
	sweep  workers.Bell
}

// New returns an empty inbox until Start has read the stored requests.
func New(config Config) *Inbox {
	in := &Inbox{pending: pending{map[string]*Request{}}, sealer: sealer{config.Ledger}, config: config, sweep: workers.NewBell()}
	config.Ledger.Listen(ledger.Listener{Appended: func(*ledger.Update, *fold.Entry) { in.sweep.Ring() }})
	return in
}

// Start reads the requests that were open.
func (in *Inbox) Start(u *ledger.Update) error {
	rows, err := in.config.Store.OpenRequests()
	for _, row := range rows {
		if r, err := in.decode(row); err == nil {
			in.publish(u, r)
		} else {
			in.config.Outbox.Tell(u.View, outbox.Unverifiable("A waiting request was edited in the database, and is ignored."))
		}
	}
	return err
}

// keep writes a request with its new attachments and messages, and then publishes it.
func (in *Inbox) keep(u *ledger.Update, r *Request, attachments []approve.Attachment, messages ...outbox.Message) error {
	err := in.config.Store.Write(func(tx store.RequestsTx) error {
		for _, a := range attachments {
			if err := tx.Hold(r.ID, a); err != nil {
				return err
			}
		}
		for _, m := range messages {
			if err := in.config.Outbox.Enqueue(u.View, tx, m); err != nil {
				return err
			}
		}
		return in.save(tx, r)
	})
	if err != nil {
		return ledger.NotWritten(err)
	}
	in.publish(u, r)
	return nil
}

// find returns a request that the caller may read. One that they may not read looks like one that does not exist.
func (in *Inbox) find(v *ledger.View, caller callers.Caller, id string) (*Request, error) {
	if err := v.Fault(); err != nil {
		return nil, err
	}
	switch r, err := in.withID(id); {
	case err == nil && r.readableBy(caller):
		return r, nil
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return nil, err
	case caller.Role == callers.Link:
		return nil, problem.Unauthorised(approve.Expired, "Sign in to see what is waiting, or ask again.", "this link leads to no request: it is incomplete, or long past")
	}
	return nil, &problem.Error{Kind: problem.NotFound, Reason: approve.Expired, Message: "there is no such request", Next: "Ask again."}
}

func (in *Inbox) withID(id string) (*Request, error) {
	if r := in.open[id]; r != nil {
		return r, nil
	}
	row, err := in.config.Store.Request(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, err
	} else if err != nil {
		return nil, ledger.NotRead(err)
	}
	r, err := in.decode(row)
	if err == nil && r.State == Pending {
		// It was closed in memory, and the disk did not take that.
		r.State, r.Refusal = Withdrawn, approve.Declined.Refuse("Ask again.", "the request was closed without a signature")
	}
	return r, err
}

// Read returns a request as it stands, closed if it can no longer be signed.
func (in *Inbox) Read(v *ledger.View, caller callers.Caller, id string) (Status, error) {
	r, err := in.find(v, caller, id)
	if err != nil {
		return Status{}, err
	}
	if state, why := in.lapse(v, r); why != nil {
		lapsed := *r
		lapsed.State, lapsed.Refusal = state, why
		r = &lapsed
	}
	return in.status(v, r), nil
}

// Await returns as soon as a request has moved past the caller's knowledge of it, or after a long poll.
func (in *Inbox) Await(ctx context.Context, caller callers.Caller, id string, progress int) (Status, error) {
	r, err := ledger.Read(in.config.Ledger, func(v *ledger.View) (*Request, error) { return in.find(v, caller, id) })
	if err == nil && r.State == Pending && r.Progress <= progress {
		workers.Wait(ctx, workers.LongPoll, r.changed, nil)
	}
	return ledger.Read(in.config.Ledger, func(v *ledger.View) (Status, error) {
		r, err := in.find(v, caller, id)
		if err != nil {
			return Status{}, err
		}
		return in.status(v, r), nil
	})
}

// Waiting returns the open requests that the caller may read, oldest first.
func (in *Inbox) Waiting(v *ledger.View, caller callers.Caller) (waiting []Status) {
	for _, r := range in.open {
		if r.readableBy(caller) && !v.Now().After(r.Deadline) && !r.outlived(v) {
			waiting = append(waiting, in.status(v, r))
		}
	}
	slices.SortFunc(waiting, func(a, b Status) int { return a.Opened.Compare(b.Opened) })
	return waiting
}

// Granted returns the statement that answered a request, if one did.
func (in *Inbox) Granted(_ *ledger.View, id string) (approve.ID, bool) {
	r, err := in.withID(id)
	if err != nil {
		return approve.ID{}, false
	}
	return r.Landed, r.State == Signed
}

func (in *Inbox) status(v *ledger.View, r *Request) Status {
	quorum := in.quorum(v, r)
	origin, path := shown.Origin(in.config.Origin, quorum.Open), "/r/"+r.ID
	return Status{
		Request: r, Now: v.Now(), Late: v.Now().After(r.Deadline) || r.outlived(v), Open: quorum.Open, Need: len(r.SignedBy) + quorum.Missing,
		Page: in.config.Site.Link(origin, path, ""), Link: in.config.Site.Link(origin, path, r.Secret),
	}
}
