package teamwork

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants/decisions"
)

const (
	closedDecisionsListed = 50
	minShortID            = 4
	maxOpeningsPerDay     = 1000 // in one team
	maxRelativesNoted     = 5
)

// OpenDecision puts a question to the caller's team.
func (h *Handlers) OpenDecision(u *ledger.Update, caller callers.Caller, in api.OpenDecision) (api.Decision, error) {
	m, err := teammateOf(u.View, caller, in.InTeam)
	if err != nil {
		return api.Decision{}, err
	}
	opening := in.Opening
	opening.Kind, opening.Producer = strings.ToLower(opening.Kind), strings.ToLower(cmp.Or(opening.Producer, m.asker.Seat))
	if opening.Producer == "" {
		return api.Decision{}, problem.Invalid("Give --producer with a seat or person:NAME.", "a decision must say whose work it is on")
	}
	named := []string{opening.Producer}
	if rule := u.DecisionRule(m.agreement, opening.Kind); rule != nil {
		named = slices.Concat(named, rule.Voices, []string{rule.Decider})
	}
	if err := cmp.Or(checkPeople(u.View, named...), checkOpeningRate(u.View, m)); err != nil {
		return api.Decision{}, err
	}
	e, err := u.Record(m.asker, ledger.Draft{
		Kind: fold.KindDecisionOpen, Subjects: m.about(fold.SubjectDecision), Content: fold.DecisionOpen(opening),
		Shown: display.Page{Title: fmt.Sprintf("Open a decision of %s on %s", opening.Kind, shown.ShortState(opening.State))},
	})
	if err != nil {
		return api.Decision{}, err
	}
	d, m, err := h.findDecision(u, caller, in.InTeam, e.ID.String())
	if err != nil {
		return api.Decision{}, err
	}
	return describeDecision(u.View, d, m.actor), nil
}

func checkOpeningRate(v *ledger.View, m teammate) error {
	since, recent := v.Now().AddDate(0, 0, -1), 0
	for _, d := range v.Decisions() {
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
func (h *Handlers) Decisions(u *ledger.Update, caller callers.Caller, in api.InTeam) (api.Decisions, error) {
	visible, actor, err := h.visibleDecisions(u, caller, in)
	out, closed := api.Decisions{Decisions: []api.Decision{}}, 0
	for _, d := range slices.Backward(visible) {
		if d.Closed != nil {
			closed++
		}
		if d.Closed == nil || closed <= closedDecisionsListed {
			out.Decisions = append(out.Decisions, describeDecision(u.View, d, actor))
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
func (h *Handlers) Decision(u *ledger.Update, caller callers.Caller, in DecisionID) (api.Decision, error) {
	d, m, err := h.findDecision(u, caller, in.InTeam, in.ID)
	if err != nil {
		return api.Decision{}, err
	}
	return describeDecision(u.View, d, m.actor), nil
}

// visibleDecisions first does what is due, so that no one reads a round that has closed as open.
func (h *Handlers) visibleDecisions(u *ledger.Update, caller callers.Caller, in api.InTeam) ([]*fold.Decision, decisions.Actor, error) {
	h.Rounds.Advance(u)
	if caller.Role == callers.Session {
		return u.Decisions(), u.ActorOf(caller.Asker()), u.Usable()
	}
	m, err := teammateOf(u.View, caller, in)
	if err != nil {
		return nil, m.actor, err
	}
	return slices.DeleteFunc(slices.Clone(u.Decisions()), func(d *fold.Decision) bool { return !m.isIn(d.Team) }), m.actor, nil
}

func (h *Handlers) findDecision(u *ledger.Update, caller callers.Caller, in api.InTeam, id string) (*fold.Decision, teammate, error) {
	visible, _, err := h.visibleDecisions(u, caller, in)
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
		return nil, teammate{}, problem.Invalid("`assent decide list` lists the ids.", "this team has no decision %.80q", id)
	case len(found) > 1:
		return nil, teammate{}, problem.Invalid("Give more digits.", "%d decisions have an id that starts with %s", len(found), id)
	case caller.Role == callers.Session:
		return found[0], personIn(u.View, caller, found[0].Team), nil
	}
	m, err := teammateOf(u.View, caller, in)
	return found[0], m, err
}

func describeDecision(v *ledger.View, d *fold.Decision, actor decisions.Actor) api.Decision {
	out := api.Decision{
		ID: d.ID, Team: d.Agreement.Policy().Team, Summary: d.Summary(v.Now()), Trace: d.Decision,
		YouDecide: d.Closed == nil && d.MayClose(actor),
	}
	out.AwaitsYou, out.LentToYou = d.Awaits(actor)
	for _, verdict := range []string{decisions.No, decisions.Yes, decisions.None} {
		trial := decisions.Event{Close: &decisions.Closing{State: d.State, Verdict: verdict, Reason: "a reason"}}
		if _, err := d.Apply(trial, decisions.Stamp{By: actor, Time: v.Now()}); err == nil {
			out.YouMayClose = append(out.YouMayClose, verdict)
		} else if out.YouDecide && verdict == decisions.Yes {
			out.Obstacle = err.Error()
		}
	}
	out.Notes = append(out.Notes, relativesOf(v, d)...)
	if out.Result == decisions.Yes {
		out.Actionable = v.Decided(d.Team, d.Kind, d.State, v.Now())
		if doubt := v.Doubt(d, v.Now()); doubt != "" {
			out.Notes = append(out.Notes, "no rule of the team file relies on it: "+doubt)
		}
	}
	return out
}

// relativesOf shows up a question that was put again until the answer suited.
func relativesOf(v *ledger.View, d *fold.Decision) (notes []string) {
	for _, other := range slices.Backward(v.Decisions()) {
		if other == d || other.Team != d.Team || other.Kind != d.Kind || other.State != d.State {
			continue
		}
		if len(notes) == maxRelativesNoted {
			return append(notes, "and more often before that")
		}
		notes = append(notes, fmt.Sprintf("the same question was put in %s (%s)", other.ID.Short(), other.Summary(v.Now()).Result))
	}
	return notes
}
