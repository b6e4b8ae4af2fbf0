package facts

import (
	"time"

	"example.com/assent/approve"
)

// A Grant is something in force.
type Grant struct {
	ID    approve.ID `json:"id"`
	Kind  string     `json:"kind"`
	Title string     `json:"title"`
	Where string     `json:"where"`
	// Subjects are those that the grant still holds for.
	Subjects []approve.Subject `json:"subjects"`
	SignedBy []string          `json:"signed_by"`
	Time     time.Time         `json:"time"`
	Expires  time.Time         `json:"expires,omitzero"`
	Stopped  bool              `json:"stopped,omitempty"`
}

// A Line tells of one ledger entry.
type Line struct {
	Position int64      `json:"position"`
	ID       approve.ID `json:"id"`
	Kind     string     `json:"kind"`
	Title    string     `json:"title"`
	Time     time.Time  `json:"time"`
	By       string     `json:"by"`
	// How is "seen" for a passkey's signature, "told" for the word of a seat or
	// machine, and "claimed" for a seat that a machine named.
	How string `json:"how"`
}

// An AuditReport says what a check of the ledger and the activity log proved.
type AuditReport struct {
	Ledger approve.ID   `json:"ledger"`
	Head   approve.Head `json:"head"`
	// Exported is when the verifier made the bundle. Nothing later is in it.
	Exported time.Time `json:"exported,omitzero"`
	// Activity is the number of records checked; Pruned came before them.
	Activity int64 `json:"activity"`
	Pruned   int64 `json:"pruned"`
	// Countersignature is the newest one that still counts.
	Countersignature *Countersignature `json:"countersignature,omitempty"`
	// Warnings holds what weakens the proof without breaking it.
	Warnings []string `json:"warnings,omitempty"`
}

// A Countersignature is an owner's passkey over the start of both chains.
type Countersignature struct {
	By   []string  `json:"by"`
	Time time.Time `json:"time"`
	// Entries and Activity count what it covers, pruned records included.
	Entries  int64 `json:"entries"`
	Activity int64 `json:"activity"`
}
