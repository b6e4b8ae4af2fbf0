package verifier

import "example.com/assent/approve/internal/store"

// Deliver hands a notification to the outside world.
type Deliver func()

type outboxState struct{}

func (v *Verifier) startOutbox() error { return nil }

func (v *Verifier) announce(store.Tx, notice) error { return nil }
