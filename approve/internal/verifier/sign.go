package verifier

import (
	"bytes"
	"context"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/store"
)

// Signature is a person's proof on one option of a request.
type Signature struct {
	ID     string        `param:"id" json:"-"`
	Option int           `json:"option"`
	Proof  approve.Proof `json:"proof"`
}

// weigh verifies an option with the proofs that still count, and says what it lacks.
func (v *Verifier) weigh(r *request, o option) (*fold.Entry, approve.Quorum, error) {
	proofs := slices.DeleteFunc(slices.Clone(o.Proofs), func(p approve.Proof) bool {
		_, live := v.state.Authority().Key(p.CredentialID.String())
		return p.Type == approve.ProofPasskey && !live && !r.Pairing.made(p.CredentialID)
	})
	if len(proofs) > 0 {
		act, err := safeguard.ActOf(o.Statement)
		if err != nil {
			return nil, approve.Quorum{}, err
		}
		proofs = guardOf(v.state, v.requests).Counting(act, proofs)
	}
	e, quorum, err := v.weighProofs(o.Statement, proofs)
	if err == nil && e.IsStep() {
		err = checkStep(v.state, r, e)
	}
	return e, quorum, err
}

func (v *Verifier) weighProofs(statement approve.Bytes, proofs []approve.Proof) (*fold.Entry, approve.Quorum, error) {
	e, err := v.candidate(statement, proofs)
	if err != nil {
		return nil, approve.Quorum{}, err
	}
	quorum, err := v.state.Weigh(e)
	return e, quorum, err
}

// Sign adds a signature to a request, and lands the statement if that was the
// last one it needed. A bad signature leaves the request open.
func (v *Verifier) Sign(_ context.Context, caller Caller, in Signature) (View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	r, err := v.requestFor(caller, in.ID)
	if err != nil {
		return View{}, err
	}
	switch r = v.settle(r); {
	case r.Refusal != nil:
		return View{}, r.Refusal
	case in.Option < 0 || in.Option >= len(r.Options):
		return View{}, api.Invalid("Reload the page.", "the request has no option %d", in.Option)
	case r.State == api.Signed && r.Landed != approve.StatementID(r.Options[in.Option].Statement):
		return View{}, approve.Stale.Refuse("Revoke it on the start page if that was wrong.", "the request was already answered with another choice")
	case r.State == api.Pending:
		if r, err = v.addProof(r, in); err != nil {
			return View{}, err
		}
	}
	return v.view(r, caller, false)
}

func (v *Verifier) addProof(r *request, in Signature) (*request, error) {
	o := r.Options[in.Option]
	before, lacking, err := v.weigh(r, o)
	if err != nil {
		return nil, err
	}
	if in.Proof.Type == approve.ProofTold {
		return nil, approve.Unverifiable.Refuse("Sign with a passkey.", "the verifier's word cannot be handed in")
	}
	proves := r.Pairing.made(in.Proof.CredentialID)
	if r.pairingStep() == stepProve && !proves {
		return nil, approve.Unverifiable.Refuse("Choose the passkey that was just created.", "the new passkey must sign first")
	}
	others := slices.DeleteFunc(slices.Clone(before.Raw.Proofs), func(p approve.Proof) bool { return bytes.Equal(p.CredentialID, in.Proof.CredentialID) })
	e, quorum, err := v.weighProofs(o.Statement, append(others, in.Proof))
	if err != nil {
		return nil, err
	}
	if err := checkProof(guardOf(v.state, v.requests), o.Statement, others, in.Proof); err != nil {
		return nil, err
	}
	helps := proves || slices.ContainsFunc(lacking.Open, func(k approve.Key) bool { return bytes.Equal(k.ID, in.Proof.CredentialID) })
	if quorum.Missing > 0 && !helps {
		return nil, approve.Denied.Refuse("Pass the request to someone who is needed.",
			"this signature does not count: its person has signed already, or is not asked; %v", quorum.Err())
	}
	v.noteUse(in.Proof)
	next := r.revised()
	next.Options[in.Option].Proofs, next.SignedBy = e.Raw.Proofs, names(quorum.Signed)
	if quorum.Missing > 0 {
		// Whoever signs next is shown the choice that has begun to gather signatures.
		next.Default = in.Option
		return next, v.storeRequest(next, nil, nil)
	}
	return next, v.landRequest(next, e, o.Attachments)
}

func (v *Verifier) landRequest(r *request, e *fold.Entry, attachments []approve.Digest) error {
	r.State, r.Landed = api.Signed, e.ID
	err := v.land(e, func(tx store.Tx) error {
		for _, digest := range attachments {
			if err := tx.Keep(digest); err != nil {
				return err
			}
		}
		return v.saveRequest(tx, r)
	})
	if err == nil {
		v.publish(r)
	}
	return err
}

// RequestID names a request in a route.
type RequestID struct {
	ID string `param:"id" json:"-"`
}

// Decline closes a request with a no, which needs no passkey. It is for whoever holds
// the link, an owner, the asker, or someone whose signature would count.
func (v *Verifier) Decline(_ context.Context, caller Caller, in RequestID) (View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	r, err := v.requestFor(caller, in.ID)
	if err != nil {
		return View{}, err
	}
	if r.State != api.Pending {
		return v.view(r, caller, false)
	}
	if err := checkAnswerer(guardOf(v.state, v.requests), caller, r, v.quorumOf(r)); err != nil {
		return View{}, err
	}
	declined, why := *r, "the request was declined"
	if caller.Role == Session {
		declined.DeclinedBy = v.personName(caller.Person)
		why += " by " + declined.DeclinedBy
	}
	next := "Talk to the owner before you ask again."
	if v.state.Head().Size == 0 {
		next = "Run `assent init` to pair again."
	}
	if r, err = v.closeRequest(&declined, api.Declined, approve.Declined.Refuse(next, "%s", why)); err != nil {
		return View{}, err
	}
	return v.view(r, caller, false)
}

// Withdraw closes a request on its asker's behalf.
func (v *Verifier) Withdraw(_ context.Context, caller Caller, in RequestID) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	r, err := v.requestFor(caller, in.ID)
	if err == nil && r.State == api.Pending {
		r, err = v.closeRequest(r, api.Withdrawn, approve.Declined.Refuse("Ask again if it is still wanted.", "the request was withdrawn"))
	}
	if err != nil {
		return api.Request{}, err
	}
	return v.forAsker(r), nil
}

// Waiting names a request, and how much of its progress the caller has seen.
type Waiting struct {
	ID    string `param:"id"`
	After int    `query:"after"`
}

// Outcome answers as soon as a request has moved past the caller's knowledge of
// it, or after a long poll.
func (v *Verifier) Outcome(ctx context.Context, caller Caller, in Waiting) (api.Request, error) {
	for held := false; ; held = true {
		v.mu.RLock()
		r, err := v.requestFor(caller, in.ID)
		if err != nil {
			v.mu.RUnlock()
			return api.Request{}, err
		}
		if held || r.State != api.Pending || r.Progress > in.After {
			defer v.mu.RUnlock()
			return v.forAsker(r), nil
		}
		v.mu.RUnlock()
		v.hold(ctx, r.changed)
	}
}

func names(people []approve.Person) []string {
	listed := make([]string, len(people))
	for i, p := range people {
		listed[i] = p.Name
	}
	return listed
}
