package signing

import (
	"context"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/approve/server/internal/answer"
)

// Reading names a request. A brief reading leaves out what is to be signed.
type Reading struct {
	ID    string `param:"id"`
	Brief bool   `query:"brief"`
}

// Read returns a request for the page.
func (h *Handlers) Read(v *ledger.View, caller callers.Caller, in Reading) (answer.View, error) {
	status, err := h.Requests.Read(v, caller, in.ID)
	return answer.Page{Ledger: h.Ledger, Requests: h.Requests, Caller: caller, Brief: in.Brief}.View(v, status, err)
}

// Signature is a person's proof on one option of a request.
type Signature struct {
	ID     string        `param:"id" json:"-"`
	Option int           `json:"option"`
	Proof  approve.Proof `json:"proof"`
	// AwaitUse holds the answer back for a moment, so that it can say whether a command was run.
	AwaitUse bool `json:"await_use"`
}

// Sign adds a signature to a request, and records the statement if that was the
// last one it needed. A bad signature leaves the request open.
func (h *Handlers) Sign(ctx context.Context, caller callers.Caller, in Signature) (answer.View, error) {
	status, err := h.Requests.Sign(caller, in.ID, in.Option, in.Proof)
	if err != nil {
		return answer.View{}, err
	}
	if in.AwaitUse && status.Kind == approve.KindExec {
		h.awaitUse(ctx, status.Landed)
	}
	// It is read afresh: a request that has closed meanwhile has let go of its texts.
	return ledger.Read(h.Ledger, func(v *ledger.View) (answer.View, error) { return h.Read(v, caller, Reading{ID: in.ID}) })
}

// usePatience is ample for a program that is waiting to take its yes.
const usePatience = 3 * time.Second

func (h *Handlers) awaitUse(ctx context.Context, id approve.ID) {
	ctx, cancel := context.WithTimeout(ctx, usePatience)
	defer cancel()
	for ctx.Err() == nil {
		var changed <-chan struct{}
		h.Ledger.View(func(v *ledger.View) {
			if g := v.Grant(id); g != nil && !g.Spent() {
				_, changed = v.Revision()
			}
		})
		if changed == nil {
			return
		}
		workers.Wait(ctx, usePatience, changed, nil)
	}
}

// RequestID names a request in a route.
type RequestID struct {
	ID string `param:"id" json:"-"`
}

// Declining names a request, and has any words for its asker: at most 500 characters, which are not signed.
type Declining struct {
	ID      string `param:"id" json:"-"`
	Message string `json:"message,omitempty"`
}

// Decline closes a request with a no, which needs no passkey. It is for whoever holds
// the link, an owner, the asker, or someone whose signature would count.
func (h *Handlers) Decline(u *ledger.Update, caller callers.Caller, in Declining) (answer.View, error) {
	status, err := h.Requests.Decline(u, caller, in.ID, in.Message)
	return answer.Page{Ledger: h.Ledger, Requests: h.Requests, Caller: caller}.View(u.View, status, err)
}

// Withdraw closes a request on its asker's behalf.
func (h *Handlers) Withdraw(u *ledger.Update, caller callers.Caller, in RequestID) (api.Request, error) {
	return answer.Request(h.Requests.Withdraw(u, caller, in.ID))
}

// Waiting names a request, and how much of its progress the caller has seen.
type Waiting struct {
	ID    string `param:"id"`
	After int    `query:"after"`
}

// Outcome answers as soon as a request has moved past the caller's knowledge of it, or after a long poll.
func (h *Handlers) Outcome(ctx context.Context, caller callers.Caller, in Waiting) (api.Request, error) {
	request, err := answer.Request(h.Requests.Await(ctx, caller, in.ID, in.After))
	if caller.Role == callers.Session {
		request.URL = "" // with the link, someone who may not decline could do so namelessly
	}
	return request, err
}

// A Revocation is a revocation or stop that the page wrote and an owner signed.
type Revocation struct {
	Statement approve.Bytes `json:"statement"`
	Proof     approve.Proof `json:"proof"`
}

// Revoked says that a revocation is in the ledger.
type Revoked struct {
	ID   approve.ID   `json:"id"`
	Head approve.Head `json:"head"`
	// Ended names what it took out of force. It is left out if it had been handed in before.
	Ended []string `json:"ended,omitzero"`
}

// HandIn records a signed revocation. The signature is its own credential, and handing it in again changes nothing.
func (h *Handlers) HandIn(_ context.Context, _ callers.Caller, in Revocation) (Revoked, error) {
	handed, err := h.Verifier.HandIn(in.Statement, in.Proof)
	return Revoked{ID: approve.StatementID(in.Statement), Head: handed.Head, Ended: handed.Ended}, err
}
