// Package callers says who made a call: tokens, sign-ins and request links. A token's
// worth is looked up at each use, so it ends the moment the thing behind it does.
// No credential can approve for a person.
package callers

import (
	"crypto/subtle"
	"slices"

	"example.com/assent/approve"
)

// A Role is what a credential makes of its holder.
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

	link string
}

// WithLink is whoever shows the secret of a request's link.
func WithLink(secret string) Caller { return Caller{Role: Link, link: secret} }

// HoldsLink reports whether the caller showed this secret.
func (c Caller) HoldsLink(secret string) bool {
	return c.Role == Link && subtle.ConstantTimeCompare([]byte(c.link), []byte(secret)) == 1
}

// Asker is how statements name the caller.
func (c Caller) Asker() approve.Asker {
	return approve.Asker{Machine: c.Machine, Person: c.Person, Team: c.Team, Seat: c.Seat, Run: c.Run, Pipeline: c.Pipeline}
}

// MayKnowOf reports whether the caller may know of statements about these subjects.
func (c Caller) MayKnowOf(subjects ...approve.Subject) bool {
	return c.Role == Session || !slices.ContainsFunc(subjects, func(s approve.Subject) bool { return s.Machine != "" && s.Machine != c.Machine })
}
