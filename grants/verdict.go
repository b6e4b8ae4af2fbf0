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
	// Index, if set, is what [Gate.IndexPermits] made of the first of them. It changes no verdict.
	Index *PermitIndex
	// PushFacts, if set, has each git push remembered and covered by where it goes. Without
	// it a push is remembered by its words, which can come to mean another branch.
	PushFacts *PushFacts
	// Prompt is set if the agent program wants a yes of its own for the actions.
	Prompt bool
	// NoRuleAsks is set, with Prompt, if no ask rule of the program can be why.
	NoRuleAsks bool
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
	// Wanted lists the looks that could change the verdict, for [Observation.Learn].
	Wanted []Look
	// KeepCopy is set if the files at stake are to be copied before the actions go ahead.
	KeepCopy bool
	// Losses says, for Ask, what the actions would destroy.
	Losses []Loss

	// Questions say, for Ask, each thing that needs a yes.
	Questions []string
	// Remember lists the narrowest permits under which the actions would be allowed.
	Remember []Permit
	// Wider, if set, would do so too, with a whole program, folder or server, or more branches, in place of some.
	Wider []Permit
	// OnlyOnce says why no permit can cover a push among the actions, whatever Remember lists.
	OnlyOnce string
	// Runs lists the commands that are asked about and may run a script.
	Runs []Invocation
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
	// ScopePush covers a plain git push to one branch at one address or, with a Dir, one push that names its branch.
	ScopePush Scope = "push"
	// ScopeProgram covers the commands of one program that no list mentions.
	ScopeProgram Scope = "program"
	// ScopeFolder covers the files in and below one folder, but for secrets and protected files.
	ScopeFolder Scope = "folder"
	// ScopeTool covers one tool, also where a preset asks about it.
	ScopeTool Scope = "tool"
	// ScopeServer covers the tools of one MCP server.
	ScopeServer Scope = "server"
	// ScopeBranches covers a plain git push to one address, on any branch but those that it names.
	ScopeBranches Scope = "branches"
	// ScopePrompt answers the agent program's own prompt for one action as it was typed.
	ScopePrompt Scope = "prompt"
	// ScopeSandbox answers the agent program's prompts that none of its own rules raised.
	ScopeSandbox Scope = "sandbox"
)

// Permit is a rule that an owner signed in answer to a question. None overrides a refusal.
type Permit struct {
	Kind  Kind   `json:"kind"`
	Match string `json:"match"`
	Scope Scope  `json:"scope,omitempty"`
	// Dir is the folder that a command must run in. A pattern without one holds at the
	// top of the checkout, and elsewhere only for a program that does the same everywhere.
	Dir string `json:"dir,omitempty"`
	// Signers is the signing rule that gave the permit.
	Signers string `json:"signers,omitempty"`
}

// String states the permit as an owner reads it.
func (p Permit) String() string {
	p.Scope, _ = p.Scope.Cut()
	switch {
	case p.Scope == ScopeTool:
		return "tool: " + p.Match
	case p.Scope == ScopeProgram && p.Dir != "":
		return "only in " + p.Dir + ", the program " + p.Match + " with any arguments"
	case p.Scope == ScopeProgram:
		return "the program " + p.Match + " with any arguments"
	case p.Scope == ScopeFolder:
		return string(p.Kind) + " the files in and below " + p.Match
	case p.Scope == ScopeServer:
		return "any tool of the server " + p.Match
	case p.Scope == ScopeSandbox:
		return "outside the agent program's sandbox, " + p.Match
	case p.Scope == ScopePrompt:
		p.Scope = ScopeWhole
		return "without the agent program's prompt or sandbox, " + p.String()
	case p.Scope == ScopePush && p.Dir == "", p.Scope == ScopeBranches:
		return p.Match
	case p.Scope == ScopePush:
		return "in " + p.Dir + ", wherever git's settings then send it: " + p.Match
	case p.Scope == ScopePattern && p.Dir == "":
		return string(p.Kind) + ": " + p.Match
	}
	what := string(p.Kind)
	switch {
	case p.Kind == KindShell && p.Scope == ScopePattern:
		what = "the command"
	case p.Kind == KindShell:
		what = "exactly this command"
	case p.Scope != ScopePattern:
		what += " exactly this"
	}
	if p.Dir != "" {
		what = "only in " + p.Dir + ", " + what
	}
	return what + ": " + p.Match
}
