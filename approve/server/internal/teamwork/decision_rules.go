package teamwork

import (
	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants/decisions"
)

const maxOwnerWideRules = 100

// DecisionRules returns the rules that apply to a team, or the owner-wide ones alone.
func (h *Handlers) DecisionRules(v *ledger.View, caller callers.Caller, in api.InTeam) (api.DecisionRules, error) {
	out := api.DecisionRules{Rules: map[string]*decisions.SetRule{}}
	if err := v.Usable(); err != nil {
		return out, err
	}
	for kind := range v.OwnerWideRules() {
		out.Rules[kind] = v.OwnerWideRule(kind)
	}
	if caller.Role != callers.Seat && in.Project == "" {
		return out, nil
	}
	m, err := teammateOf(v, caller, in)
	if err != nil {
		return out, err
	}
	for kind := range m.policy().Decisions {
		out.Rules[kind] = v.DecisionRule(m.agreement, kind)
	}
	return out, nil
}

// SetDecisionRules asks an owner to sign the owner-wide rules.
func (h *Handlers) SetDecisionRules(u *ledger.Update, caller callers.Caller, in api.SetDecisionRules) (api.Request, error) {
	if len(in.Rules) > maxOwnerWideRules {
		return api.Request{}, problem.Invalid("Move some into team files.", "there are at most %d owner-wide rules", maxOwnerWideRules)
	}
	rules := map[string]decisions.Rule{}
	for kind, rule := range in.Rules {
		if err := rule.Validate(kind, nil); err != nil {
			return api.Request{}, problem.Invalid("Change the rule.", "the decision %.80q: %v", kind, err)
		}
		rules[kind] = rule.Resolved()
	}
	page := display.Page{
		Title: "Set the owner-wide decision rules", Notes: shown.DecisionRuleChanges(u.OwnerWideRules(), rules),
		Facts: shown.Facts(shown.Asker(u.Authority(), caller.Asker()), "Every team whose file has no rule for the kind", "For decisions opened from now on, until replaced"),
	}
	if len(page.Notes) == 0 {
		return api.Request{State: api.Signed, Kind: fold.KindDecisionRules, Title: "Nothing changes"}, u.Usable()
	}
	subject := u.Subject(fold.SubjectDecisionRules, "", "")
	d := ledger.Draft{Kind: fold.KindDecisionRules, Subjects: []approve.Subject{subject}, Content: fold.DecisionRules{Rules: rules}, Shown: page}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d)}))
}
