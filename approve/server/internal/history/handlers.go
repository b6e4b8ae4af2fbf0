// Package history has the routes that read, export and prune what has happened.
package history

import (
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}
