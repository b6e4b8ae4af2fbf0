package fold

import (
	"cmp"
	"reflect"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants/decisions"
)

// DecisionRules replaces the owner-wide rules, by kind of decision.
type DecisionRules struct {
	Rules map[string]decisions.Rule `json:"rules"`
}

func (c *DecisionRules) check(_ *State, e *Entry) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{kind: SubjectDecisionRules}) {
		return malformed("owner-wide decision rules belong to no machine")
	}
	return nil
}

// OwnerWideRules returns the owner-wide rules, by kind of decision.
func (s *State) OwnerWideRules() map[string]decisions.Rule {
	if g := s.rulesNow(); g != nil {
		return g.Value.(*DecisionRules).Rules
	}
	return nil
}

// DecisionRule returns the rule for a kind of decision under a team's
// agreement, or nil. The team file's comes before the owner-wide one, unless no
// person ever signed it.
func (s *State) DecisionRule(agreement *Grant, kind string) *decisions.SetRule {
	var own *decisions.SetRule
	if rule, found := policyIn(agreement).Decisions[kind]; found {
		setter := s.setterOf(agreement, kind)
		if own = s.setRule(rule, setter); !setter.Signers.Told {
			return own
		}
	}
	return cmp.Or(s.OwnerWideRule(kind), own)
}

// OwnerWideRule returns the owner-wide rule for a kind of decision, or nil.
func (s *State) OwnerWideRule(kind string) *decisions.SetRule {
	rule, found := s.OwnerWideRules()[kind]
	if !found {
		return nil
	}
	wide := s.setRule(rule, s.rulesNow())
	wide.OwnerWide = true
	return wide
}

func sameRule(a, b *decisions.SetRule) bool {
	if a == nil || b == nil {
		return a == b
	}
	return reflect.DeepEqual(a.Resolved(), b.Resolved())
}

// setterOf looks past the agreements in which a seat only carried the rule over.
func (s *State) setterOf(g *Grant, kind string) *Grant {
	for g.Signers.Told {
		before := s.grants[g.Subjects[0].Base]
		if before == nil || !reflect.DeepEqual(policyIn(before).Decisions[kind], policyIn(g).Decisions[kind]) {
			break
		}
		g = before
	}
	return g
}

func (s *State) setRule(rule decisions.Rule, setter *Grant) *decisions.SetRule {
	set := &decisions.SetRule{Rule: rule, SetAt: s.eras.Real(setter.Time)}
	if setter.Signers.Told {
		set.SetBy = append(set.SetBy, s.ActorOf(setter.Asker))
	}
	for _, person := range s.SignedBy(setter) {
		set.SetBy = append(set.SetBy, personActor(person))
	}
	return set
}

// Decided reports whether the team's latest decision of this kind on this state
// is a yes that can be acted on.
func (s *State) Decided(team approve.Subject, kind, state string, now time.Time) bool {
	latest := s.latestDecision(team, kind, state)
	return latest != nil && latest.Closed.Verdict == decisions.Yes && s.Doubt(latest, now) == ""
}

func digestState(digest approve.Digest) string { return "sha256:" + digest.String() }

// latestDecision returns the last one to close with a yes or a no, or nil.
func (ds *decisionState) latestDecision(team approve.Subject, kind, state string) *Decision {
	return ds.latestDecisionWhere(team, kind, state, func(*Decision) bool { return true })
}

func (ds *decisionState) latestDecisionWhere(team approve.Subject, kind, state string, counts func(*Decision) bool) (latest *Decision) {
	for _, d := range ds.allDecisions {
		decides := d.Kind == kind && d.State == state && keyOf(d.Team) == keyOf(team) && d.Closed != nil && d.Closed.Verdict != decisions.None
		if decides && counts(d) && (latest == nil || d.closedAt > latest.closedAt) {
			latest = d
		}
	}
	return latest
}

// Doubt says why a closed decision cannot be acted on, or "". Any process of a
// machine can claim a seat, so claimed words need a person to have read them.
func (s *State) Doubt(d *Decision, now time.Time) string {
	switch {
	case s.rightHolds(d.Agreement, now) != nil:
		return "the team's agreement was revoked after it opened"
	case d.closedBySeat() && len(d.Claimed()) > 0:
		return "it rests on an agent whose name was not verified, and no person closed it"
	case d.closedBySeat() && d.Closed.Verdict == decisions.Yes && s.personSaidNo(d):
		return "a person said no on this state, and only a person can overturn that"
	}
	return s.theftOfDecision(d)
}

func (d *Decision) closedBySeat() bool {
	_, isSeat := policyIn(d.Agreement).Seats[d.Closed.By.Name]
	return isSeat
}

// personSaidNo reports whether the last person to decide d's question closed it with a no.
func (ds *decisionState) personSaidNo(d *Decision) bool {
	latest := ds.latestDecisionWhere(d.Team, d.Kind, d.State, func(other *Decision) bool { return !other.closedBySeat() })
	return latest != nil && latest.Closed.Verdict == decisions.No
}

// checkDecided demands a yes on a digest, if there is a rule for the kind.
func (s *State) checkDecided(agreement *Grant, kind string, digest approve.Digest, now time.Time) error {
	if s.DecisionRule(agreement, kind) == nil || s.Decided(agreement.Subjects[0], kind, digestState(digest), now) {
		return nil
	}
	return approve.Denied.Refuse("Open it with: assent decide open "+kind+" --digest "+digest.String(),
		"the rule for %s asks for a decision on %s, and none has closed with a yes", kind, digest.Short())
}
