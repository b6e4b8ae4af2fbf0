package approve

import "fmt"

// A Reason is the stable word for why something was refused.
type Reason string

// The reasons for a refusal.
const (
	Unsigned     Reason = "unsigned"
	Changed      Reason = "changed"
	Revoked      Reason = "revoked"
	Stopped      Reason = "stopped"
	Expired      Reason = "expired"
	Declined     Reason = "declined"
	Stale        Reason = "stale"
	Denied       Reason = "denied"
	NotListed    Reason = "not_listed"
	Envelope     Reason = "envelope"
	UnknownSeat  Reason = "unknown_seat"
	Unverifiable Reason = "unverifiable"
	RolledBack   Reason = "rolled_back"
	Unreachable  Reason = "unreachable"
)

// A Refusal is a "no" that says why, and what to do next.
type Refusal struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	Next    string `json:"next"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a refusal whose message is formatted as by fmt.Sprintf.
func (r Reason) Refuse(next, format string, args ...any) *Refusal {
	return &Refusal{Reason: r, Message: fmt.Sprintf(format, args...), Next: next}
}

func unverifiable(format string, args ...any) error {
	return Unverifiable.Refuse("Do not rely on it. `assent audit verify` checks the verifier's records.", format, args...)
}
