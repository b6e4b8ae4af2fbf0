package api

import (
	"time"

	"example.com/assent/approve"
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

// Asking is common to everything that opens a request.
type Asking struct {
	// Reason is the asker's claim. The owner sees it apart from the facts.
	Reason string `json:"reason,omitempty"`
	// Seconds is how long the request stays open. Zero means an hour.
	Seconds int64 `json:"seconds,omitempty"`
}

// A Request is a question to the owner, as its asker sees it. When no question
// was needed it has no ID, and is signed at once.
type Request struct {
	ID    string `json:"id,omitempty"`
	State string `json:"state"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// URL lets its holder read this request until the deadline. It cannot approve.
	URL      string    `json:"url,omitempty"`
	Deadline time.Time `json:"deadline,omitzero"`
	// Shown is what the owner will read. It is only given when the request opens.
	Shown *Shown `json:"shown,omitempty"`
	// Joined is set when the same question was already open.
	Joined bool `json:"joined,omitempty"`
	// Progress rises whenever anything about the request changes.
	Progress int      `json:"progress"`
	SignedBy []string `json:"signed_by,omitempty"`
	// Need is the number of people who must sign, those in SignedBy included.
	Need int `json:"need,omitempty"`
	// Fingerprint is set in a pairing, once the new passkey exists.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Statement is the one that landed.
	Statement approve.ID `json:"statement,omitzero"`
	// Refusal says why a closed request is not signed.
	Refusal *approve.Refusal `json:"refusal,omitempty"`
}

// Pair asks for a link with which to make a passkey.
type Pair struct {
	Asking
	// Machine names this machine, in the first pairing.
	Machine string `json:"machine,omitempty"`
	// Person is whose passkey it will be, by name. The default is the machine's
	// person; in the first pairing the page asks.
	Person string `json:"person,omitempty"`
	// Role, if set, invites Person as a new owner or approver.
	Role string `json:"role,omitempty"`
}

// Connect asks an owner to admit a machine.
type Connect struct {
	Asking
	Name string `json:"name"`
	// Person is the owner whose machine it is, by name. It may be left out when there is only one.
	Person string `json:"person,omitempty"`
	// Machine is the id of an admitted machine that needs a new token.
	Machine string `json:"machine,omitempty"`
}

// An Admission is a request, and for a new machine the token that is worth
// nothing until that request is signed.
type Admission struct {
	Request Request `json:"request"`
	Token   string  `json:"token,omitempty"`
	// Ledger is zero in the first pairing.
	Ledger approve.ID `json:"ledger,omitzero"`
}
