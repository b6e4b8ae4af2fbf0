package ledger

import (
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// clockSlack is how far the system clock may lag before the verifier refuses.
const clockSlack = 5 * time.Minute

// clock follows the system clock forwards, and back only for an owner's signature.
type clock struct {
	wall func() time.Time

	mu     sync.Mutex
	latest time.Time     // the latest time given out
	readAt time.Duration // when that was, on the monotonic clock
}

var started = time.Now()

// atLeast tells the clock of a time that has already passed.
func (c *clock) atLeast(t time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.After(c.latest) {
		c.latest, c.readAt = t, time.Since(started)
	}
}

// read returns the verifier's time, and how far the system clock is behind it.
func (c *clock) read() (now time.Time, lag time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wall, monotonic := c.wall().Round(0), time.Since(started)
	now = wall
	if wall.Before(c.latest) {
		now = aheadOf(wall, c.latest, monotonic-c.readAt)
	}
	c.latest, c.readAt = now, monotonic
	return now.UTC().Truncate(time.Millisecond), now.Sub(wall)
}

// aheadOf moves on a time that the system clock is behind. It runs a hundredth slow, so that
// grants still run out and the clock catches up. Past the slack, where all is refused, it waits.
func aheadOf(wall, latest time.Time, elapsed time.Duration) time.Time {
	return latest.Add(max(0, min(elapsed-elapsed/100, wall.Add(clockSlack).Sub(latest))))
}

func (c *clock) check() error {
	if now, lag := c.read(); lag > clockSlack {
		return approve.Unverifiable.Refuse("Set the verifier's clock right. If it is right, and was ahead before, wait that long, or have an owner sign that it is: assent clock",
			"the verifier's clock was set back by %s: it has already seen %s", grants.DurationInWords(lag), now.UTC().Format("2006-01-02 15:04 UTC"))
	}
	return nil
}

// goBack forgets every time after one that an owner has signed for.
func (c *clock) goBack(to time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.readAt = to, time.Since(started)
}

// followClock tells the clock what the entries say of time.
func (u *Update) followClock() { u.l.clock.atLeast(u.Eras().Real(u.Time())) }

// Stamp returns the time that an entry would get now. Keys and rules are judged by it.
func (v *View) Stamp() time.Time {
	if at := v.Eras().Stamp(v.Now()); at.After(v.Time()) {
		return at
	}
	return v.Time().Add(time.Millisecond)
}

// ClockLifetime is how long an owner has to sign for a reading of the system clock.
const ClockLifetime = time.Hour

// SetBack returns the readings of the two clocks, and whether they are why all is refused.
func (v *View) SetBack() (readings fold.Clock, refusing bool) {
	system := v.l.clock.wall().UTC().Truncate(time.Millisecond)
	return fold.Clock{SystemTime: system, RecordTime: v.Now()}, v.l.clock.check() != nil
}

// UsableFor is Usable for a question of some kind: one about the clock is asked while that is behind.
func (v *View) UsableFor(kind string) error {
	if kind == fold.KindClock {
		return v.Sound()
	}
	return v.Usable()
}

// checkReading refuses a statement about a clock that has been set again since.
func (v *View) checkReading(e *fold.Entry) error {
	asked, isClock := e.Value().(*fold.Clock)
	if !isClock {
		return nil
	}
	now, refusing := v.SetBack()
	if age := now.SystemTime.Sub(asked.SystemTime); !refusing || age < -clockSlack || age > ClockLifetime {
		return approve.Stale.Refuse("If checks are still refused, run `assent clock` again.", "the verifier's clock has moved on since this was asked")
	}
	return nil
}
