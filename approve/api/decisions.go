package api

import (
	"example.com/assent/approve"
	"example.com/assent/grants/decisions"
	"example.com/assent/grants/memory"
)

// InTeam says which team a machine means, and which seat it claims, if any. A
// seat's token says both for itself.
type InTeam struct {
	Project string `json:"project,omitempty" query:"project"`
	Seat    string `json:"seat,omitempty" query:"seat"`
}

// OpenDecision puts a question. The producer is by default the seat that asks.
type OpenDecision struct {
	InTeam
	decisions.Opening
}

// DecisionStep takes one step in a decision.
type DecisionStep struct {
	InTeam
	Asking
	// ID is the decision's id, or its start.
	ID    string          `json:"-" param:"id"`
	Event decisions.Event `json:"event"`
	// Ballot goes with an answer. The verifier seals it.
	Ballot *decisions.Ballot `json:"ballot,omitempty"`
}

// A Decision is a decision as one caller sees it. No caller sees a sealed answer.
type Decision struct {
	ID   approve.ID `json:"id"`
	Team string     `json:"team"`
	decisions.Summary
	// Actionable is set for a yes that a rule of the team file can rely on.
	Actionable bool `json:"actionable"`
	// AwaitsYou, LentToYou and YouDecide say what the caller can do.
	AwaitsYou bool     `json:"awaits_you,omitempty"`
	LentToYou []string `json:"lent_to_you,omitempty"`
	YouDecide bool     `json:"you_decide,omitempty"`
	// YouMayClose lists the verdicts with which the caller could close it now.
	YouMayClose []string `json:"you_may_close,omitempty"`
	// Obstacle says why the decider cannot close it with a yes.
	Obstacle string              `json:"obstacle,omitempty"`
	Trace    *decisions.Decision `json:"trace"`
}

// Decisions lists every open decision and the latest closed ones, newest first.
type Decisions struct {
	Decisions []Decision `json:"decisions"`
}

// SetDecisionRules asks for a signature over the owner-wide rules, all of them.
type SetDecisionRules struct {
	Asking
	Rules map[string]decisions.Rule `json:"rules"`
}

// DecisionRules holds the rules that apply, by kind of decision.
type DecisionRules struct {
	Rules map[string]*decisions.SetRule `json:"rules"`
}

// ProposeMemory proposes one entry.
type ProposeMemory struct {
	InTeam
	Words memory.Note `json:"words"`
	// Proposal leaves Note and Private to the verifier.
	Proposal memory.Proposal `json:"proposal"`
	// Visibility is "public" or "private". The default is the proposing seat's clearance.
	Visibility string `json:"visibility,omitempty"`
}

// ChangeMemory accepts or removes entries: on the caller's word if that is
// enough, and otherwise by an owner's signature.
type ChangeMemory struct {
	InTeam
	Asking
	Entries []approve.ID `json:"entries"`
}

// Memory is one team's memory, as far as the reader may see it.
type Memory struct {
	Team   string        `json:"team"`
	Reader memory.Member `json:"reader"`
	// Limit is the size of a brief, in bytes.
	Limit   int           `json:"limit"`
	Entries []memory.View `json:"entries"`
}
