package ledger

import (
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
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
		return approve.Unverifiable.Refuse("Set the verifier's clock right. If it is right, and was ahead before, wait that long; or stop the verifier, delete its "+MarkFile+" and start it.",
			"the verifier's clock was set back by %s: it has already seen %s", grants.DurationInWords(lag), now.UTC().Format("2006-01-02 15:04 UTC"))
	}
	return nil
}
