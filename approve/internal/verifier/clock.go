package verifier

import (
	"sync"
	"time"

	"example.com/assent/approve"
)

// clockSlack is how far the system clock may lag before the verifier refuses.
const clockSlack = 5 * time.Minute

// clock follows the system clock forwards, and never back.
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
	// While the system clock is behind, time goes on from where it was, so that grants still run out.
	if wall.Before(c.latest) {
		now = c.latest.Add(monotonic - c.readAt)
	}
	c.latest, c.readAt = now, monotonic
	return now.UTC().Truncate(time.Millisecond), now.Sub(wall)
}

func (c *clock) check() error {
	if now, lag := c.read(); lag > clockSlack {
		return approve.Unverifiable.Refuse("Set the verifier's clock right.",
			"the verifier's clock was set back by %s: it has already seen %s", lag.Round(time.Second), now.Format(time.RFC3339))
	}
	return nil
}

// now needs no lock.
func (v *Verifier) now() time.Time {
	now, _ := v.clock.read()
	return now
}
