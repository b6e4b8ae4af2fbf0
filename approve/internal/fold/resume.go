package fold

import (
	"errors"
	"slices"
	"time"

	"example.com/assent/approve"
)

// KindResume is the kind of statement that ends a stop for the grants that it lists.
const KindResume = "resume"

// MaxResumed is how many grants one resume lists at most.
const MaxResumed = 5000

// Resume lets stopped grants hold again. It grants nothing itself, so whatever else
// ends one of them still does.
type Resume struct {
	Grants []approve.ID `json:"grants"`
}

func (c *Resume) check(s *State, e *Entry) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{kind: SubjectLedger}) || len(c.Grants) == 0 || len(c.Grants) > MaxResumed {
		return malformed("a resume is about the signed record, and lists 1 to %d grants", MaxResumed)
	}
	if s.lastStop > e.Seen.Size {
		return stale("a stop was recorded after this was asked")
	}
	for _, id := range c.Grants {
		g := s.grants[id]
		if g == nil || !s.Resumable(g, s.when(e)) {
			return stale("something that it lists has ended, or is no longer stopped")
		}
		if s.movedSince(g, e.Seen.Size) || slices.ContainsFunc(s.permitsOf(g), func(p *Grant) bool { return s.movedSince(p, e.Seen.Size) }) {
			return stale("something that it lists was revoked or agreed anew after this was asked")
		}
	}
	return nil
}

// movedSince reports whether one of a grant's subjects was revoked or agreed anew since the ledger had a size.
func (x subjectIndex) movedSince(g *Grant, size int64) bool {
	return slices.ContainsFunc(g.Subjects, func(subject approve.Subject) bool {
		about := x.about(keyOf(subject))
		return about.revokedAt > size || about.current.Position >= size
	})
}

func (c *Resume) scopes(s *State, e *Entry) (scopes []string) {
	for _, need := range c.resumption(s, e).needs {
		scopes = append(scopes, need.scopes...)
	}
	return scopes
}

func (c *Resume) quorum(s *State, e *Entry) approve.Quorum { return c.resumption(s, e).quorum(s) }

func (c *Resume) apply(s *State, e *Entry) {
	r := c.resumption(s, e)
	for _, id := range c.Grants {
		g := s.grants[id]
		g.resumed = r
		// The owner has read no change that a seat proposed before the stop.
		delete(s.teams.proposals, keyOf(g.Subjects[0]))
	}
}

// A resumption is kept so that a resume stops counting if a passkey that it needed is reported stolen.
type resumption struct {
	position int64
	time     time.Time
	person   string // who asked
	signers  approve.Signers
	needs    []need
}

// A need is what the signing rules ask of some of the grants that return.
type need struct {
	machine string
	scopes  []string
}

func (c *Resume) resumption(s *State, e *Entry) *resumption {
	r := &resumption{position: e.Raw.Position, time: e.Raw.Time, person: e.Asker.Person, signers: e.Signers}
	for _, id := range c.Grants {
		if g := s.grants[id]; g != nil {
			r.include(s, g)
		}
	}
	return r
}

func (r *resumption) include(s *State, g *Grant) {
	for _, each := range append(s.PermitsHeld(g, r.time), g) {
		n := need{each.Asker.Machine, each.scopes}
		if !slices.ContainsFunc(r.needs, func(other need) bool { return other.machine == n.machine && slices.Equal(other.scopes, n.scopes) }) {
			r.needs = append(r.needs, n)
		}
	}
}

// quorum meets each need by itself. Where a rule leaves out the asker, that is both
// whoever asks for the resume and the person whose machine the grant is for.
func (r *resumption) quorum(s *State) (all approve.Quorum) {
	var signed []approve.Person
	var open []approve.Key
	for _, n := range r.needs {
		q := s.teamQuorum(approve.Asker{Person: r.person, Machine: n.machine}, n.scopes, r.signers, r.time)
		if q.Missing > 0 && len(q.Open) == 0 {
			return q
		}
		if q.Missing > all.Missing {
			all = q
		}
		signed = union(signed, q.Signed, func(p approve.Person) string { return p.ID })
		open = union(open, q.Open, func(k approve.Key) string { return string(k.ID) })
	}
	all.Signed, all.Open = signed, open
	return all
}

func union[T any](all, more []T, id func(T) string) []T {
	for _, each := range more {
		if !slices.ContainsFunc(all, func(other T) bool { return id(other) == id(each) }) {
			all = append(all, each)
		}
	}
	return all
}

// stolen reports whether a theft has taken away signatures that it needed. It is false for nil.
func (r *resumption) stolen(s *State) bool { return r != nil && r.quorum(s).Missing > 0 }

// CanResume says why the people there are could not sign a grant's return, if this person asked for it.
func (s *State) CanResume(g *Grant, person string, now time.Time) error {
	r := &resumption{time: now, person: person}
	r.include(s, g)
	if q := r.quorum(s); len(q.Open) == 0 {
		return q.Err()
	}
	return nil
}

// heldFrom returns the position after which a stop halts a grant: its own, or that of its resume.
func (s *State) heldFrom(g *Grant) int64 {
	if g.resumed == nil || g.resumed.stolen(s) {
		return g.Position
	}
	return g.resumed.position
}

// Resumable reports whether a lasting grant would hold but for a stop.
func (s *State) Resumable(g *Grant, now time.Time) bool {
	if !g.Revocable() || g.Once() || g.kind.outlastsStop {
		return false
	}
	// A stop covers all of a grant's subjects or none: they are of one machine, and a team has one.
	return s.stoppedSince(g, g.Subjects[0]) && len(s.Held(g, now)) > 0
}

// Stopped returns, newest first, the grants that a resume can list.
func (s *State) Stopped(now time.Time) []*Grant {
	if s.lastStop == 0 {
		return nil
	}
	return s.Newest(func(g *Grant) bool { return s.Resumable(g, now) })
}

// Halted reports whether a stop keeps a subject's grant from being used. A lasting
// permit is of no use while its team is stopped.
func (s *State) Halted(subject approve.Subject, now time.Time) bool {
	g, err := s.InForce(subject, now)
	if err == nil && g.Kind() == KindPermit {
		_, err = s.InForce(g.Via.Subjects[0], now)
	}
	refusal, refused := errors.AsType[*approve.Refusal](err)
	return refused && refusal.Reason == approve.Stopped
}

// StopOf returns the position of the newest stop that covers a stopped grant.
func (x subjectIndex) StopOf(g *Grant) int64 {
	size := x.stoppedAt(g.Subjects[0])
	if g.Via != nil {
		size = max(size, x.stoppedAt(g.Via.Subjects[0]))
	}
	return size - 1
}

// PermitsHeld returns the lasting permits that return with a team. Other grants have none.
func (s *State) PermitsHeld(g *Grant, now time.Time) []*Grant {
	return slices.DeleteFunc(slices.Clone(s.permitsOf(g)), func(p *Grant) bool { return len(s.Held(p, now)) == 0 })
}

func (s *State) permitsOf(g *Grant) []*Grant {
	if g.Kind() != approve.KindTeam {
		return nil
	}
	return s.LastingPermits(g)
}
