package api

import (
	"time"

	"example.com/assent/approve"
)

// Devices is who may sign and who may ask.
type Devices struct {
	People     []Person              `json:"people"`
	Machines   []approve.Machine     `json:"machines"`
	Rules      []approve.SigningRule `json:"rules"`
	Recoveries []approve.Recovery    `json:"recoveries"`
}

// A Person comes with their passkeys.
type Person struct {
	approve.Person
	Keys     []Key `json:"keys"`
	PaperKey bool  `json:"paper_key"`
}

// A Key is a passkey as people tell it from others.
type Key struct {
	ID string `json:"id"`
	// Handle is a short name for the id.
	Handle string    `json:"handle"`
	Name   string    `json:"name"`
	Origin string    `json:"origin"`
	Added  time.Time `json:"added"`
	// LastUsed and Synced are the verifier's notes. Nothing is decided by them.
	LastUsed time.Time `json:"last_used,omitzero"`
	Synced   bool      `json:"synced"`
}

// Alter asks for a step of the authority chain that makes no new passkey.
type Alter struct {
	Asking
	// Kind is the step's kind, such as approve.KindKeyRetire.
	Kind string `json:"kind"`
	// Target names a passkey, person, machine, rule or recovery, by name or by id.
	Target string `json:"target,omitempty"`
	// Since is the point of a theft. Zero means since the passkey was added.
	Since time.Time `json:"since,omitzero"`
	// Rule may name its people by name.
	Rule     *approve.SigningRule `json:"rule,omitempty"`
	PaperKey approve.Bytes        `json:"paper_key,omitempty"`
	// Insist asks to remove a person or retire a passkey although that locks a
	// signing rule. Without it, such a change is refused with HTTP status 428.
	Insist bool `json:"insist,omitempty"`
}
