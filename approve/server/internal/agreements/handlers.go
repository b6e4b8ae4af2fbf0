// Package agreements has the routes on which files, teams, commands and commits are asked for.
package agreements

import (
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/approve/server/internal/answer"
)

// Handlers answers for one verifier.
type Handlers struct {
	*verifier.Verifier
}

// open is for a request that was prepared outside the lock.
func (h *Handlers) open(a requests.Ask) (api.Request, error) {
	return answer.Request(ledger.Write(h.Ledger, func(u *ledger.Update) (requests.Status, error) { return h.Requests.Open(u, a) }))
}
