package verifier

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"sync"
	"time"

	"example.com/assent/approve"
)

const (
	// signInLabel differs from a statement's label, so a sign-in can never be a yes.
	signInLabel = "assent-sign-in-v1\n"

	challengeLifetime = 30 * time.Minute
	sessionLifetime   = 7 * 24 * time.Hour

	// A nonce is its deadline, random bytes and a MAC over both.
	nonceBody = 8 + secretSize
)

// signIns remembers the challenges that have been answered. Open ones cost
// nothing, so no flood of them can keep an owner from signing in.
type signIns struct {
	mu   sync.Mutex
	used map[string]time.Time
}

func (s *signIns) firstUse(nonce approve.Bytes, deadline, now time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.used, func(_ string, until time.Time) bool { return now.After(until) })
	if _, used := s.used[string(nonce)]; used {
		return false
	}
	if s.used == nil {
		s.used = map[string]time.Time{}
	}
	s.used[string(nonce)] = deadline
	return true
}

// A Challenge is what a person signs to sign in.
type Challenge struct {
	Nonce approve.Bytes `json:"nonce"`
}

// Challenge starts a sign-in.
func (v *Verifier) Challenge(context.Context, Caller, struct{}) (Challenge, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	body := binary.BigEndian.AppendUint64(nil, uint64(v.now().Add(challengeLifetime).Unix()))
	body = append(body, randomBytes()...)
	return Challenge{append(body, v.nonceMAC(body)...)}, nil
}

// nonceMAC covers the instance, since a restart forgets which nonces were used.
func (v *Verifier) nonceMAC(body []byte) []byte {
	return mac(v.keys.Secret, "sign-in", []byte(v.instance), body)
}

// SignIn is a signed challenge.
type SignIn struct {
	Nonce approve.Bytes `json:"nonce"`
	Proof approve.Proof `json:"proof"`
}

func (in SignIn) challenge() approve.Digest {
	return sha256.Sum256(append([]byte(signInLabel), in.Nonce...))
}

// useNonce accepts a nonce of this verifier's once, before its deadline.
func (v *Verifier) useNonce(nonce approve.Bytes) error {
	if len(nonce) > nonceBody && hmac.Equal(nonce[nonceBody:], v.nonceMAC(nonce[:nonceBody])) {
		now, deadline := v.now(), time.Unix(int64(binary.BigEndian.Uint64(nonce)), 0)
		if !now.After(deadline) && v.signIns.firstUse(nonce, deadline, now) {
			return nil
		}
	}
	return approve.Expired.Refuse("Try again.", "the sign-in took too long, or was used before")
}

// A SessionToken lets the page read and decline. It cannot approve.
type SessionToken struct {
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

// SignIn ends a sign-in.
func (v *Verifier) SignIn(_ context.Context, _ Caller, in SignIn) (SessionToken, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if v.fault != nil {
		return SessionToken{}, v.fault
	}
	key, known := v.state.Authority().Key(in.Proof.CredentialID.String())
	if !known {
		return SessionToken{}, approve.Unverifiable.Refuse(
			"Choose a passkey that is paired, or pair this device with `assent pair`. A pairing that was not finished leaves a useless passkey, which you can delete.", "the passkey is unknown to this ledger, or was removed from it")
	}
	if err := key.Verify(in.challenge(), in.Proof); err != nil {
		return SessionToken{}, err
	}
	if err := v.useNonce(in.Nonce); err != nil {
		return SessionToken{}, err
	}
	v.noteUse(in.Proof)
	session := SessionToken{Expires: v.now().Add(sessionLifetime)}
	var err error
	session.Token, err = v.keys.current.issue(scopeSession, key.Person, key.ID.String(), session.Expires)
	return session, err
}
