// Package people has the routes for people, passkeys, machines and signing rules.
package people

import (
	"example.com/assent/approve/internal/verifier"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}
