package signing

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/ledger"
)

// A Challenge is what a person signs to sign in.
type Challenge struct {
	Nonce approve.Bytes `json:"nonce"`
}

// Challenge starts a sign-in.
func (h *Handlers) Challenge(v *ledger.View, _ callers.Caller, _ struct{}) (Challenge, error) {
	return Challenge{h.SignIns.Challenge(v)}, nil
}

// SignIn is a signed challenge.
type SignIn struct {
	Nonce approve.Bytes `json:"nonce"`
	Proof approve.Proof `json:"proof"`
}

// A SessionToken lets the page read and decline. It cannot approve.
type SessionToken struct {
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

// SignIn ends a sign-in.
func (h *Handlers) SignIn(v *ledger.View, _ callers.Caller, in SignIn) (SessionToken, error) {
	token, expires, err := h.SignIns.ByPasskey(v, in.Nonce, in.Proof)
	return SessionToken{token, expires}, err
}
