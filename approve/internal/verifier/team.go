package verifier

import (
	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
)

type teamState struct{}

func (v *Verifier) startTeams() error { return nil }

// mayRevoke says whether the caller may take these grants back.
func (v *Verifier) mayRevoke(caller Caller, _ []*fold.Grant) error {
	if caller.Role == Seat {
		return approve.NotListed.Refuse("Ask the owner.", "this seat may not revoke")
	}
	return nil
}
