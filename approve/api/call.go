package api

import "example.com/assent/approve/internal/facts"

// The limits on what a check says about a call, in bytes.
const (
	// MaxCallText bounds the texts of one call together. Each is also at most MaxText.
	MaxCallText = facts.MaxCallText
	// MaxLoggedArguments bounds Check.Arguments.
	MaxLoggedArguments = 16 << 10
)

// A Call is what actions carry besides their targets. The owner reads it with its
// secrets hidden, and a one-time yes holds for the same call alone.
type Call = facts.Call

// A Change is what a write does to its file. With none of Text, Edits, Patch, Remove
// and Omitted, only the call's arguments say what it does.
type Change = facts.Change

// An Edit replaces the one place where Old stands or, with All, every place.
type Edit = facts.Edit
