package server

import (
	"context"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/workers"
)

// Strangers are served one at a time, and in all for a twentieth of the time.
const (
	strangersShare = time.Second / 20
	// A call counts as at least leastCost. Beyond mostCost it was waiting, not working.
	leastCost = 500 * time.Microsecond
	mostCost  = 200 * time.Millisecond
	// longestQueue is how long a stranger waits for a turn.
	longestQueue = 3 * time.Second
	// maxQueued bounds one address's calls, and so the bodies that are held for it.
	maxQueued = 32
)

// turns lets addresses take turns, so that one which floods delays another by a single call.
type turns struct {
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

// join returns nil if the address has too many calls under way.
func (t *turns) join(network netip.Prefix) (l *line, leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines == nil {
		t.lines, t.serving, t.budget = map[netip.Prefix]*line{}, make(chan struct{}, 1), rate.NewLimiter(rate.Limit(strangersShare), int(mostCost))
	}
	if l = t.lines[network]; l == nil {
		l = &line{front: make(chan struct{}, 1)}
		t.lines[network] = l
	}
	if l.calls == maxQueued {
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
func (t *turns) take(ctx context.Context, l *line) (done func()) {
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
		cost := min(max(time.Since(began), leastCost), mostCost)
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

// isStranger reports whether a caller has shown nothing that holds. The relay has its own limits.
func (s *Server) isStranger(c echo.Context, caller callers.Caller) bool {
	switch {
	case isRelayed(c):
		return false
	case caller.Role == link:
		var holds bool
		s.verifier.Ledger.View(func(v *ledger.View) { holds = s.verifier.Requests.LeadsTo(v, caller, c.Param("id")) })
		return !holds
	case caller.Role == anyone:
		// On a route for everyone, a token still spares its holder the queue.
		shown, err := s.authenticate(c.Request().Header.Get("Authorization"))
		return err != nil || shown.Role&(anyone|link) != 0
	}
	return false
}

// inTurn serves a stranger. The body is read first, so that a slow sender holds up no one.
func (s *Server) inTurn(c echo.Context, r route, serve func(body []byte) error) error {
	ctx := c.Request().Context()
	l, leave := s.limits.turns.join(networkOf(c.RealIP()))
	if l == nil {
		// An answer at once would only bring the next call sooner.
		workers.Wait(ctx, time.Second, nil, nil)
		return errBusy(c)
	}
	defer leave()
	body, err := readBody(c, r)
	if err != nil {
		return err
	}
	done := s.limits.turns.take(ctx, l)
	if done == nil {
		return errBusy(c)
	}
	defer done()
	return serve(body)
}

func errBusy(c echo.Context) error {
	c.Response().Header().Set("Retry-After", "1")
	return &api.Error{Status: http.StatusTooManyRequests, Reason: approve.Unreachable, Message: "the verifier is busy with callers who have not signed in", Next: "Try again in a moment."}
}
