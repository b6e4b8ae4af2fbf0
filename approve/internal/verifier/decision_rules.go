package verifier

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants/decisions"
)

const maxOwnerWideRules = 100

// DecisionRules returns the rules that apply to a team, or the owner-wide ones alone.
func (v *Verifier) DecisionRules(_ context.Context, caller Caller, in api.InTeam) (api.DecisionRules, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	out := api.DecisionRules{Rules: map[string]*decisions.SetRule{}}
	if err := v.usable(); err != nil {
		return out, err
	}
	for kind := range v.state.OwnerWideRules() {
		out.Rules[kind] = v.state.OwnerWideRule(kind)
	}
	if caller.Role != Seat && in.Project == "" {
		return out, nil
	}
	m, err := v.teammateOf(caller, in)
	if err != nil {
		return out, err
	}
	for kind := range m.policy().Decisions {
		out.Rules[kind] = v.state.DecisionRule(m.agreement, kind)
	}
	return out, nil
}

// SetDecisionRules asks an owner to sign the owner-wide rules.
func (v *Verifier) SetDecisionRules(_ context.Context, caller Caller, in api.SetDecisionRules) (api.Request, error) {
	if len(in.Rules) > maxOwnerWideRules {
		return api.Request{}, api.Invalid("Move some into team files.", "there are at most %d owner-wide rules", maxOwnerWideRules)
	}
	rules := map[string]decisions.Rule{}
	for kind, rule := range in.Rules {
		if err := rule.Validate(kind, nil); err != nil {
			return api.Request{}, api.Invalid("Change the rule.", "the decision %.80q: %v", kind, err)
		}
		rules[kind] = rule.Resolved()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	shown := api.Shown{
		Title: "Set the owner-wide decision rules", Notes: ruleChanges(v.state.OwnerWideRules(), rules),
		Facts: facts(v.describeAsker(caller.asker()), "Every team whose file has no rule for the kind", "For decisions opened from now on, until replaced"),
	}
	if len(shown.Notes) == 0 {
		return api.Request{State: api.Signed, Kind: fold.KindDecisionRules, Title: "Nothing changes"}, v.usable()
	}
	subject := v.state.Subject(fold.SubjectDecisionRules, "", "")
	d := draft{Kind: fold.KindDecisionRules, Subjects: []approve.Subject{subject}, Content: fold.DecisionRules{Rules: rules}, Shown: shown}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}})
}

func ruleChanges(before, after map[string]decisions.Rule) (notes []api.Note) {
	kinds := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		old, had := before[kind]
		switch rule, has := after[kind]; {
		case !has:
			notes = append(notes, api.Note{Tone: "warn", Text: fmt.Sprintf("%s has no rule any more. It was: %s.", kind, old)})
		case !had:
			notes = append(notes, api.Note{Tone: "warn", Text: fmt.Sprintf("%s gets a rule: %s.", kind, rule)})
		case old.String() != rule.String():
			notes = append(notes, api.Note{Tone: "warn", Text: fmt.Sprintf("%s becomes: %s. It was: %s.", kind, rule, old)})
		}
	}
	return notes
}
