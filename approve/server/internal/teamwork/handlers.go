// Package teamwork has the routes for teams' decisions and memory.
package teamwork

import (
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/grants/memory"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
	// notes holds the words of memory entries that have been read. It changes only in a ledger.Update.
	notes memory.Notes
}

// New returns the handlers.
func New(ver *verifier.Verifier) *Handlers { return &Handlers{ver, memory.Notes{}} }
