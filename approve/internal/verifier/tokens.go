package verifier

import (
	"crypto/sha256"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// The scopes of a token.
const (
	scopeSession  = "session"
	scopeMachine  = "machine"
	scopeSeat     = "seat"
	scopePipeline = "pipeline"
)

type claims struct {
	jwt.RegisteredClaims
	Scope string `json:"scope"`
}

// issue makes a token. What it is worth is looked up at each use, by its subject
// and id, so a token ends the moment the thing behind it does.
func (k signingKey) issue(scope, subject, id string, expires time.Time) (string, error) {
	c := claims{RegisteredClaims: jwt.RegisteredClaims{Subject: subject, ID: id}, Scope: scope}
	if !expires.IsZero() {
		c.ExpiresAt = jwt.NewNumericDate(expires)
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(k.token)
}

// maxKnownTokens bounds the tokens whose signature is not checked again.
const maxKnownTokens = 4096

// knownTokens belongs to one signing key, and so ends with it. Tokens are kept
// by digest, so that the time of a look-up tells nothing of them.
type knownTokens struct {
	mu     sync.Mutex
	claims map[[sha256.Size]byte]claims
}

// read checks a token's signature, unless it has done so before and the token never runs out.
func (k signingKey) read(token string, now func() time.Time) (claims, error) {
	digest := sha256.Sum256([]byte(token))
	k.known.mu.Lock()
	c, known := k.known.claims[digest]
	k.known.mu.Unlock()
	if known {
		return c, nil
	}
	return k.parse(token, digest, now)
}

func (k signingKey) parse(token string, digest [sha256.Size]byte, now func() time.Time) (c claims, err error) {
	_, err = jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return k.token, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithTimeFunc(now))
	if err != nil || c.ExpiresAt != nil {
		return c, err
	}
	k.known.mu.Lock()
	defer k.known.mu.Unlock()
	if k.known.claims == nil || len(k.known.claims) >= maxKnownTokens {
		k.known.claims = map[[sha256.Size]byte]claims{}
	}
	k.known.claims[digest] = c
	return c, nil
}
