package relay

import (
	"context"
	"sync"
	"time"
)

const (
	// catchUpBound is the longest that a yes waits for the relay.
	catchUpBound = 5 * time.Second
	// A gap of more than sleepGap between two beats means that the computer slept.
	beat     = time.Second
	sleepGap = 3 * time.Second
)

// A gate is shut from a start or a waking until what waits at the relay has been read.
type gate struct {
	now func() time.Time

	mu       sync.Mutex
	lastBeat time.Time
	opened   chan struct{}
	open     func()
	// hangUp ends the connection from before a sleep.
	hangUp func()
}

// newGate returns a gate that is shut, and whose bound begins with the first beat.
func newGate(now func() time.Time) *gate {
	g := &gate{now: now, hangUp: func() {}}
	g.shut()
	return g
}

func (g *gate) shut() {
	opened := make(chan struct{})
	g.opened, g.open = opened, sync.OnceFunc(func() { close(opened) })
}

func (g *gate) start() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lastBeat = g.now().Round(0)
	time.AfterFunc(catchUpBound, g.open)
}

// notice shuts the gate if the computer has slept. Callers do this too, since one may wake before the beat does.
func (g *gate) notice() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.lastBeat.IsZero() {
		return g.opened
	}
	// Without its monotonic reading, which stands still in a sleep.
	now := g.now().Round(0)
	if now.Sub(g.lastBeat) > sleepGap {
		g.shut()
		time.AfterFunc(catchUpBound, g.open)
		g.hangUp()
	}
	g.lastBeat = now
	return g.opened
}

// connect returns a context that ends at the next waking, and what opens the gate for this one.
func (g *gate) connect(ctx context.Context) (_ context.Context, hangUp, open func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	ctx, g.hangUp = context.WithCancel(ctx)
	return ctx, g.hangUp, g.open
}

func (g *gate) wait(ctx context.Context) error {
	for {
		opened := g.notice()
		select {
		case <-opened:
		case <-ctx.Done():
			return ctx.Err()
		}
		if g.notice() == opened {
			return nil
		}
	}
}
