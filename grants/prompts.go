package grants

import (
	"slices"

	"example.com/assent/grants/internal/shell"
)

// Prompts says who answers when an agent program wants a yes of its own.
type Prompts string

// PromptsPhone has the team's rules answer the program's ordinary prompts, and sends the
// others to the phone. Without it, they are left to the person at the desk.
const PromptsPhone Prompts = "phone"

// rulePrompt is what a verdict cites when only the agent program asks.
const rulePrompt = "prompts: phone"

// leavesSandbox answers each prompt that no rule of the program raised, and no other question.
var leavesSandbox = Permit{Kind: KindShell, Match: "whatever is otherwise allowed", Scope: ScopeSandbox}

// programPrompts puts the agent program's own question. No rule of the team answers it.
func (j *judgement) programPrompts() {
	question := "the agent program wants a yes of its own: one of its rules asks, or it would leave its sandbox. A yes allows both"
	if j.situation.NoRuleAsks {
		if j.permitted(j.keysOf(leavesSandbox), func(p Permit) bool { return p == leavesSandbox }) {
			return
		}
		question = "the agent program wants a yes of its own, which may let this run outside its sandbox"
	}
	j.outer = nil
	for _, j.action = range j.seen.Actions {
		permit := j.whole()
		permit.Scope = ScopePrompt
		if !j.isSignedPush() && !j.permitted(j.keysOf(permit), func(p Permit) bool { return p == permit }) {
			j.put(rulePrompt, question, "", permit)
		}
	}
}

// isSignedPush reports whether the call is one push and nothing else, and its permit answers the
// program too. No push can stay in a sandbox, so a lasting yes would otherwise spare no question.
func (j *judgement) isSignedPush() bool {
	if len(j.seen.Actions) != 1 || len(j.lines) != 1 || j.verdict.Outcome != Allow || len(j.verdict.Used) == 0 {
		return false
	}
	pushes, commands := j.lines[0].pushes(), 0
	j.lines[0].top.Each(func(c *shell.Command) { commands += min(len(c.Words), 1) })
	if commands != 1 || len(pushes) != 1 || !pushes[0].Bare() {
		return false
	}
	for _, used := range j.verdict.Used {
		if prompt, ok := promptOfPush(j.situation.Permits[used]); !ok || !j.holds(prompt) {
			return false
		}
	}
	return true
}

// WithPushPrompts adds, for each permit to push, one that answers the agent program's prompt for such a push.
func WithPushPrompts(permits []Permit) []Permit {
	all := slices.Clone(permits)
	for _, p := range permits {
		if prompt, ok := promptOfPush(p); ok {
			all = append(all, prompt)
		}
	}
	return all
}

// promptOfPush has no Dir, and so is never the permit for a line as it was typed.
func promptOfPush(p Permit) (Permit, bool) {
	scope, _ := p.Scope.Cut()
	return Permit{Kind: KindShell, Match: p.Match, Scope: ScopePrompt}, scope == ScopePush || scope == ScopeBranches
}
