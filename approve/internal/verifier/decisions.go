package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants/decisions"
)

const (
	closedDecisionsListed = 50
	minShortID            = 4
	maxOpeningsPerDay     = 1000 // in one team
	maxRelativesNoted     = 5
)

// OpenDecision puts a question to the caller's team.
func (v *Verifier) OpenDecision(_ context.Context, caller Caller, in api.OpenDecision) (api.Decision, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	m, err := v.teammateOf(caller, in.InTeam)
	if err != nil {
		return api.Decision{}, err
	}
	opening := in.Opening
	opening.Kind, opening.Producer = strings.ToLower(opening.Kind), strings.ToLower(cmp.Or(opening.Producer, m.asker.Seat))
	if opening.Producer == "" {
		return api.Decision{}, api.Invalid("Give --producer with a seat or person:NAME.", "a decision must say whose work it is on")
	}
	named := []string{opening.Producer}
	if rule := v.state.DecisionRule(m.agreement, opening.Kind); rule != nil {
		named = slices.Concat(named, rule.Voices, []string{rule.Decider})
	}
	if err := cmp.Or(v.checkPeople(named...), v.checkOpeningRate(m)); err != nil {
		return api.Decision{}, err
	}
	e, err := v.tell(m.asker, draft{
		Kind: fold.KindDecisionOpen, Subjects: m.about(fold.SubjectDecision), Content: fold.DecisionOpen(opening),
		Shown: api.Shown{Title: fmt.Sprintf("Open a decision of %s on %s", opening.Kind, shortState(opening.State))},
	})
	if err != nil {
		return api.Decision{}, err
	}
	d, m, err := v.findDecision(caller, in.InTeam, e.ID.String())
	if err != nil {
		return api.Decision{}, err
	}
	return v.describeDecision(d, m.actor), nil
}

func (v *Verifier) checkOpeningRate(m teammate) error {
	since, recent := v.now().AddDate(0, 0, -1), 0
	for _, d := range v.state.Decisions() {
		if d.Opened.Time.After(since) && m.isIn(d.Team) {
			recent++
		}
	}
	if recent >= maxOpeningsPerDay {
		return approve.Denied.Refuse("Try again later.", "a team opens at most %d decisions in 24 hours", maxOpeningsPerDay)
	}
	return nil
}

// Decisions lists a team's decisions or, for a person, those of every team.
func (v *Verifier) Decisions(_ context.Context, caller Caller, in api.InTeam) (api.Decisions, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	visible, actor, err := v.visibleDecisions(caller, in)
	out, closed := api.Decisions{Decisions: []api.Decision{}}, 0
	for _, d := range slices.Backward(visible) {
		if d.Closed != nil {
			closed++
		}
		if d.Closed == nil || closed <= closedDecisionsListed {
			out.Decisions = append(out.Decisions, v.describeDecision(d, actor))
		}
	}
	return out, err
}

// DecisionID names a decision by the start of its id.
type DecisionID struct {
	api.InTeam
	ID string `param:"id"`
}

// Decision returns one decision's whole trace.
func (v *Verifier) Decision(_ context.Context, caller Caller, in DecisionID) (api.Decision, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	d, m, err := v.findDecision(caller, in.InTeam, in.ID)
	if err != nil {
		return api.Decision{}, err
	}
	return v.describeDecision(d, m.actor), nil
}

// visibleDecisions first does what is due, so that no one reads a round that has closed as open.
func (v *Verifier) visibleDecisions(caller Caller, in api.InTeam) ([]*fold.Decision, decisions.Actor, error) {
	v.advanceDecisions()
	if caller.Role == Session {
		return v.state.Decisions(), v.state.ActorOf(caller.asker()), v.usable()
	}
	m, err := v.teammateOf(caller, in)
	if err != nil {
		return nil, m.actor, err
	}
	return slices.DeleteFunc(slices.Clone(v.state.Decisions()), func(d *fold.Decision) bool { return !m.isIn(d.Team) }), m.actor, nil
}

func (v *Verifier) findDecision(caller Caller, in api.InTeam, id string) (*fold.Decision, teammate, error) {
	visible, _, err := v.visibleDecisions(caller, in)
	if err != nil {
		return nil, teammate{}, err
	}
	var found []*fold.Decision
	for _, d := range visible {
		if strings.HasPrefix(d.ID.String(), strings.ToLower(id)) {
			found = append(found, d)
		}
	}
	switch {
	case len(id) < minShortID || len(found) == 0:
		return nil, teammate{}, api.Invalid("`assent decide list` lists the ids.", "this team has no decision %.80q", id)
	case len(found) > 1:
		return nil, teammate{}, api.Invalid("Give more digits.", "%d decisions have an id that starts with %s", len(found), id)
	case caller.Role == Session:
		return found[0], v.personIn(caller, found[0].Team), nil
	}
	m, err := v.teammateOf(caller, in)
	return found[0], m, err
}

func (v *Verifier) describeDecision(d *fold.Decision, actor decisions.Actor) api.Decision {
	out := api.Decision{
		ID: d.ID, Team: policyOf(d.Agreement).Team, Summary: d.Summary(v.now()), Trace: d.Decision,
		YouDecide: d.Closed == nil && d.MayClose(actor),
	}
	out.AwaitsYou, out.LentToYou = d.Awaits(actor)
	out.Notes = append(out.Notes, v.relativesOf(d)...)
	if out.Result == decisions.Yes {
		out.Actionable = v.state.Decided(d.Team, d.Kind, d.State, v.now())
		if doubt := v.state.Doubt(d, v.now()); doubt != "" {
			out.Notes = append(out.Notes, "no rule of the team file relies on it: "+doubt)
		}
	}
	return out
}

// relativesOf shows up a question that was put again until the answer suited.
func (v *Verifier) relativesOf(d *fold.Decision) (notes []string) {
	for _, other := range slices.Backward(v.state.Decisions()) {
		if other == d || other.Team != d.Team || other.Kind != d.Kind || other.State != d.State {
			continue
		}
		if len(notes) == maxRelativesNoted {
			return append(notes, "and more often before that")
		}
		notes = append(notes, fmt.Sprintf("the same question was put in %s (%s)", other.ID.Short(), other.Summary(v.now()).Result))
	}
	return notes
}

// decided reports whether the project's latest decision of this kind on the commit is a yes.
func (v *Verifier) decided(machine, project, kind, commit string) bool {
	return v.state.Decided(approve.Subject{Type: fold.SubjectTeam, Machine: machine, Name: project}, kind, "commit:"+commit, v.now())
}

func shortState(state string) string {
	kind, sum, _ := strings.Cut(state, ":")
	return fmt.Sprintf("%.6s %.12s", kind, sum)
}
