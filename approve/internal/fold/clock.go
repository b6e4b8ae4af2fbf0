package fold

import "time"

// KindClock is the kind of statement that lets the verifier go on after its system clock went back.
// It is also the type of its one subject.
const KindClock = "clock"

// catchUp is the share of its pace that the verifier's time gives up until the system clock has reached it.
const catchUp = 100

// Clock says that the system clock was right when it showed SystemTime, though the verifier had
// seen RecordTime. The verifier's time goes on from there: one that went back would revive
// what has run out, and would put new entries before the keys and rules that judge them.
// The zero value changes no time.
type Clock struct {
	SystemTime time.Time `json:"system_time"`
	RecordTime time.Time `json:"record_time"`
}

// Ahead returns the verifier's time for a reading of the system clock.
func (c Clock) Ahead(system time.Time) time.Time {
	if c.SystemTime.IsZero() {
		return system
	}
	if ahead := c.RecordTime.Add(Slowed(system.Sub(c.SystemTime))); ahead.After(system) {
		return ahead
	}
	return system
}

// System undoes Ahead, for a time from RecordTime on.
func (c Clock) System(t time.Time) time.Time {
	if c.SystemTime.IsZero() || t.Before(c.RecordTime) {
		return t
	}
	since := t.Sub(c.RecordTime)
	if system := c.SystemTime.Add(since + since/(catchUp-1)); system.Before(t) {
		return system.Truncate(time.Millisecond)
	}
	return t
}

// Slowed is how far a time moves that is ahead of the system clock.
func Slowed(elapsed time.Duration) time.Duration { return elapsed - elapsed/catchUp }

func (c *Clock) check(_ *State, e *Entry) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{kind: KindClock}) ||
		c.SystemTime.IsZero() || !c.SystemTime.Before(c.RecordTime) || c.RecordTime.After(e.Raw.Time) {
		return malformed("a statement about the clock names a time that the verifier has seen, and an earlier one")
	}
	return nil
}

func (c *Clock) scopes(*State, *Entry) []string { return nil }

func (c *Clock) apply(s *State, _ *Entry) { s.clock, s.clockAt = *c, s.head.Size }

// Clock returns the newest that an owner has signed.
func (s *State) Clock() Clock { return s.clock }

// lostItsTime is true of a grant for a span that was given before the clock went back, since no one
// knows how much of it has passed. A pipeline's token names a date instead.
func (s *State) lostItsTime(g *Grant) bool {
	return s.clockAt > g.Position && !g.Expires.IsZero() && g.Kind() != KindPipeline
}
