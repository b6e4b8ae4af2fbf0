package callers

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/store"
	"example.com/assent/webauthn"
)

const (
	// signInLabel differs from a statement's label, so a sign-in can never be a yes.
	signInLabel = "assent-sign-in-v1\n"

	challengeLifetime = 30 * time.Minute
	sessionLifetime   = 7 * 24 * time.Hour

	// A nonce is its deadline, random bytes and a MAC over both.
	nonceBody = 8 + seal.Size
)

// SignIns remembers only the challenges that have been answered. Open ones cost
// nothing, so no flood of them can keep an owner from signing in.
type SignIns struct {
	tokens *Tokens
	uses   store.KeyUses
	// key is new at each start, since a restart forgets which nonces were used.
	key seal.Key
	// relayKey is set while a page on a static host may choose its own nonces.
	relayKey approve.Bytes

	mu   sync.Mutex
	used map[string]time.Time
}

// NewSignIns returns the sign-ins that lead to these tokens.
func NewSignIns(tokens *Tokens, uses store.KeyUses) *SignIns {
	return &SignIns{tokens: tokens, uses: uses, key: seal.Key(seal.Random()), used: map[string]time.Time{}}
}

// Challenge returns a nonce for a person to sign.
func (s *SignIns) Challenge(v *ledger.View) approve.Bytes {
	body := append(binary.BigEndian.AppendUint64(nil, uint64(v.Now().Add(challengeLifetime).Unix())), seal.Random()...)
	return append(body, s.key.MAC(signInPurpose(v), body)...)
}

// signInPurpose keeps a nonce that was used and forgotten from coming back with the clock.
func signInPurpose(v *ledger.View) string { return fmt.Sprint("sign-in-", v.Eras().Name()) }

// AcceptOwnNonces lets a page choose its nonce, with the relay key in place of the MAC. Asking for one would
// take a message that strangers can use up. Such a sign-in travels sealed, so no one can repeat it after a restart.
func (s *SignIns) AcceptOwnNonces(relayKey approve.Bytes) { s.relayKey = relayKey }

// ChallengeOf returns what is signed to answer a nonce.
func ChallengeOf(nonce approve.Bytes) approve.Digest {
	return sha256.Sum256(append([]byte(signInLabel), nonce...))
}

// ByPasskey returns a token with which the page can read and decline, and when it runs out.
func (s *SignIns) ByPasskey(v *ledger.View, nonce approve.Bytes, proof approve.Proof) (token string, expires time.Time, err error) {
	if err := v.Fault(); err != nil {
		return "", expires, err
	}
	key, known := v.Authority().Key(proof.CredentialID.String())
	if !known {
		return "", expires, whyUnknown(v, ChallengeOf(nonce), proof)
	}
	if err := key.Verify(ChallengeOf(nonce), proof); err != nil {
		return "", expires, err
	}
	if err := s.useNonce(v, nonce); err != nil {
		return "", expires, err
	}
	s.NoteUse(proof)
	expires = v.Now().Add(sessionLifetime)
	token, err = s.tokens.issue(Session, key.Person, key.ID.String(), expires, v.Eras().Name())
	return token, expires, err
}

// whyUnknown tells only its holder that a passkey is on its way in.
func whyUnknown(v *ledger.View, challenge approve.Digest, proof approve.Proof) error {
	for _, recovery := range v.Recoveries() {
		if bytes.Equal(recovery.Key.ID, proof.CredentialID) && recovery.Key.Verify(challenge, proof) == nil {
			return approve.Denied.Refuse("Keep this passkey, and sign in then.",
				"your recovery is pending: this passkey takes over at %s, unless the recovery is cancelled", recovery.Due.UTC().Format("2006-01-02 15:04 UTC"))
		}
	}
	return approve.Unverifiable.Refuse("If its pairing still waits for approval, sign in after that. Otherwise choose another passkey, or pair this device with `assent pair`.",
		"the passkey is unknown to this signed record, or was removed from it")
}

// ByPaper says whose paper key signed a challenge. It gives no token.
func (s *SignIns) ByPaper(v *ledger.View, nonce approve.Bytes, proof approve.Proof) (approve.Person, error) {
	person, holds := v.Authority().PaperHolder(ChallengeOf(nonce), proof, v.Stamp())
	if !holds {
		return person, approve.Unverifiable.Refuse("Check it for a typing error.", "this is no paper key of this signed record, or it has lapsed")
	}
	return person, s.useNonce(v, nonce)
}

// useNonce accepts a nonce of this verifier's once, before its deadline.
func (s *SignIns) useNonce(v *ledger.View, nonce approve.Bytes) error {
	now := v.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.used, func(_ string, until time.Time) bool { return now.After(until) })
	if _, used := s.used[string(nonce)]; !used && len(nonce) > nonceBody {
		deadline := time.Unix(int64(binary.BigEndian.Uint64(nonce)), 0)
		chosenByPage := bytes.Equal(nonce[nonceBody:], s.relayKey) && deadline.Before(now.Add(challengeLifetime))
		if !now.After(deadline) && (chosenByPage || s.key.Made(nonce[nonceBody:], signInPurpose(v), nonce[:nonceBody])) {
			s.used[string(nonce)] = deadline
			return nil
		}
	}
	return approve.Expired.Refuse("Try again.", "the sign-in took too long, or was used before")
}

// NoteUse remembers when a passkey last signed, for people to read.
func (s *SignIns) NoteUse(proof approve.Proof) {
	if proof.Type != approve.ProofPasskey {
		return
	}
	use := store.KeyUse{Time: s.tokens.ledger.Now(), Synced: webauthn.Assertion{AuthenticatorData: proof.AuthenticatorData}.Synced()}
	if err := s.uses.WriteLight(func(tx store.KeyUsesTx) error { return tx.NoteUse(proof.CredentialID.String(), use) }); err != nil {
		s.tokens.ledger.Log().Warn("a passkey's use was not noted", "error", err)
	}
}

// Uses returns the last use of each passkey, by id.
func (s *SignIns) Uses() (map[string]store.KeyUse, error) { return s.uses.KeyUses() }
