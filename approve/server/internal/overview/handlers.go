// Package overview has the routes that say what waits, what is in force, and where the ledger stands.
package overview

import (
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}
