// Package api holds the bodies that a client and a verifier exchange. Fields
// may be added in later versions; none is removed or changes its meaning.
package api

import (
	"fmt"
	"net/http"
	"strconv"

	"example.com/assent/approve"
)

// HeadHeader is on every answer to a caller with a token. It holds the ledger's
// id and head, unsigned, so that a client learns cheaply when to ask for proof.
const HeadHeader = "Assent-Head"

// FormatHead returns the value of [HeadHeader].
func FormatHead(ledger approve.ID, head approve.Head) string {
	return ledger.String() + " " + strconv.FormatInt(head.Epoch, 10) + " " + strconv.FormatInt(head.Size, 10) + " " + head.Root.String()
}

// An Error is the body of every answer that is not a success.
type Error struct {
	// Status is the HTTP status.
	Status int `json:"-"`
	// Reason is set when the error is a refusal.
	Reason  approve.Reason `json:"reason,omitempty"`
	Message string         `json:"message"`
	Next    string         `json:"next,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the refusal, if the error is one.
func (e *Error) Unwrap() error {
	if e.Reason == "" {
		return nil
	}
	return &approve.Refusal{Reason: e.Reason, Message: e.Message, Next: e.Next}
}

// Invalid returns the error for input that the caller must correct.
func Invalid(next, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...), Next: next}
}

// HeadQuery says what the caller already knows of the ledger.
type HeadQuery struct {
	Size  int64 `json:"size" query:"size"`
	Steps int   `json:"steps" query:"steps"`
}

// Sync brings a client up to date.
type Sync struct {
	Head approve.SignedHead `json:"head"`
	// Proof shows that Head continues the ledger as it was at the caller's size.
	Proof []approve.Digest `json:"proof,omitempty"`
	// Steps holds the authority steps that the caller lacks.
	Steps []approve.Entry `json:"steps,omitempty"`
	// LastStep is the id of the newest authority step.
	LastStep approve.ID `json:"last_step"`
}

// Health is what anyone may learn of a verifier.
type Health struct {
	// Status is "ok", "unpaired", "refusing", or "standby" while another verifier leads.
	// The one that leads answers /healthz?leader with "leader".
	Status string `json:"status"`
	// Instance differs for each start, so that a caller can tell that two
	// addresses lead to the same verifier.
	Instance string     `json:"instance"`
	Ledger   approve.ID `json:"ledger,omitzero"`
	Origin   string     `json:"origin"`
	// Refusal says why it is refusing. It is told only over the verifier's own socket.
	Refusal *approve.Refusal `json:"refusal,omitempty"`
	// Relay is set if the verifier listens at one.
	Relay *RelayStatus `json:"relay,omitempty"`
}
