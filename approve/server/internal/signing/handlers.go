// Package signing has the routes on which a person signs in, and reads and answers a request.
package signing

import (
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}
