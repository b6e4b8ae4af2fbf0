package api

import (
	"time"

	"example.com/assent/approve"
)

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
