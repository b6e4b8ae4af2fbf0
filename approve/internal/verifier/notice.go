package verifier

import (
	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// The events that the owner may be told of.
const (
	eventRequest      = "request"
	eventLanded       = "landed"
	eventUnverifiable = "unverifiable"
	eventEnvelope     = "envelope"
	eventSilentSeat   = "silent_seat"
)

// A notice is something that has happened.
type notice struct {
	Event string
	// Text is one sentence, for the events that have no request or entry. It
	// leaves the verifier, so it holds no file content and no command line.
	Text    string
	Request *request
	// Entry is about to land; the state does not hold it yet.
	Entry *fold.Entry
	Head  approve.Head
}

// warn announces something that comes with no write of its own. It needs at
// least the read lock.
func (v *Verifier) warn(n notice) {
	n.Head = v.state.Head()
	if err := v.store.WriteLight(func(tx store.Tx) error { return v.announce(tx, n) }); err != nil {
		v.config.Log.Error("the owner could not be told", "text", n.Text, "error", err)
	}
}
