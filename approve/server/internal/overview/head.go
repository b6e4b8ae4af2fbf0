package overview

import (
	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
)

// Sync gives a client the proofs that lead from what it knows to the present.
func (h *Handlers) Sync(v *ledger.View, _ callers.Caller, in api.HeadQuery) (api.Sync, error) {
	proof, err := consistency(v, in.Size)
	authority := v.Authority()
	sync := api.Sync{Head: v.SignedHead(), Proof: proof, LastStep: authority.Last()}
	if 0 <= in.Steps && in.Steps < authority.Len() {
		sync.Steps = authority.Trust().Authority[in.Steps:]
	}
	return sync, err
}

// A Witnessed head lets the page see whether the ledger went back or forked.
type Witnessed struct {
	Ledger approve.ID       `json:"ledger,omitzero"`
	Head   approve.Head     `json:"head"`
	Proof  []approve.Digest `json:"proof,omitempty"`
}

// Head returns the head, with the proof that it continues the caller's size.
func (h *Handlers) Head(v *ledger.View, _ callers.Caller, in api.HeadQuery) (Witnessed, error) {
	proof, err := consistency(v, in.Size)
	return Witnessed{v.Authority().Ledger(), v.Head(), proof}, err
}

func consistency(v *ledger.View, size int64) ([]approve.Digest, error) {
	if size <= 0 || size > v.Head().Size {
		return nil, nil
	}
	return v.Consistency(size)
}
