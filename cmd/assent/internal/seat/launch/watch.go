package launch

import (
	"context"
	"errors"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/grants"
)

// MaxPatience is the longest that a seat goes on without word from the verifier.
const MaxPatience = 30 * time.Second

const retryPause = 100 * time.Millisecond

// A Watcher is the verifier's client.
type Watcher interface {
	WatchRun(ctx context.Context, id string, seconds int) (api.WatchedRun, error)
}

// Watch returns when the run must end, with the reason, or with nil when ctx ends.
func Watch(ctx context.Context, verifier Watcher, id string, patience time.Duration) error {
	// A third at a time, so that a verifier that hangs is noticed as soon as one that is gone.
	hold := int(patience / 3 / time.Second)
	seconds := 0
	for lost := time.Now().Add(patience); ; {
		asked := time.Now()
		bounded, cancel := context.WithDeadline(ctx, lost)
		_, err := verifier.WatchRun(bounded, id, seconds)
		cancel()
		refusal, refused := errors.AsType[*approve.Refusal](err)
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // the run has ended, so the answer no longer matters
		case err == nil:
			lost, seconds = time.Now().Add(patience), hold
		case refused && refusal.Reason != approve.Unreachable:
			return refusal
		case !time.Now().Before(lost):
			return approve.Unreachable.Refuse("Start the verifier (`assent service start`), then the seat.", "the verifier has not answered for %s", grants.DurationInWords(patience))
		default:
			seconds = 0
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryPause - time.Since(asked)):
		}
	}
}
