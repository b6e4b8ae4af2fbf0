package requests

import (
	"bytes"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/safeguard"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/store"
)

// A signature is a proof, and what checking it alone gave.
type signature struct {
	option int
	proof  approve.Proof
	entry  *fold.Entry
	err    error
}

// Sign adds a proof to one option of a request, and records the statement if that
// was the last one it needed. A bad proof leaves the request open.
func (in *Inbox) Sign(caller callers.Caller, id string, option int, proof approve.Proof) (Status, error) {
	l := in.config.Ledger
	r, err := ledger.Read(l, func(v *ledger.View) (*Request, error) { return in.find(v, caller, id) })
	if err != nil {
		return Status{}, err
	}
	offered := 0 <= option && option < len(r.Options)
	s := signature{option: option, proof: proof}
	if offered {
		s.entry, s.err = l.Verify(r.Options[option].Statement, []approve.Proof{proof})
	}
	return ledger.Write(l, func(u *ledger.Update) (Status, error) {
		if r, err = in.find(u.View, caller, id); err != nil {
			return Status{}, err
		}
		switch r = in.closeIfLapsed(u, r); {
		case r.Refusal != nil:
			return Status{}, r.Refusal
		case !offered:
			return Status{}, problem.Invalid("Reload the page.", "the request has no option %d", option)
		case r.State == Signed && r.Landed != approve.StatementID(r.Options[option].Statement):
			return Status{}, approve.Stale.Refuse("Revoke it on the start page if that was wrong.", "the request was already answered with another choice")
		case r.State == Pending:
			if r, err = in.addProof(u, r, s); err != nil {
				return Status{}, err
			}
		}
		return in.status(u.View, r), nil
	})
}

func (in *Inbox) addProof(u *ledger.Update, r *Request, s signature) (*Request, error) {
	o := r.Options[s.option]
	before, lacking, err := in.tally(u.View, r, o)
	proves := r.Pairing.made(s.proof.CredentialID)
	switch {
	case err != nil:
		return nil, err
	case s.proof.Type == approve.ProofTold:
		return nil, approve.Unverifiable.Refuse("Sign with a passkey.", "the verifier's word cannot be handed in")
	case r.PairingStep() == StepProve && !proves:
		return nil, approve.Unverifiable.Refuse("Choose the passkey that was just created.", "the new passkey must sign first")
	case s.err != nil:
		return nil, s.err
	}
	e := s.entry
	others := slices.DeleteFunc(slices.Clone(before.Raw.Proofs), func(p approve.Proof) bool { return bytes.Equal(p.CredentialID, s.proof.CredentialID) })
	if len(others) > 0 {
		if e, err = in.config.Ledger.Verify(o.Statement, append(others, s.proof)); err != nil {
			return nil, err
		}
	}
	quorum, err := u.Lacks(e)
	if err == nil {
		err = checkProof(in.Guard(u.View), o.Statement, others, s.proof)
	}
	if err != nil {
		return nil, err
	}
	helps := proves || slices.ContainsFunc(lacking.Open, func(k approve.Key) bool { return bytes.Equal(k.ID, s.proof.CredentialID) })
	if quorum.Missing > 0 && !helps {
		return nil, approve.Denied.Refuse("Pass the request to someone who is needed.",
			"this signature does not count: its person has signed already, or is not asked; %v", quorum.Err())
	}
	in.config.Used(s.proof)
	next := r.revised()
	next.Options[s.option].Proofs, next.SignedBy = e.Raw.Proofs, shown.Names(quorum.Signed)
	if quorum.Missing > 0 {
		// Whoever signs next is shown the choice that has begun to gather signatures.
		next.Default = s.option
		return next, in.keep(u, next, nil)
	}
	return next, in.record(u, next, e, o.Attachments)
}

// record appends the entry and closes its request in one transaction.
func (in *Inbox) record(u *ledger.Update, r *Request, e *fold.Entry, attachments []approve.Digest) error {
	r.State, r.Landed = Signed, e.ID
	err := u.Append(e, func(tx store.EntryTx) error {
		for _, digest := range attachments {
			if err := tx.Keep(digest); err != nil {
				return err
			}
		}
		return in.save(tx, r)
	})
	if err != nil {
		return err
	}
	in.publish(u, r)
	in.carryPairingsOver(u, e)
	if r.About.Project != "" {
		in.config.Activity.Note(r.Record(u.Now()))
	}
	return nil
}

// tally verifies an option with the proofs that still count, and says what it lacks.
func (in *Inbox) tally(v *ledger.View, r *Request, o Option) (*fold.Entry, approve.Quorum, error) {
	proofs := slices.DeleteFunc(slices.Clone(o.Proofs), func(p approve.Proof) bool {
		_, live := v.Authority().Key(p.CredentialID.String())
		return p.Type == approve.ProofPasskey && !live && !r.Pairing.made(p.CredentialID)
	})
	if len(proofs) > 0 {
		act, err := safeguard.ActOf(o.Statement)
		if err != nil {
			return nil, approve.Quorum{}, err
		}
		proofs = in.Guard(v).Counting(act, proofs)
	}
	e, err := in.config.Ledger.Verify(o.Statement, proofs)
	if err != nil {
		return nil, approve.Quorum{}, err
	}
	quorum, err := v.Lacks(e)
	if err == nil && e.IsStep() {
		err = checkStep(v, r, e)
	}
	return e, quorum, err
}

// quorum says who can sign a request now. It is empty for a closed one.
func (in *Inbox) quorum(v *ledger.View, r *Request) approve.Quorum {
	switch {
	case r.State != Pending:
		return approve.Quorum{}
	case r.PairingStep() == StepCreate:
		return approve.Quorum{Missing: 1}
	case r.PairingStep() == StepProve:
		return approve.Quorum{Missing: 1, Open: []approve.Key{*r.Pairing.Key}}
	}
	_, quorum, _ := in.tally(v, r, r.Options[r.Default])
	return quorum
}
