package fold

import (
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
)

// A Grant is a grant or setting that has landed. It may have ended since:
// [State.InForce] says.
type Grant struct {
	ID       approve.ID
	Position int64
	// Time is the stamp of its entry. [State.Eras] has the real time.
	Time     time.Time
	Subjects []approve.Subject
	Shown    approve.Digest
	// Via is the grant whose right this one relies on.
	Via *Grant
	// Value points to the typed content.
	Value any
	// Expires is zero for a grant that does not end by itself.
	Expires time.Time

	*provenance
	spent   bool
	resumed *resumption // the newest
}

// provenance is what many grants have in common. They share one copy, which
// takes a quarter off the memory of a long ledger.
type provenance struct {
	Asker   approve.Asker
	Signers approve.Signers
	kind    *kind
	scopes  []string
	basis   basis
}

type provenanceKey struct {
	asker        approve.Asker
	kind         *kind
	told         bool
	keys, scopes string
	basis        basis
}

func (s *State) provenanceOf(e *Entry) *provenance {
	scopes := e.content.scopes(s, e)
	var basis basis
	if team, ok := e.content.(*Team); ok && e.Signers.Told {
		basis = team.basis(s, e)
	}
	if right := s.grants[e.Via]; right != nil {
		basis.resumed = right.resumed
	}
	key := provenanceKey{e.Asker, e.kind, e.Signers.Told, strings.Join(e.Signers.Keys, " "), fmt.Sprintf("%q", scopes), basis}
	if s.provenances[key] == nil {
		s.provenances[key] = &provenance{e.Asker, e.Signers, e.kind, scopes, basis}
	}
	return s.provenances[key]
}

// Kind returns the kind of the grant's statement.
func (g *Grant) Kind() string { return g.kind.name }

// Revocable reports whether revoking ends it. A setting is only changed by signature.
func (g *Grant) Revocable() bool { return g.kind.class == grant }

// Once reports whether the first use spends it.
func (g *Grant) Once() bool {
	content, decides := g.Value.(spendable)
	return g.kind.once || decides && content.isOnce()
}

// Spent reports whether its one use is over.
func (g *Grant) Spent() bool { return g.spent }

func (s *State) addGrant(e *Entry) {
	subjects := s.arena.subjects.clone(e.Subjects...)
	g := s.arena.grants.keep(Grant{
		ID: e.ID, Position: e.Raw.Position, Time: e.Raw.Time, Subjects: subjects, Shown: e.Shown,
		Via: s.grants[e.Via], Value: s.arena.keepContent(e.content, subjects), provenance: s.provenanceOf(e),
	})
	if content, ok := e.content.(expirer); ok {
		g.Expires = content.expires(s.when(e), e.Statement)
	}
	s.grants[g.ID] = g
	for _, subject := range subjects {
		s.alter(subject).current = g
	}
}

// InForce returns the grant that holds for a subject now. If none does, the
// error is a refusal that says why, and the grant is the newest there was, or nil.
func (s *State) InForce(subject approve.Subject, now time.Time) (*Grant, error) {
	g := s.Current(subject)
	if g == nil {
		return nil, approve.Unsigned.Refuse("Ask for it.", "no one has agreed to it")
	}
	if _, waiting := s.Restored(); waiting {
		return g, ErrRestored()
	}
	if err := s.notEnded(g, subject, now); err != nil {
		return g, err
	}
	if g.Revocable() && (!g.kind.outlastsStop || g.Once()) && s.stoppedSince(g, subject) {
		return g, approve.Stopped.Refuse("Resume it on the page, or agree to it again.", "it was stopped")
	}
	return g, nil
}

// stoppedSince also looks at the right that a grant relies on, so that stopping
// a team ends the one-time grants of its seats.
func (s *State) stoppedSince(g *Grant, subject approve.Subject) bool {
	from := s.heldFrom(g)
	return s.stoppedAt(subject) > from || g.Via != nil && s.stoppedAt(g.Via.Subjects[0]) > from
}

func (s *State) notEnded(g *Grant, subject approve.Subject, now time.Time) error {
	const again = "Ask for it again."
	_, admitted := s.authority.Machine(subject.Machine)
	switch {
	case g.Revocable() && s.RevokedAfter(g, subject):
		return approve.Revoked.Refuse(again, "it was revoked")
	case subject.Machine != "" && !admitted:
		return approve.Revoked.Refuse("Connect the machine again.", "its machine was revoked")
	case g.spent:
		return approve.Expired.Refuse(again, "it was good for one use, and has been used")
	case g.Once() && s.restoredAt > g.Position:
		return approve.Expired.Refuse(again, "it was good for one use, which a restored backup may have lost")
	case s.lostItsTime(g):
		return approve.Expired.Refuse(again, "it was for a limited time, and the verifier's clock went back")
	case !g.Expires.IsZero() && now.After(g.Expires):
		return approve.Expired.Refuse(again, "it ran out at %s", g.Expires.UTC().Format("2006-01-02 15:04 UTC"))
	case !g.Expires.IsZero() && s.eras.Passed(g.Expires, g.Time, now):
		return approve.Expired.Refuse(again, "it ran out while the verifier's clock was ahead")
	}
	if theft := s.theftOfGrant(g); theft != "" {
		return approve.Revoked.Refuse(again, "%s", theft)
	}
	if g.Via != nil && s.rightHolds(g.Via, now) != nil {
		return approve.Revoked.Refuse(again, "the right that it came through was revoked")
	}
	return nil
}

// rightHolds says whether what came through a grant may go on. A newer
// agreement about the same subject does not end it; a revocation does.
func (s *State) rightHolds(right *Grant, now time.Time) error {
	return s.notEnded(right, right.Subjects[0], now)
}

func (s *State) quorumOf(g *Grant) approve.Quorum {
	if g.Kind() == approve.KindTeam {
		return s.teamQuorum(g.Asker, g.scopes, g.Signers, g.Time)
	}
	return s.authority.Quorum(g.Asker, g.scopes, g.Signers, g.Time)
}

// SignedBy returns the people whose signatures on a grant still count.
func (s *State) SignedBy(g *Grant) []approve.Person { return s.quorumOf(g).Signed }

// Held returns the subjects for which a grant is the current one and has not
// ended. It may still be stopped.
func (s *State) Held(g *Grant, now time.Time) []approve.Subject {
	var held []approve.Subject
	for _, subject := range g.Subjects {
		if s.HoldsFor(g, subject, now) {
			subject.Base = g.ID
			held = append(held, subject)
		}
	}
	return held
}

// HoldsFor reports whether Held would return this subject.
func (s *State) HoldsFor(g *Grant, subject approve.Subject, now time.Time) bool {
	return s.Current(subject) == g && s.notEnded(g, subject, now) == nil
}

// RevokedAfter reports whether one of a grant's subjects was revoked after the grant landed.
func (s *State) RevokedAfter(g *Grant, subject approve.Subject) bool {
	return s.about(keyOf(subject)).revokedAt > g.Position
}

// Holding returns, newest first, the revocable grants that have not ended and that keep accepts.
func (s *State) Holding(now time.Time, keep func(*Grant) bool) []*Grant {
	return s.Newest(func(g *Grant) bool { return g.Revocable() && keep(g) && len(s.Held(g, now)) > 0 })
}
