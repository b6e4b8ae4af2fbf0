package requests

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/safeguard"
)

// Guard returns the safeguards for people and keys, which also know of the recoveries that are being made.
func (p pending) Guard(v *ledger.View) safeguard.Guard {
	var opening []safeguard.Claim
	for _, r := range p.open {
		if r.Kind == approve.KindRecoveryStart {
			opening = append(opening, r.Pairing.Claim())
		}
	}
	return safeguard.New(v.Authority(), opening)
}

// checkStep refuses a step that the fold would accept, and that must not be newly recorded.
func checkStep(v *ledger.View, r *Request, e *fold.Entry) error {
	act, err := safeguard.ActOf(e.Raw.Statement)
	if err != nil {
		return err
	}
	history := safeguard.Read(v.Authority())
	if err := history.CheckNewKeys(act.Change); err != nil {
		return err
	}
	if act.Kind == approve.KindKeyStolen && (!r.Warned || endsUnreadGrant(v.State, act.Change, e.Seen.Size, v.Now())) {
		return approve.Stale.Refuse("Report the theft again, and read the new list.", "the report would now end more than it names")
	}
	return history.CheckLocks(act, r.Warned)
}

// endsUnreadGrant reports whether a theft ends a grant that others signed after the
// report was asked for. What the thief can add does not count, or they could
// keep every report from being signed.
func endsUnreadGrant(state *fold.State, theft approve.Change, seen int64, now time.Time) bool {
	if state.Head().Size == seen {
		return false
	}
	after := state.AfterTheft([]string{theft.Target}, theft.Since)
	thiefs := func(id string) bool {
		_, stands := after.Authority().Key(id)
		return !stands || id == theft.Target
	}
	return len(state.Newest(func(g *fold.Grant) bool {
		return g.Position >= seen && !g.Signers.Told && !slices.ContainsFunc(g.Signers.Keys, thiefs) && state.Loses(after, g, now)
	})) > 0
}

// checkProof refuses a proof that must not join those that a statement has.
func checkProof(guard safeguard.Guard, statement approve.Bytes, others []approve.Proof, proof approve.Proof) error {
	act, err := safeguard.ActOf(statement)
	if err != nil {
		return err
	}
	if c := act.Change; act.Kind == approve.KindRecoveryStart && proof.Type == approve.ProofPaper {
		return guard.CheckClaim(safeguard.Claim{Person: c.Key.Person, Paper: guard.PaperBehind(approve.StatementID(statement), proof), Lost: c.Lost, Since: c.Since})
	}
	var signed []string
	for _, other := range others {
		signed = append(signed, other.CredentialID.String())
	}
	return guard.CheckSigner(proof.CredentialID.String(), act, signed)
}

// checkAnswerer refuses someone who has signed in, and may not close or spoil a
// request. Whoever holds its link may.
func (in *Inbox) checkAnswerer(v *ledger.View, caller callers.Caller, r *Request) (err error) {
	if caller.Role != callers.Session || r.State != Pending {
		return nil
	}
	act := safeguard.Act{Kind: r.Kind}
	if len(r.Options) > 0 {
		if act, err = safeguard.ActOf(r.Options[r.Default].Statement); err != nil {
			return err
		}
	}
	var concerned []string
	quorum := in.quorum(v, r)
	for _, key := range quorum.Open {
		concerned = append(concerned, key.Person)
	}
	for _, person := range quorum.Signed {
		concerned = append(concerned, person.ID)
	}
	if r.Asker.Machine == "" {
		concerned = append(concerned, r.Asker.Person)
	}
	if r.Pairing != nil {
		concerned = append(concerned, r.Pairing.Person.ID)
	}
	return in.Guard(v).CheckDecliner(caller.Token, act, concerned)
}

// MayDecline reports whether Decline would accept the caller.
func (in *Inbox) MayDecline(v *ledger.View, caller callers.Caller, r *Request) bool {
	return in.checkAnswerer(v, caller, r) == nil
}
