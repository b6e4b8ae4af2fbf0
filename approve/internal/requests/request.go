// Package requests holds the questions that wait for an owner: it opens them, gathers
// their signatures, and closes them. They change only under the ledger's lock, so a
// request and the entry that answers it never disagree.
package requests

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
)

// The states of a request.
const (
	Pending   = "pending"
	Signed    = "signed"
	Declined  = "declined"
	Expired   = "expired"
	Withdrawn = "withdrawn"
	Stale     = "stale"
)

// A Request is a question to the owner. It is stored as JSON, and replaced
// rather than altered, so that a failed write leaves it as it was.
type Request struct {
	ID       string        `json:"id"`
	State    string        `json:"state"`
	Kind     string        `json:"kind"`
	Title    string        `json:"title"`
	Asker    approve.Asker `json:"asker"`
	Opened   time.Time     `json:"opened"`
	Deadline time.Time     `json:"deadline"`
	// Era is the one in which it was opened, by whose clock its deadline counts.
	Era      int64            `json:"era,omitempty"`
	Options  []Option         `json:"options"`
	Default  int              `json:"default"`
	Progress int              `json:"progress"`
	Landed   approve.ID       `json:"landed,omitzero"`
	SignedBy []string         `json:"signed_by,omitempty"`
	Refusal  *approve.Refusal `json:"refusal,omitempty"`
	Pairing  *Pairing         `json:"pairing,omitempty"`
	// Question is the same for two requests that ask the same thing.
	Question string `json:"question,omitempty"`
	// Private keeps it from everyone on the page but the person who asked.
	Private bool `json:"private,omitempty"`
	// Warned is set for a report of theft that names what it ends, and for a
	// removal whose asker insists on it although it locks a signing rule.
	Warned bool `json:"warned,omitempty"`
	// DeclinedBy names the person who declined it while signed in.
	DeclinedBy string `json:"declined_by,omitempty"`
	About      About  `json:"about,omitzero"`
	// Bytes is the size of its attachments.
	Bytes int `json:"bytes"`

	// Secret opens the request's link. It is not stored, since whoever reads the database could
	// otherwise take a first pairing. It comes from Seed and the verifier's key.
	Secret string `json:"-"`
	Seed   string `json:"secret"`
	// Keyed is unset in rows from older versions, whose Seed is the secret itself.
	Keyed bool `json:"keyed,omitempty"`

	changed chan struct{} // closed when the request is replaced
}

// An Option is one statement that a request offers, with its proofs so far.
type Option struct {
	Label       string           `json:"label"`
	Picks       []string         `json:"picks,omitempty"`
	Statement   approve.Bytes    `json:"statement"`
	Attachments []approve.Digest `json:"attachments"`
	Proofs      []approve.Proof  `json:"proofs,omitempty"`
}

// A Status is a request as it stands at one moment.
type Status struct {
	*Request
	Now time.Time
	// Late is set once its link has run out.
	Late bool
	// Open lists the passkeys that can sign it now.
	Open []approve.Key
	// Need is the number of people who must sign, those who have included.
	Need int
	// Page is the request's address on the page. Link has its secret too.
	Page, Link string
	// Shown is what the owner will read. It is set only for whoever has just asked.
	Shown *display.Page
	// Joined is set if the same question was already open.
	Joined bool
}

// revised returns a copy to alter, save and then publish.
func (r *Request) revised() *Request {
	next := *r
	next.Options, next.Progress = slices.Clone(r.Options), r.Progress+1
	return &next
}

func (r *Request) readableBy(c callers.Caller) bool {
	switch c.Role {
	case callers.Link:
		return c.HoldsLink(r.Secret)
	case callers.Session:
		// A lost phone may be signed in, and must not get at the recovery that replaces it.
		return r.Kind != approve.KindRecoveryStart && (!r.Private || r.Asker.Person == c.Person)
	case callers.Machine:
		return r.Asker.Machine == c.Machine
	case callers.Seat:
		return r.Asker.Run == c.Run
	}
	return false
}

// fromPage reports whether a person asked it on the page.
func (r *Request) fromPage() bool { return r.Asker.Machine == "" && r.Asker.Person != "" }
