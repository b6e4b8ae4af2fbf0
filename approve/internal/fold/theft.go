package fold

import (
	"cmp"
	"slices"
	"time"

	"example.com/assent/approve"
)

// void reports whether a theft has taken away signatures that a grant or setting
// needed. It is false for nil.
func (s *State) void(g *Grant) bool {
	return g != nil && !g.Signers.Told && s.quorumOf(g).Missing > 0
}

// Standing returns the newest setting about a subject that a stolen passkey did
// not sign, or nil. So reporting a theft also undoes what the thief silenced.
func (s *State) Standing(subject approve.Subject) *Grant {
	g := s.Current(subject)
	for s.void(g) {
		g = s.grants[g.Subjects[0].Base]
	}
	return g
}

// Setting is Standing for a subject that belongs to no machine.
func (s *State) Setting(subjectType, name string) *Grant {
	return s.Standing(approve.Subject{Type: subjectType, Name: name})
}

// rulesNow returns the setting with the owner-wide decision rules, or nil.
func (s *State) rulesNow() *Grant { return s.Setting(SubjectDecisionRules, "") }

// A basis is what let a seat act by itself, beside its right. The act falls with
// it: a thief can say yes to a decision, set a rule, or leave one out.
type basis struct {
	rules    *Grant
	decision *Decision
	// resumed is the resume without which the right would have been stopped. It is set for what people sign, too.
	resumed *resumption
}

// basisOf returns the basis of a seat's act on a digest, which rules for this kind of decision govern.
func (s *State) basisOf(agreement *Grant, kind string, digest approve.Digest) basis {
	b := basis{rules: s.rulesNow()}
	if s.DecisionRule(agreement, kind) != nil {
		b.decision = s.latestDecision(agreement.Subjects[0], kind, digestState(digest))
	}
	return b
}

// theftOfGrant says how a theft has ended a grant, or "". What it came through is not looked at.
func (s *State) theftOfGrant(g *Grant) string {
	return cmp.Or(s.directTheft(g), s.theftBehind(g.basis.decision, g.Via))
}

// theftBehind looks at the agreements under which a decision opened, up to one that the caller
// checks itself. It goes no deeper, so that a long chain of them cannot make a check slow.
func (s *State) theftBehind(d *Decision, checked *Grant) (theft string) {
	if d != nil {
		for g := d.Agreement; g != nil && g != checked && theft == ""; g = g.Via {
			theft = s.directTheft(g)
		}
	}
	return theft
}

func (s *State) directTheft(g *Grant) string {
	switch {
	case s.void(g):
		return "a passkey that signed it was reported stolen"
	case g.basis.resumed.stolen(s):
		return "a passkey that resumed what it relies on was reported stolen"
	case !g.Signers.Told:
		return ""
	case g.Kind() == approve.KindTeam && s.authority.RulesTeam(policyIn(g).Team, g.Time):
		return "a passkey that lifted the team's signing rule was reported stolen"
	}
	return s.theftOfBasis(g.basis)
}

func (s *State) theftOfBasis(b basis) string {
	return cmp.Or(s.theftOfRules(b.rules), s.theftOfDecision(b.decision))
}

func (s *State) theftOfRules(rules *Grant) string {
	if s.void(rules) {
		return "a passkey that set the decision rules at that time was reported stolen"
	}
	return ""
}

func (s *State) theftOfDecision(d *Decision) string {
	if d == nil {
		return ""
	}
	if slices.ContainsFunc(d.signatures, func(sig signature) bool { return !sig.stands(s) }) {
		return "a passkey that took part in the decision was reported stolen"
	}
	return s.theftOfRules(d.rules)
}

// AfterTheft returns the state as it would be after a report of theft. It is only
// for reading, and only until the next entry.
func (s *State) AfterTheft(keys []string, since time.Time) *State {
	after := *s
	after.authority = s.authority.Voiding(keys, since)
	return &after
}

// VoidRules counts the settings of the owner-wide decision rules that a theft has voided.
func (s *State) VoidRules() (count int) {
	for g := s.Current(approve.Subject{Type: SubjectDecisionRules}); g != nil; g = s.grants[g.Subjects[0].Base] {
		if s.void(g) {
			count++
		}
	}
	return count
}

// Loses reports whether a grant or setting holds for less in a later state.
func (s *State) Loses(after *State, g *Grant, now time.Time) bool {
	return len(s.Held(g, now)) > len(after.Held(g, now))
}
