package strangers

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"example.com/assent/approve/internal/workers"
)

// Strangers are served one at a time, and in all for a twentieth of the time.
const (
	Share = time.Second / 20
	// A call counts as at least LeastCost. Beyond MostCost it was waiting, not working.
	LeastCost = 500 * time.Microsecond
	MostCost  = 200 * time.Millisecond
	// longestQueue is how long a stranger waits for a turn.
	longestQueue = 3 * time.Second
	// MaxQueued bounds one address's calls, and so the bodies that are held for it.
	MaxQueued = 32
)

// Turns lets addresses take turns, so that one which floods delays another by a single call. The zero value is ready.
type Turns struct {
	mu      sync.Mutex
	serving chan struct{}
	budget  *rate.Limiter // in nanoseconds of work
	lines   map[netip.Prefix]*line
}

// A line holds the calls of one address.
type line struct {
	calls int
	front chan struct{}
}

// ErrBusy means that a call got no turn.
var ErrBusy = errors.New("no turn came")

// Serve runs read, and then serve in the address's turn. Reading comes first, so that a slow sender holds up no one.
func (t *Turns) Serve(ctx context.Context, address string, read func() ([]byte, error), serve func([]byte) error) error {
	l, leave := t.join(networkOf(address))
	if l == nil {
		// An answer at once would only bring the next call sooner.
		workers.Wait(ctx, time.Second, nil, nil)
		return ErrBusy
	}
	defer leave()
	body, err := read()
	if err != nil {
		return err
	}
	done := t.take(ctx, l)
	if done == nil {
		return ErrBusy
	}
	defer done()
	return serve(body)
}

// join returns nil if the address has too many calls under way.
func (t *Turns) join(network netip.Prefix) (l *line, leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines == nil {
		t.lines, t.serving, t.budget = map[netip.Prefix]*line{}, make(chan struct{}, 1), rate.NewLimiter(rate.Limit(Share), int(MostCost))
	}
	if l = t.lines[network]; l == nil {
		l = &line{front: make(chan struct{}, 1)}
		t.lines[network] = l
	}
	if l.calls == MaxQueued {
		return nil, nil
	}
	l.calls++
	return l, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if l.calls--; l.calls == 0 {
			delete(t.lines, network)
		}
	}
}

// take waits for a turn. It returns nil if none came, and otherwise the function that ends it.
func (t *Turns) take(ctx context.Context, l *line) (done func()) {
	ctx, cancel := context.WithTimeout(ctx, longestQueue)
	defer cancel()
	if !enter(ctx, l.front) {
		return nil
	}
	defer func() { <-l.front }()
	if !enter(ctx, t.serving) {
		return nil
	}
	began := time.Now()
	return func() {
		cost := min(max(time.Since(began), LeastCost), MostCost)
		time.AfterFunc(t.budget.ReserveN(time.Now(), int(cost)).Delay(), func() { <-t.serving })
	}
}

func enter(ctx context.Context, room chan<- struct{}) bool {
	select {
	case room <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
