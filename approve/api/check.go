package api

import (
	"example.com/assent/approve"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

// MaxCost bounds the spend that one check may report, in millionths.
const MaxCost = reported.MaxCost

// Check asks whether a seat may do some actions, all or none.
type Check struct {
	Asking
	// Seat is recorded as claimed, unless the caller holds that seat's token.
	Seat string `json:"seat,omitempty"`
	// Program stands for the team's default seat of that agent program, if Seat is empty.
	Program string `json:"program,omitempty"`
	// Run groups the checks of a caller without a seat token, for the envelope's bounds per run. A one-time yes serves only the run that asked.
	Run  string             `json:"run,omitempty"`
	Seen grants.Observation `json:"seen"`
	// Cost is what the caller has spent on the actions, in millionths.
	Cost *int64 `json:"cost,omitempty"`
	// Explain gives the verdict with its grounds, and changes and asks nothing.
	Explain bool `json:"explain,omitempty"`
	// Prompt is set if the agent program wants a yes of its own for the actions. Only an owner gives that.
	Prompt bool `json:"prompt,omitempty"`
	// NoRuleAsks is set, with Prompt, if the machine found no ask rule of the program that could have raised it.
	NoRuleAsks bool `json:"no_rule_asks,omitempty"`

	// Arguments is the start of a tool's or fetch's arguments, for the log, which hides their secrets.
	Arguments string `json:"arguments,omitempty"`
	// Supplies lists the statuses that the caller can answer besides wants_plan, wants_commit and wants_pushes.
	Supplies []string `json:"supplies,omitempty"`

	// The rest is costly to find, and is sent only once a verdict has wanted it.

	// Call is what the actions carry. Without it, a yes covers any arguments and any text.
	Call *reported.Call `json:"call,omitempty"`
	// Scripts come with Call: what the commands in the verdict's Runs would run.
	Scripts []reported.Script `json:"scripts,omitempty"`
	// Plan is the seat's plan file; its digest is zero if there is none.
	Plan *File `json:"plan,omitempty"`
	// Commit is the checkout's current commit; empty if there is none, or a tracked file has changed.
	Commit *string `json:"commit,omitempty"`
	// Pushes says what each git push among the actions would send.
	Pushes []string `json:"pushes,omitempty"`
	// Destinations come with Pushes, one for each push. Without them, a lasting yes covers only a push that names its remote and branch.
	Destinations []grants.Destination `json:"destinations,omitempty"`
}

// The statuses of a verdict. Only Allowed is a yes.
const (
	Allowed = "allowed"
	Refused = "refused"
	// Ask means that an owner must sign, and the same check then be made again.
	Ask = "ask"
	// The check must be made again with the field that the status names.
	WantsPlan   = "wants_plan"
	WantsCommit = "wants_commit"
	WantsPushes = "wants_pushes"
	WantsCall   = "wants_call"
	// WantsLinks is only said to a caller whose observation has links, if an empty set.
	WantsLinks = "wants_links"
	// WantsFacts asks for findings in the observation.
	WantsFacts = "wants_facts"
)

// A Verdict answers a check.
type Verdict struct {
	Status string `json:"status"`
	Team   string `json:"team,omitempty"`
	Seat   string `json:"seat,omitempty"`
	// Claimed is set if the caller named the seat without holding its token.
	Claimed bool `json:"claimed,omitempty"`
	// Rule names what decided.
	Rule string `json:"rule,omitempty"`
	// Signed is set if an owner signed for these actions, beyond the team's lists.
	Signed bool `json:"signed,omitempty"`
	// Once is set if that signature was for one use.
	Once    bool           `json:"once,omitzero"`
	Reason  approve.Reason `json:"reason,omitempty"`
	Message string         `json:"message,omitempty"`
	Next    string         `json:"next,omitempty"`
	// AnswersPrompts is set if the seat's agreement lets Assent answer the agent program's own prompts.
	AnswersPrompts bool `json:"answers_prompts,omitempty"`
	// Warnings name the bounds of the envelope that are nearly reached.
	Warnings []string `json:"warnings,omitempty"`
	// Request is the question that is before the owner.
	Request *Request `json:"request,omitempty"`
	// Plan is the path of the file that WantsPlan asks for.
	Plan string `json:"plan,omitempty"`
	// Places are those whose links WantsLinks asks for. A caller may keep them for later checks.
	Places []string `json:"places,omitempty"`
	// Looks are what WantsFacts asks for.
	Looks []grants.Look `json:"looks,omitempty"`
	// KeepCopy comes with Allowed: the caller must first keep a copy of the files that it found at
	// stake. If it cannot, it checks again with findings that say so.
	KeepCopy bool `json:"keep_copy,omitempty"`
	// Hidden comes with WantsCommit: the paths that a contained seat cannot see, and git there takes for deleted.
	// With WantsCall it lists the writes whose file's present text is not to be sent.
	Hidden []string `json:"hidden,omitempty"`
	// Runs comes with WantsCall: the commands whose scripts are to be sent.
	Runs []grants.Invocation `json:"runs,omitempty"`

	// The rest is given only to explain.

	// JustSpent is set if a one-time permit let this same call of this run through within the last minute.
	JustSpent bool   `json:"just_spent,omitempty"`
	Agreement *Grant `json:"agreement,omitempty"`
	// Permits are those that the verdict rests on.
	Permits []Grant `json:"permits,omitempty"`
	// Remember lists the rules that a yes for an hour or until revoked would sign.
	Remember []string `json:"remember,omitempty"`
	// Envelope says how much of each bound is used.
	Envelope []string `json:"envelope,omitempty"`
}

// Err returns the refusal, if the verdict is one.
func (v Verdict) Err() error {
	if v.Status != Refused {
		return nil
	}
	return &approve.Refusal{Reason: v.Reason, Message: v.Message, Next: v.Next}
}

// An Envelope says how much of its bounds one team has used.
type Envelope struct {
	Team    string `json:"team"`
	Project string `json:"project"`
	// Used has a line for each bound. A bound per run is given for the busiest run.
	Used []string `json:"used"`
}
