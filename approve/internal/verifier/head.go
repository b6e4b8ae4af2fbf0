package verifier

import (
	"context"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// HeadHeader returns the value of api.HeadHeader.
func (v *Verifier) HeadHeader() string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.headHeader
}

// noteHead follows each move of the state's head.
func (v *Verifier) noteHead(signed approve.SignedHead) {
	v.signedHead, v.headHeader = signed, api.FormatHead(v.state.Authority().Ledger(), v.state.Head())
}

// Sync gives a client the proofs that lead from what it knows to the present.
func (v *Verifier) Sync(_ context.Context, _ Caller, in api.HeadQuery) (api.Sync, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	proof, err := v.consistency(in.Size)
	authority := v.state.Authority()
	sync := api.Sync{Head: v.signedHead, Proof: proof, LastStep: authority.Last()}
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
func (v *Verifier) Head(_ context.Context, _ Caller, in api.HeadQuery) (Witnessed, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	proof, err := v.consistency(in.Size)
	return Witnessed{v.state.Authority().Ledger(), v.state.Head(), proof}, err
}

func (v *Verifier) consistency(size int64) ([]approve.Digest, error) {
	if size <= 0 || size > v.state.Head().Size {
		return nil, nil
	}
	return v.state.Consistency(size)
}

// Health says whether the verifier can give a yes.
func (v *Verifier) Health() api.Health {
	v.mu.RLock()
	defer v.mu.RUnlock()
	health := api.Health{Status: "ok", Instance: v.instance, Ledger: v.state.Authority().Ledger(), Origin: v.config.Origin}
	if _, restored := v.state.Restored(); v.usable() != nil || restored {
		health.Status = "refusing"
	} else if v.state.Head().Size == 0 {
		health.Status = "unpaired"
	}
	return health
}

// Counts returns the size of the ledger and the number of open requests.
func (v *Verifier) Counts() (entries int64, open int) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.state.Head().Size, len(v.requests)
}
