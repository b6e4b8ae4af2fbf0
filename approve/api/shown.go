package api

import "example.com/assent/approve"

// Shown is an [approve.Shown] as the API sends it: what the owner reads.
// Every string in it is plain text, and may be hostile.
type Shown struct {
	Title  string  `json:"title"`
	Facts  []Fact  `json:"facts,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`
	Blocks []Block `json:"blocks,omitempty"`
}

// The parts of a Shown. Each has the fields of its namesake in package approve.
type (
	Fact  approve.Fact
	Note  approve.Note
	Block approve.Block
)
