package carrier

import (
	"context"
	"net/http"
	"os"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/workers"
)

// A verifier is frozen if an answer is late, and it then gives no sign of life either.
const (
	lateAfter = 3 * time.Second
	lifeLimit = 5 * time.Second
)

// unlessFrozen returns a context that ends, with the refusal as its cause, once the verifier is
// found frozen. A long poll and a start are slow too, so the time alone says nothing.
func (c *Carrier) unlessFrozen(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	watch := time.AfterFunc(lateAfter, func() {
		for ; ctx.Err() == nil; workers.Wait(ctx, lateAfter, nil, nil) {
			if c.isFrozen(ctx) {
				cancel(c.frozen())
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel(nil)
	}
}

// isFrozen takes any reply for a sign of life, since an earlier version has no such route.
func (c *Carrier) isFrozen(ctx context.Context) bool {
	limited, cancel := context.WithTimeout(ctx, lifeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, c.base+"/livez", nil)
	if err != nil {
		return false
	}
	response, err := c.transport.RoundTrip(request)
	if err == nil {
		response.Body.Close()
	}
	return err != nil && limited.Err() != nil && ctx.Err() == nil
}

func (c *Carrier) frozen() error {
	if socket, local := strings.CutPrefix(c.Address, "unix:"); local {
		return frozenError{approve.Unreachable.Refuse("Replace it with `assent service restart`.", "the verifier at %s is frozen: it runs, but does not answer", socket)}
	}
	return frozenError{approve.Unreachable.Refuse("Check the network. If that works, restart the verifier.", "the verifier at %s is frozen or cut off: it does not answer", c.Address)}
}

// A frozenError is also [os.ErrDeadlineExceeded], which tells it from a verifier that is not running.
type frozenError struct{ refusal *approve.Refusal }

func (e frozenError) Error() string { return e.refusal.Error() }

func (e frozenError) Unwrap() []error { return []error{e.refusal, os.ErrDeadlineExceeded} }
