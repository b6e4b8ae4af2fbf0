package api

import "example.com/assent/approve/internal/facts"

// An AuditReport says what a check of the ledger and the activity log proved.
type AuditReport = facts.AuditReport

// A Countersignature is an owner's passkey over the start of both chains.
type Countersignature = facts.Countersignature
