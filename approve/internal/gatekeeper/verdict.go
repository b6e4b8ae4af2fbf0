package gatekeeper

import (
	"example.com/assent/approve"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

// A Check asks whether a seat may do some actions, all or none.
// Package api explains its fields and a verdict's, as callers see them.
type Check struct {
	requests.Asking
	Seat, Program, Run string
	Seen               grants.Observation
	Cost               *int64
	Explain, Prompt    bool
	NoRuleAsks         bool
	Arguments          string

	// What the caller can supply. One that is older than a status must not be given it.
	CanLook, CanSendCall, KnowsDestinations bool

	// The rest comes once a verdict has wanted it.
	Call         *reported.Call
	Scripts      []reported.Script
	Plan         *reported.File
	Commit       *string
	Pushes       []string
	Destinations []grants.Destination
}

// A Status is what a verdict comes to.
type Status int

// Only Allowed is a yes. After Ask an owner must sign, and after the rest the caller must say more.
const (
	Refused Status = iota
	Allowed
	Ask
	WantsPlan
	WantsCommit
	WantsPushes
	WantsCall
	WantsLinks
	WantsFacts
)

// A Verdict answers a check.
type Verdict struct {
	Status              Status
	Asker               approve.Asker
	Rule, Message, Next string
	Reason              approve.Reason
	Warnings            []string

	Signed, Once, AnswersPrompts, KeepCopy bool

	// What is wanted of the caller.
	Plan           string
	Places, Hidden []string
	Looks          []grants.Look
	Runs           []grants.Invocation

	// The rest is given only to explain.
	JustSpent          bool
	Agreement          *shown.Grant
	Permits            []shown.Grant
	Remember, Envelope []string
}
