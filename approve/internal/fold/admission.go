package fold

import (
	"slices"
	"strings"

	"example.com/assent/approve"
)

// An admission decides whether the state can take an entry.
type admission struct{ *State }

// Quorum refuses an entry that could not land whoever signed it, and otherwise
// says whose signatures it still lacks.
func (s *State) Quorum(e *Entry) (approve.Quorum, error) {
	e, err := s.verified(e)
	if err != nil {
		return approve.Quorum{}, err
	}
	if e.IsStep() {
		return s.authority.StepQuorum(e.Raw)
	}
	if s.head.Size == 0 {
		return approve.Quorum{}, approve.Unsigned.Refuse("Run `assent init`.", "no owner has paired yet")
	}
	if !e.HoldsAtAnyTime() {
		if err := (admission{s}).checkFresh(e); err != nil {
			return approve.Quorum{}, err
		}
	}
	if err := e.content.check(s, e); err != nil {
		return approve.Quorum{}, err
	}
	if e.Signers.Told {
		return approve.Quorum{}, admission{s}.checkTold(e)
	}
	if content, ok := e.content.(personal); ok {
		return content.quorum(s, e), nil
	}
	return s.authority.Quorum(e.Asker, e.content.scopes(s, e), e.Signers, e.Raw.Time), nil
}

// checkTold keeps the verifier's word from widening anything, except through a
// right that a person signed.
func (a admission) checkTold(e *Entry) error {
	if len(e.Signers.Keys) > 0 {
		return malformed("an entry is signed by people or reported by the verifier, not both")
	}
	if e.kind.class == takeBack || e.kind.class == record {
		return nil
	}
	content, may := e.content.(delegated)
	right := a.grants[e.Via]
	if !may || right == nil || e.Asker.Claimed {
		return approve.Unsigned.Refuse("Ask an owner to sign it.", "only a person's passkey can sign a %q entry", e.Kind)
	}
	return content.allowedBy(a.State, e, right)
}

// checkFresh refuses a statement that the ledger has moved on from.
func (a admission) checkFresh(e *Entry) error {
	if e.Raw.Time.After(e.Deadline) {
		return approve.Expired.Refuse("Ask again.", "it was signed after its deadline")
	}
	if _, waiting := a.Restored(); waiting && e.Kind != KindRestore {
		return ErrRestored()
	}
	if e.Seen.Epoch != a.head.Epoch || !a.Had(e.Seen) {
		return stale("it was made for a state of the signed record that this verifier does not hold")
	}
	if a.clockAt > e.Seen.Size {
		return stale("the verifier's clock went back after this was asked")
	}
	if _, admitted := a.authority.Machine(e.Asker.Machine); e.Asker.Machine != "" && !admitted {
		return stale("the machine that asked was revoked")
	}
	if e.kind.class == record {
		return nil
	}
	for _, subject := range e.Subjects {
		if err := a.checkSubject(e, subject); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(e.content.scopes(a.State, e), func(scope string) bool { return a.ruleMoved[strings.ToLower(scope)] > e.Seen.Size }) {
		return stale("the signing rule changed after this was asked")
	}
	return a.checkVia(e)
}

func (a admission) checkSubject(e *Entry, subject approve.Subject) error {
	switch {
	case subject.Base != a.Subject(subject.Type, subject.Machine, subject.Name).Base:
		return stale("another agreement about the same " + subject.Type + " was recorded after this was asked")
	case e.kind.class == setting:
		return nil
	case a.about(keyOf(subject)).revokedAt > e.Seen.Size:
		return stale("a revocation was recorded after this was asked")
	case a.stoppedAt(subject) > e.Seen.Size:
		return stale("a stop was recorded after this was asked")
	}
	return nil
}

func (a admission) checkVia(e *Entry) error {
	if e.Via.IsZero() {
		return nil
	}
	right := a.grants[e.Via]
	if right == nil {
		return malformed("it relies on entry %s, which is no grant", e.Via.Short())
	}
	if err := a.rightHolds(right, a.when(e)); err != nil {
		return stale("what it relies on has ended: " + err.Error())
	}
	// A resume does not revive a question from before the stop.
	if stop := a.stoppedAt(right.Subjects[0]); stop > right.Position && (stop > a.heldFrom(right) || stop > e.Seen.Size) {
		return stale("what it relies on was stopped")
	}
	return nil
}

func stale(why string) error {
	return approve.Stale.Refuse("Ask again, so that the owner reads it as things stand now.", "%s", why)
}

// ErrRestored is the refusal while a restore awaits its signature.
func ErrRestored() error {
	return approve.RolledBack.Refuse("An owner must open the page and sign the restore.",
		"the verifier was restored from a backup, and no grant holds until an owner accepts that")
}
