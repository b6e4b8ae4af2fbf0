package requests

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// keepClosed is how long a closed request can still say what became of it.
const keepClosed = 7 * 24 * time.Hour

// maxMessage bounds the characters that come with a no.
const maxMessage = 500

// Decline closes a request with a no, which needs no passkey. It is for whoever holds
// the link, an owner, the asker, or someone whose signature would count. A message goes to the asker.
func (in *Inbox) Decline(u *ledger.Update, caller callers.Caller, id, message string) (Status, error) {
	if utf8.RuneCountInString(message) > maxMessage {
		return Status{}, problem.Invalid("Shorten the message.", "a message has at most %d characters", maxMessage)
	}
	r, err := in.find(u.View, caller, id)
	if err == nil && r.State == Pending {
		r, err = in.decline(u, caller, *r, strings.Join(strings.Fields(message), " "))
	}
	if err != nil {
		return Status{}, err
	}
	return in.status(u.View, r), nil
}

func (in *Inbox) decline(u *ledger.Update, caller callers.Caller, r Request, message string) (*Request, error) {
	if err := in.checkAnswerer(u.View, caller, &r); err != nil {
		return nil, err
	}
	why, next := "the request was declined", "Talk to the owner before you ask again."
	if caller.Role == callers.Session {
		r.DeclinedBy = shown.Person(u.Authority(), caller.Person)
		why += " by " + r.DeclinedBy
	}
	if message != "" {
		why += ", with this unsigned message: “" + message + "”"
		next = "The message allows nothing: anyone who may decline could have written it."
	}
	if u.Head().Size == 0 {
		next = "Run `assent init` to pair again."
	}
	return in.close(u, &r, Declined, approve.Declined.Refuse(next, "%s", why))
}

// Withdraw closes a request on its asker's behalf.
func (in *Inbox) Withdraw(u *ledger.Update, caller callers.Caller, id string) (Status, error) {
	r, err := in.find(u.View, caller, id)
	if err == nil && r.State == Pending {
		r, err = in.close(u, r, Withdrawn, approve.Declined.Refuse("Ask again if it is still wanted.", "the request was withdrawn"))
	}
	if err != nil {
		return Status{}, err
	}
	return in.status(u.View, r), nil
}

// Supersede withdraws the open requests that a newer one replaces.
func (in *Inbox) Supersede(u *ledger.Update, replaced func(*Request) bool, why *approve.Refusal) error {
	for _, r := range in.open {
		if !replaced(r) {
			continue
		}
		if _, err := in.close(u, r, Withdrawn, why); err != nil {
			return err
		}
	}
	return nil
}

// close ends a request without a yes. It is closed even if that cannot be written,
// but the caller is told, since a restart would bring it back.
func (in *Inbox) close(u *ledger.Update, r *Request, state string, why *approve.Refusal) (*Request, error) {
	closed := r.revised()
	closed.State, closed.Refusal = state, why
	err := in.keep(u, closed, nil)
	if err != nil {
		in.publish(u, closed)
	}
	// Strangers must not fill the log, and a private request is no one else's to read.
	if (r.Asker != (approve.Asker{}) || r.DeclinedBy != "") && !r.Private {
		in.config.Activity.Note(closed.Record(u.Now()))
	}
	return closed, err
}

// outlived reports whether the clock has gone back since a request was opened, other than by its own signature.
func (r *Request) outlived(v *ledger.View) bool {
	return r.Era != v.Eras().Name() && (r.Kind != fold.KindClock || r.State != Signed)
}

// lapse says why an open request can no longer be signed, or nil.
func (in *Inbox) lapse(v *ledger.View, r *Request) (state string, why *approve.Refusal) {
	switch {
	case r.State != Pending:
	case v.Now().After(r.Deadline):
		return Expired, approve.Expired.Refuse("Ask again; --timeout gives the owner longer.", "the request expired after %s without a signature", shown.Span(r.Deadline.Sub(r.Opened)))
	case r.outlived(v):
		return Stale, approve.Stale.Refuse("Ask again.", "the verifier's clock went back after this was asked")
	case len(r.Options) > 0:
		_, _, err := in.tally(v, r, r.Options[r.Default])
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			return Stale, approve.Stale.Refuse(refusal.Next, "%s", refusal.Message)
		}
	}
	return "", nil
}

// closeIfLapsed returns the request as it then is.
func (in *Inbox) closeIfLapsed(u *ledger.Update, r *Request) *Request {
	state, why := in.lapse(u.View, r)
	if why == nil {
		return r
	}
	closed, err := in.close(u, r, state, why)
	if err != nil {
		in.config.Ledger.Log().Warn("a lapsed request was not recorded", "error", err)
	}
	return closed
}

// Run closes requests that can no longer be signed, so that no one waits for them or
// reads them in vain, until ctx ends. Signing checks for itself; this is only courtesy.
func (in *Inbox) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	jobs.Go(func() { workers.Repeat(ctx, 250*time.Millisecond, nil, func() { in.Sweep(false) }) })
	jobs.Go(func() { workers.Repeat(ctx, time.Hour, in.sweep, func() { in.Sweep(true) }) })
	workers.Repeat(ctx, time.Hour, nil, func() {
		if err := in.config.Store.WriteLight(func(tx store.RequestsTx) error { return tx.ForgetRequests(in.config.Ledger.Now().Add(-keepClosed)) }); err != nil {
			in.config.Ledger.Log().Warn("old requests were not deleted", "error", err)
		}
	})
}

// Sweep closes the requests that have expired or, with all, lapsed in any way. It takes
// the lock for one at a time, so that checks go on.
func (in *Inbox) Sweep(all bool) {
	var ids []string
	in.config.Ledger.View(func(v *ledger.View) {
		for id, r := range in.open {
			if v.Fault() == nil && (all || v.Now().After(r.Deadline)) {
				ids = append(ids, id)
			}
		}
	})
	for _, id := range ids {
		in.config.Ledger.Update(func(u *ledger.Update) {
			if r := in.open[id]; r != nil {
				in.closeIfLapsed(u, r)
			}
		})
	}
}
