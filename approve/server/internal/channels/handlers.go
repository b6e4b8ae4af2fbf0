// Package channels has the routes for where notifications go.
package channels

import (
	"golang.org/x/time/rate"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
	// check says what keeps a destination from being used. It is nil if nothing can be sent.
	check func(api.Destination) error
	tests *rate.Limiter
}

// New returns the handlers. check may be nil.
func New(ver *verifier.Verifier, check func(api.Destination) error) *Handlers {
	return &Handlers{ver, check, rate.NewLimiter(rate.Every(testEvery), testBurst)}
}
