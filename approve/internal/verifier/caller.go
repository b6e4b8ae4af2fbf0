package verifier

import (
	"errors"
	"net/http"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// A Role is what a credential makes of its holder. None can approve for a person.
type Role uint

// The roles. They can be or-ed to say who may use a route.
const (
	// Anyone has shown no credential.
	Anyone Role = 1 << iota
	// Link holds the link of one request.
	Link
	// Session is a person who has signed in on the page.
	Session
	// Machine holds an admitted machine's token.
	Machine
	// Seat holds the token of one run.
	Seat
	// Pipeline holds a token that can only ask for commits.
	Pipeline
)

// A Caller is whoever made a call, as far as their credential shows.
type Caller struct {
	Role Role
	// Local is set for a call over the verifier's own socket.
	Local bool
	// Machine is set for a machine and its seats.
	Machine string
	// Person is who signed in, or the person of the machine.
	Person string
	// Project, Team, Seat and Run are set for a seat.
	Project, Team, Seat, Run string
	// Pipeline is the name of a pipeline's token.
	Pipeline string
	// Token is the id that the token carries: of a passkey, admission, run or grant.
	Token string

	// Void is set for a token from before a restore that no owner has accepted yet.
	Void bool

	secret string
}

// asker is how statements name the caller.
func (c Caller) asker() approve.Asker {
	return approve.Asker{Machine: c.Machine, Person: c.Person, Team: c.Team, Seat: c.Seat, Run: c.Run, Pipeline: c.Pipeline}
}

// Authenticate reads an Authorization header.
func (v *Verifier) Authenticate(authorization string) (Caller, error) {
	scheme, credential, _ := strings.Cut(authorization, " ")
	switch strings.ToLower(scheme) {
	case "":
		return Caller{Role: Anyone}, nil
	case "link":
		return Caller{Role: Link, secret: credential}, nil
	case "bearer":
		v.mu.RLock()
		defer v.mu.RUnlock()
		caller, err := v.tokenCaller(credential)
		_, restored := v.state.Restored()
		caller.Void = restored && caller.Role != Session
		return caller, err
	}
	return Caller{}, errBadToken()
}

func (v *Verifier) tokenCaller(token string) (Caller, error) {
	if v.fault != nil {
		return Caller{}, v.fault
	}
	c, err := v.keys.current.read(token, v.now)
	if errors.Is(err, jwt.ErrTokenExpired) {
		return Caller{}, unauthorised(approve.Expired, "Sign in again, or ask for a new token.", "the token has run out")
	} else if err != nil {
		return Caller{}, errBadToken()
	}
	switch c.Scope {
	case scopeSession:
		key, live := v.state.Authority().Key(c.ID)
		if !live {
			return Caller{}, unauthorised(approve.Revoked, "Sign in with another passkey.", "the passkey that signed in was removed")
		}
		return Caller{Role: Session, Person: key.Person, Token: c.ID}, nil
	case scopeMachine:
		return v.machineCaller(c)
	case scopeSeat:
		return v.seatCaller(c)
	case scopePipeline:
		return v.pipelineCaller(c)
	}
	return Caller{}, errBadToken()
}

func (v *Verifier) machineCaller(c claims) (Caller, error) {
	machine, admitted := v.state.Authority().Machine(c.Subject)
	switch {
	case v.state.Head().Size == 0:
		return Caller{}, unauthorised(approve.Unsigned, "Run `assent pair`.", "no owner has paired with this verifier")
	case !admitted || machine.Token != c.ID:
		return Caller{}, unauthorised(approve.Revoked, "Run `assent connect` and have an owner sign.", "this machine was revoked, or has not been admitted")
	}
	return Caller{Role: Machine, Machine: machine.ID, Person: machine.Person, Token: c.ID}, nil
}

func errBadToken() error {
	return unauthorised(approve.Unverifiable, "Run `assent connect` and have an owner sign; on the page, sign in again.",
		"the token is not this verifier's, or the verifier's key was replaced")
}

func unauthorised(reason approve.Reason, next, message string) error {
	return &api.Error{Status: http.StatusUnauthorized, Reason: reason, Message: message, Next: next}
}
