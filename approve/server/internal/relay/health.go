package relay

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/server/internal/relay/ntfy"
)

// postMemory is how long a failed post is reported, if no other follows it.
const postMemory = time.Hour

// health keeps the last word on listening and on posting.
type health struct {
	log *slog.Logger

	mu         sync.Mutex
	connected  bool
	deaf, mute error
	postedAt   time.Time
}

func (h *health) listening(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil && h.deaf == nil {
		h.log.Warn("the relay cannot be reached", "cause", err)
	}
	h.connected, h.deaf = err == nil, err
}

func (h *health) posted(now time.Time, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		h.log.Warn("the relay did not take an answer", "cause", err)
	}
	h.mute, h.postedAt = err, now
}

// State says whether the page can reach the verifier, and if not, what to do.
func (r *Relay) State() api.RelayStatus {
	now, h := r.config.Now(), &r.health
	allowed, used, inReserve := r.ration.state(now)
	h.mu.Lock()
	defer h.mu.Unlock()
	state := api.RelayStatus{URL: r.config.URL, Connected: h.connected, Allowed: allowed, Used: used}
	mute := h.mute != nil && now.Sub(h.postedAt) < postMemory
	refusal, refused := errors.AsType[*ntfy.Refusal](h.mute)
	const renewal = "The allowance is new at midnight UTC; a relay of your own can allow more."
	switch {
	case h.deaf != nil:
		state.Problem = fmt.Sprintf("The relay %s cannot be reached: %v. Nothing from a phone arrives, not even a revocation.", state.URL, h.deaf)
		state.Next = "Checks go on under what is in force. To take something back meanwhile, run `assent revoke` or `assent stop` here."
	case mute && refused && refusal.TooFast():
		state.Problem, state.Next = "The relay gets too many requests from this network, so the page may get no answer.", "Wait a minute, then try again."
	case used >= allowed || mute && refused && refusal.Status == http.StatusTooManyRequests:
		state.Problem = "The relay's allowance for this network is used up, so the page gets no answers. Revocations still arrive."
		state.Next = renewal
	case mute:
		state.Problem, state.Next = fmt.Sprintf("The relay did not take the last answer to the page: %v.", h.mute), "Try again. If the relay is your own, check its settings."
	case inReserve:
		state.Problem = fmt.Sprintf("Only %d of the relay's %d messages are left today, and they are kept for owners who are signed in.", allowed-used, allowed)
		state.Next = "Sign in on the page before you scan a code. " + renewal
	}
	return state
}
