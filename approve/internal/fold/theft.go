package fold

import "example.com/assent/approve"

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

// rulesNow returns the setting with the owner-wide decision rules, or nil. Whatever
// seats settle among themselves keeps it, and falls with it: a thief can widen
// what they may do by setting a rule, or by leaving one out.
func (s *State) rulesNow() *Grant { return s.Setting(SubjectDecisionRules, "") }

const underVoidRules = "a passkey that set the decision rules at that time was reported stolen"
