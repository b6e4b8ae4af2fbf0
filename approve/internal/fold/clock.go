package fold

import (
	"time"

	"example.com/assent/approve/internal/eras"
)

// KindClock is the kind of statement that lets the verifier go on after its system clock went back.
// It is also the type of its one subject.
const KindClock = "clock"

// Clock says that the system clock was right when it showed SystemTime, though the
// verifier had seen RecordTime. It begins an era, in which the time goes on from SystemTime.
type Clock struct {
	SystemTime time.Time `json:"system_time"`
	RecordTime time.Time `json:"record_time"`
}

func (c *Clock) check(_ *State, e *Entry) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{kind: KindClock}) ||
		c.SystemTime.IsZero() || !c.SystemTime.Before(c.RecordTime) || c.RecordTime.After(e.Raw.Time) {
		return malformed("a statement about the clock names a time that the verifier has seen, and an earlier one")
	}
	return nil
}

func (c *Clock) scopes(*State, *Entry) []string { return nil }

func (c *Clock) apply(s *State, e *Entry) {
	seen, shelf := s.when(e), &s.memory.Shelf
	for _, entry := range shelf.All() {
		if entry.Expires.After(c.SystemTime) && !entry.Expires.After(seen) {
			entry.Expires = c.SystemTime
			shelf.Put(entry)
		}
	}
	s.eras, s.clockAt = append(s.eras, eras.Era{Began: c.SystemTime, Stamp: e.Raw.Time}), s.head.Size
}

// Eras relates the times in entries and grants to the real time, which every "now" is.
func (s *State) Eras() eras.Eras { return s.eras }

// when is the real time of an entry.
func (s *State) when(e *Entry) time.Time { return s.eras.Real(e.Raw.Time) }

// lostItsTime is true of a grant for a span that was given before the clock went back, since no one
// knows how much of it has passed. A pipeline's token names a date instead.
func (s *State) lostItsTime(g *Grant) bool {
	return s.clockAt > g.Position && !g.Expires.IsZero() && g.Kind() != KindPipeline
}
