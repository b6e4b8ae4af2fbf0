package bundle

import (
	"time"

	"example.com/assent/approve"
)

// A Report says what a check proved. Package api explains the fields.
type Report struct {
	Ledger           approve.ID
	Head             approve.Head
	Exported         time.Time
	Activity, Pruned int64
	Countersignature *Countersignature
	Warnings         []string
}

// A Countersignature is an owner's passkey over the start of both chains.
type Countersignature struct {
	By                []string
	Time              time.Time
	Entries, Activity int64
}
