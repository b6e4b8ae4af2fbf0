// Package workers has the few ways in which the verifier's parts wait.
package workers

import (
	"context"
	"time"
)

// LongPoll is how long a waiting call is held before it is answered anyway. It is less than proxies allow.
const LongPoll = 25 * time.Second

// A Bell wakes one worker. Rings that come while it works count as one.
type Bell chan struct{}

// NewBell returns a bell that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Repeat does work at each interval, and whenever the bell rings, until ctx ends. The bell may be nil.
func Repeat(ctx context.Context, interval time.Duration, bell Bell, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-bell:
		}
		work()
	}
}

// Wait blocks until a channel is closed, ctx ends or the time is up. The second channel may be nil.
func Wait(ctx context.Context, most time.Duration, this, that <-chan struct{}) {
	select {
	case <-this:
	case <-that:
	case <-ctx.Done():
	case <-time.After(most):
	}
}
