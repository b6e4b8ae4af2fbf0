package api

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
)

// StartRun asks for the token of a seat that is about to be started.
type StartRun struct {
	// Project names the team; Checkout is that folder, or its counterpart in a git worktree.
	Project  string `json:"project"`
	Checkout string `json:"checkout"`
	Seat     string `json:"seat"`
	// Agreement is the one whose signatures the caller has checked.
	Agreement approve.ID `json:"agreement"`
}

// A StartedRun has a token that lasts while its supervisor watches the run.
type StartedRun struct {
	ID    string `json:"id"`
	Token string `json:"token"`
}

// WatchRun asks whether a run may go on.
type WatchRun struct {
	ID string `json:"-" param:"id"`
	// Seconds is how long the verifier may hold back a yes. A no comes at once.
	Seconds int `json:"-" query:"seconds"`
}

// A WatchedRun may go on, under this agreement and these settings.
type WatchedRun struct {
	Agreement approve.ID  `json:"agreement"`
	Seat      grants.Seat `json:"seat"`
}

// The states of a seat at work.
const (
	// Running has a supervisor, which ends it at a stop or a revocation.
	Running = "running"
	// Silent had a supervisor that is no longer heard from.
	Silent = "silent"
	// Hooked was not started by a supervisor. It can be refused, but not ended.
	Hooked = "hooked"
)

// A SeatAtWork is a run, or a seat that a machine has lately spoken for.
type SeatAtWork struct {
	Run       string    `json:"run,omitempty"`
	State     string    `json:"state"`
	Team      string    `json:"team"`
	Seat      string    `json:"seat"`
	Machine   string    `json:"machine"`
	Checkout  string    `json:"checkout"`
	Contained bool      `json:"contained"`
	Started   time.Time `json:"started,omitzero"`
	Heard     time.Time `json:"heard"`
	// Subject is the team's, by which it is stopped.
	Subject approve.Subject `json:"subject"`
	// Stopped is set while its team is stopped, and Revoked once the team's agreement has ended.
	Stopped bool `json:"stopped,omitempty"`
	Revoked bool `json:"revoked,omitempty"`
}

// SeatsAtWork lists seats, oldest first.
type SeatsAtWork struct {
	Seats []SeatAtWork `json:"seats"`
}
