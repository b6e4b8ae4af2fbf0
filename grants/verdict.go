package grants

// Outcome is the gate's answer.
type Outcome string

// The outcomes.
const (
	Allow  Outcome = "allow"
	Ask    Outcome = "ask"
	Refuse Outcome = "refuse"
)

const (
	reasonDenied      = "denied"
	reasonNotListed   = "not_listed"
	reasonUnknownSeat = "unknown_seat"
	reasonUnsigned    = "unsigned"
	reasonUnreadable  = "unverifiable"
)

// Situation is what a verdict depends on besides the policy and the action.
type Situation struct {
	// Contained is set if the seat is known to run in containment.
	Contained bool
	// PlanAgreed is set if the seat's plan file is agreed as it now stands.
	PlanAgreed bool
	// Decided reports whether a decision of this kind has closed with a yes on
	// the current commit. Nil means that none has.
	Decided func(kind string) bool
	// Permits are those in force for this seat in this checkout.
	Permits []Permit
}

// Verdict is the gate's answer to a set of actions, with its grounds.
type Verdict struct {
	Outcome Outcome
	// Reason is the code of a refusal, such as "denied" or "not_listed".
	Reason string
	// Message says why, and Next what to do about a refusal.
	Message, Next string
	// Rule names what decided, such as `deny.shell "rm -rf *"` or "mode prompt".
	Rule string
	// Used lists the places in Situation.Permits of the permits relied on.
	Used []int
	// AwaitsPlan is set for a refusal that the agreement of the seat's plan would lift.
	AwaitsPlan bool
	// Decision is the kind of decision that a refusal waits for.
	Decision string
	// Unfollowed lists, for a refusal, the places that [Observation.FollowLinks] must be given.
	Unfollowed []string

	// Questions say, for Ask, each thing that needs a yes.
	Questions []string
	// Remember lists the narrowest permits under which the actions would be allowed.
	Remember []Permit
	// Careful is set if the question comes from an ask rule, a protected file or a
	// doubt, and not merely from a gap in the lists.
	Careful bool
	// Signers names the signing rule that must answer, if an ask rule names one.
	Signers string
}

// Scope says how much a permit covers.
type Scope string

// The scopes of a permit.
const (
	// ScopePattern covers what no list mentions, as an allow rule would.
	ScopePattern Scope = ""
	// ScopeExact covers one simple command, file or name, even where it would be asked.
	ScopeExact Scope = "exact"
	// ScopeWhole covers one action as it was typed, character for character.
	ScopeWhole Scope = "whole"
)

// Permit is a rule that an owner signed in answer to a question. None overrides a refusal.
type Permit struct {
	Kind  Kind   `json:"kind"`
	Match string `json:"match"`
	Scope Scope  `json:"scope,omitempty"`
	// Dir is the folder that an exact or whole command must run in.
	Dir string `json:"dir,omitempty"`
	// Signers is the signing rule that gave the permit.
	Signers string `json:"signers,omitempty"`
}

// String states the permit as an owner reads it.
func (p Permit) String() string {
	switch {
	case p.Scope == ScopePattern:
		return string(p.Kind) + ": " + p.Match
	case p.Dir == "":
		return string(p.Kind) + ", exactly: " + p.Match
	}
	return string(p.Kind) + ", only in " + p.Dir + " and exactly: " + p.Match
}
