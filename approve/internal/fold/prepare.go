package fold

import (
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
)

// A Pending is an entry that the state has accepted and not yet applied. At most
// one may exist at a time.
type Pending struct {
	Entry *Entry
	// Head and Authority are as they will be after Commit.
	Head      approve.Head
	Authority *approve.Authority

	state *State
	tree  tree
}

// A Writer alone can change its state, so a *State can be handed to any reader.
type Writer struct{ state *State }

// Prepare checks that an entry can be the next one. It changes nothing.
func (w Writer) Prepare(e *Entry) (*Pending, error) {
	s := w.state
	e, err := s.verified(e)
	if err != nil {
		return nil, err
	}
	switch _, repeated := s.Position(e.ID); {
	case e.Raw.Position != s.head.Size:
		return nil, malformed("entry %d stands where entry %d should", e.Raw.Position, s.head.Size)
	case !e.Raw.Time.Equal(e.Raw.Time.Truncate(time.Millisecond)):
		return nil, malformed("the time of entry %d is not in whole milliseconds", e.Raw.Position)
	case !e.Raw.Time.After(s.time):
		return nil, malformed("the time of entry %d does not rise", e.Raw.Position)
	case repeated:
		return nil, approve.Stale.Refuse("Ask again.", "%s is already in the signed record", e.ID.Short())
	}
	p := &Pending{Entry: e, Head: approve.Head{Epoch: s.head.Epoch, Size: s.head.Size + 1}, Authority: s.authority, state: s}
	if e.IsStep() {
		if p.Authority, err = s.authority.Extend(e.Raw); err != nil {
			return nil, err
		}
		p.Head.Epoch = max(p.Head.Epoch, p.Authority.Epoch())
	} else if err := s.accept(e); err != nil {
		return nil, err
	}
	if e.Kind == KindRestore {
		p.Head.Epoch++
	}
	p.tree, p.Head.Root, err = s.tree.with(s.head.Size, e.leaf)
	return p, err
}

// verified checks an entry's proofs again if the authority has changed since they were.
func (s *State) verified(e *Entry) (*Entry, error) {
	if e.authority == s.authority {
		return e, nil
	}
	return Verify(s.authority, e.Raw)
}

func (s *State) accept(e *Entry) error {
	quorum, err := s.Quorum(e)
	if err != nil {
		return err
	}
	return quorum.Err()
}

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
		if err := s.checkFresh(e); err != nil {
			return approve.Quorum{}, err
		}
	}
	if err := e.content.check(s, e); err != nil {
		return approve.Quorum{}, err
	}
	if e.Signers.Told {
		return approve.Quorum{}, s.checkTold(e)
	}
	if content, ok := e.content.(personal); ok {
		return content.quorum(s, e), nil
	}
	return s.authority.Quorum(e.Asker, e.content.scopes(s, e), e.Signers, e.Raw.Time), nil
}

// checkTold keeps the verifier's word from widening anything, except through a
// right that a person signed.
func (s *State) checkTold(e *Entry) error {
	if len(e.Signers.Keys) > 0 {
		return malformed("an entry is signed by people or reported by the verifier, not both")
	}
	if e.kind.class == takeBack || e.kind.class == record {
		return nil
	}
	content, may := e.content.(delegated)
	right := s.grants[e.Via]
	if !may || right == nil || e.Asker.Claimed {
		return approve.Unsigned.Refuse("Ask an owner to sign it.", "only a person's passkey can sign a %q entry", e.Kind)
	}
	return content.allowedBy(s, e, right)
}

// checkFresh refuses a statement that the ledger has moved on from.
func (s *State) checkFresh(e *Entry) error {
	if e.Raw.Time.After(e.Deadline) {
		return approve.Expired.Refuse("Ask again.", "it was signed after its deadline")
	}
	if _, waiting := s.Restored(); waiting && e.Kind != KindRestore {
		return ErrRestored()
	}
	if e.Seen.Epoch != s.head.Epoch || !s.Had(e.Seen) {
		return stale("it was made for a state of the signed record that this verifier does not hold")
	}
	if s.clockAt > e.Seen.Size {
		return stale("the verifier's clock went back after this was asked")
	}
	if _, admitted := s.authority.Machine(e.Asker.Machine); e.Asker.Machine != "" && !admitted {
		return stale("the machine that asked was revoked")
	}
	if e.kind.class == record {
		return nil
	}
	for _, subject := range e.Subjects {
		if err := s.checkSubject(e, subject); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(e.content.scopes(s, e), func(scope string) bool { return s.ruleMoved[strings.ToLower(scope)] > e.Seen.Size }) {
		return stale("the signing rule changed after this was asked")
	}
	return s.checkVia(e)
}

func (s *State) checkSubject(e *Entry, subject approve.Subject) error {
	switch {
	case subject.Base != s.Subject(subject.Type, subject.Machine, subject.Name).Base:
		return stale("another agreement about the same " + subject.Type + " was recorded after this was asked")
	case e.kind.class == setting:
		return nil
	case s.about(keyOf(subject)).revokedAt > e.Seen.Size:
		return stale("a revocation was recorded after this was asked")
	case s.stoppedAt(subject) > e.Seen.Size:
		return stale("a stop was recorded after this was asked")
	}
	return nil
}

func (s *State) checkVia(e *Entry) error {
	if e.Via.IsZero() {
		return nil
	}
	right := s.grants[e.Via]
	if right == nil {
		return malformed("it relies on entry %s, which is no grant", e.Via.Short())
	}
	if err := s.rightHolds(right, s.when(e)); err != nil {
		return stale("what it relies on has ended: " + err.Error())
	}
	// A resume does not revive a question from before the stop.
	if stop := s.stoppedAt(right.Subjects[0]); stop > right.Position && (stop > s.heldFrom(right) || stop > e.Seen.Size) {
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

// Commit applies the entry.
func (p *Pending) Commit() {
	s, e := p.state, p.Entry
	if e.IsStep() {
		s.noteRuleChanges(p.Authority, p.Head.Size)
	} else if e.kind.class == grant || e.kind.class == setting {
		s.addGrant(e)
	}
	s.authority, s.tree, s.head, s.time = p.Authority, p.tree, p.Head, e.Raw.Time
	if s.grants[e.ID] == nil {
		s.positions[e.ID] = e.Raw.Position
	}
	if content, ok := e.content.(applier); ok {
		content.apply(s, e)
	}
}

// noteRuleChanges makes open requests stale under every rule that is not the
// same in the next authority.
func (s *State) noteRuleChanges(next *approve.Authority, size int64) {
	before, after := s.authority.Rules(), next.Rules()
	for _, rule := range slices.Concat(before, after) {
		same := func(other approve.SigningRule) bool {
			return rule.Name == other.Name && rule.Need == other.Need && rule.AskerCounts == other.AskerCounts &&
				slices.Equal(rule.People, other.People) && slices.Equal(rule.Covers, other.Covers)
		}
		if slices.ContainsFunc(before, same) && slices.ContainsFunc(after, same) {
			continue
		}
		for _, scope := range append([]string{approve.ScopeRule + rule.Name}, rule.Covers...) {
			s.ruleMoved[strings.ToLower(scope)] = size
		}
	}
}
