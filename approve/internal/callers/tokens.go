package callers

import (
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
)

// scopes names each role in a token.
var scopes = map[Role]string{Session: "session", Machine: "machine", Seat: "seat", Pipeline: "pipeline"}

type claims struct {
	jwt.RegisteredClaims
	Scope string `json:"scope"`
	// Era is set for a session, which ends when the clock goes back.
	Era int64 `json:"era,omitempty"`
}

// maxKnownTokens bounds the tokens whose signature is not checked again.
const maxKnownTokens = 4096

// SeatOf returns the seat of a machine's run, or refuses if the run may not go on.
type SeatOf func(v *ledger.View, machine, run string) (Caller, error)

// Tokens makes and reads tokens.
type Tokens struct {
	ledger *ledger.Ledger
	seatOf SeatOf

	mu sync.Mutex
	// known is by digest, so that the time of a look-up tells nothing of a token.
	known map[[sha256.Size]byte]claims
}

// NewTokens returns the tokens of a ledger's verifier.
func NewTokens(l *ledger.Ledger, seatOf SeatOf) *Tokens {
	t := &Tokens{ledger: l, seatOf: seatOf, known: map[[sha256.Size]byte]claims{}}
	l.Listen(ledger.Listener{Appended: func(_ *ledger.Update, e *fold.Entry) {
		// No one reads a token during an update.
		if e.Kind == approve.KindVerifierReplace {
			clear(t.known)
		}
	}})
	return t
}

// Issue makes a token for a person or machine, and the id of what it rests on. The zero time means that it never runs out.
func (t *Tokens) Issue(role Role, subject, id string, expires time.Time) (string, error) {
	return t.issue(role, subject, id, expires, 0)
}

func (t *Tokens) issue(role Role, subject, id string, expires time.Time, era int64) (string, error) {
	c := claims{RegisteredClaims: jwt.RegisteredClaims{Subject: subject, ID: id}, Scope: scopes[role], Era: era}
	if !expires.IsZero() {
		c.ExpiresAt = jwt.NewNumericDate(expires)
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(t.ledger.TokenKey())
}

// Identify says whose token it is.
func (t *Tokens) Identify(token string) (Caller, error) {
	return ledger.Read(t.ledger, func(v *ledger.View) (Caller, error) {
		caller, err := t.holder(v, token)
		_, restored := v.Restored()
		caller.Void = restored && caller.Role != Session
		return caller, err
	})
}

func (t *Tokens) holder(v *ledger.View, token string) (Caller, error) {
	if err := v.Fault(); err != nil {
		return Caller{}, err
	}
	switch c, err := t.read(token); {
	case errors.Is(err, jwt.ErrTokenExpired), err == nil && c.Scope == scopes[Session] && c.Era != v.Eras().Name():
		return Caller{}, problem.Unauthorised(approve.Expired, "Sign in again, or ask for a new token.", "the token has run out")
	case err != nil:
	case c.Scope == scopes[Session]:
		return sessionOf(v, c.ID)
	case c.Scope == scopes[Machine]:
		return machineOf(v, c.Subject, c.ID)
	case c.Scope == scopes[Seat]:
		return t.seatOf(v, c.Subject, c.ID)
	case c.Scope == scopes[Pipeline]:
		return pipelineOf(v, c.Subject, c.ID)
	}
	return Caller{}, ErrBadToken
}

// ErrBadToken refuses a credential that this verifier did not make.
var ErrBadToken = problem.Unauthorised(approve.Unverifiable, "Run `assent connect` and have an owner sign; on the page, sign in again.",
	"the token is not this verifier's, or the verifier's key was replaced")

// read checks a token's signature, unless it has done so before and the token never runs out.
func (t *Tokens) read(token string) (claims, error) {
	digest := sha256.Sum256([]byte(token))
	t.mu.Lock()
	c, known := t.known[digest]
	t.mu.Unlock()
	if known {
		return c, nil
	}
	var parsed claims
	_, err := jwt.ParseWithClaims(token, &parsed, func(*jwt.Token) (any, error) { return t.ledger.TokenKey(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithTimeFunc(t.ledger.Now))
	if err != nil || parsed.ExpiresAt != nil {
		return parsed, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.known) >= maxKnownTokens {
		clear(t.known)
	}
	t.known[digest] = parsed
	return parsed, nil
}

func sessionOf(v *ledger.View, passkey string) (Caller, error) {
	key, live := v.Authority().Key(passkey)
	if !live {
		return Caller{}, problem.Unauthorised(approve.Revoked, "Sign in with another passkey.", "the passkey that signed in was removed")
	}
	return Caller{Role: Session, Person: key.Person, Token: passkey}, nil
}

func machineOf(v *ledger.View, id, token string) (Caller, error) {
	machine, admitted := v.Authority().Machine(id)
	switch {
	case v.Head().Size == 0:
		return Caller{}, problem.Unauthorised(approve.Unsigned, "Run `assent pair`.", "no owner has paired with this verifier")
	case !admitted || machine.Token != token:
		return Caller{}, problem.Unauthorised(approve.Revoked, "Run `assent connect` and have an owner sign.", "this machine was revoked, or has not been admitted")
	}
	return Caller{Role: Machine, Machine: machine.ID, Person: machine.Person, Token: token}, nil
}

func pipelineOf(v *ledger.View, machineID, token string) (Caller, error) {
	grant, err := PipelineGrant(v, machineID, token)
	if err != nil {
		return Caller{}, err
	}
	machine, _ := v.Authority().Machine(machineID)
	return Caller{Role: Pipeline, Machine: machine.ID, Person: machine.Person, Pipeline: grant.Name, Token: token}, nil
}

// PipelineGrant returns what a pipeline's token rests on, if that is in force.
func PipelineGrant(v *ledger.View, machine, token string) (*fold.Pipeline, error) {
	g, err := v.InForce(approve.Subject{Type: fold.SubjectPipeline, Machine: machine, Name: token}, v.Now())
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return nil, problem.Unauthorised(refusal.Reason, "Have an owner sign a new one: assent pipeline-token", "the pipeline's token does not hold: "+refusal.Message)
	} else if err != nil {
		return nil, err
	}
	return g.Value.(*fold.Pipeline), nil
}
