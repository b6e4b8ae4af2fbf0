// Package gate has the routes that say yes or take one back, and those of running seats.
package gate

import (
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}
