package verifier

import (
	"errors"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// sweepSoon asks for the open requests to be judged again.
func (v *Verifier) sweepSoon() {
	select {
	case v.sweep <- struct{}{}:
	default:
	}
}

// keepSweeping closes requests that can no longer land, so that no one waits for
// them or reads them in vain. Signing checks for itself; this is only courtesy.
func (v *Verifier) keepSweeping() {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-v.ctx.Done():
			return
		case <-ticker.C:
			v.closeLapsed(func(r *request) bool { return v.now().After(r.Deadline) })
		case <-v.sweep:
			v.closeLapsed(func(*request) bool { return true })
		}
	}
}

// closeLapsed takes the lock for one request at a time, so that checks go on.
func (v *Verifier) closeLapsed(suspect func(*request) bool) {
	v.mu.RLock()
	var ids []string
	for id, r := range v.requests {
		if v.fault == nil && suspect(r) {
			ids = append(ids, id)
		}
	}
	v.mu.RUnlock()
	for _, id := range ids {
		v.mu.Lock()
		if r := v.requests[id]; r != nil {
			v.settle(r)
		}
		v.mu.Unlock()
	}
}

// settle closes a request if it can no longer land, and returns it as it then is.
func (v *Verifier) settle(r *request) *request {
	if r.State != api.Pending {
		return r
	}
	state, why := v.lapse(r)
	if why == nil {
		return r
	}
	closed, err := v.closeRequest(r, state, why)
	if err != nil {
		v.config.Log.Warn("a lapsed request was not recorded", "error", err)
	}
	return closed
}

func (v *Verifier) lapse(r *request) (state string, why *approve.Refusal) {
	if v.now().After(r.Deadline) {
		return api.Expired, approve.Expired.Refuse("Ask again; --timeout gives the owner longer.",
			"the request expired after %s without a signature", r.Deadline.Sub(r.Opened).Round(time.Second))
	}
	if len(r.Options) == 0 {
		return "", nil
	}
	_, _, err := v.weigh(r, r.Options[r.Default])
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return api.Stale, approve.Stale.Refuse(refusal.Next, "%s", refusal.Message)
	}
	return "", nil
}
