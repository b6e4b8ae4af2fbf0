package fold

import (
	"strings"

	"example.com/assent/approve"
)

// Everywhere starts the subject's name of a permit for all of a machine's projects. It is not
// a field of the content, which an earlier version could then no longer check in an export.
const Everywhere = "all-"

func (s *State) noteEverywhere(e *Entry) {
	if !strings.HasPrefix(e.Subjects[0].Name, Everywhere) {
		return
	}
	key := keyOf(approve.Subject{Type: KindPermit, Machine: e.Asker.Machine})
	if s.gate[key] == nil {
		s.gate[key] = &answers{}
	}
	s.gate[key].lasting = append(s.gate[key].lasting, s.grants[e.ID])
}

// PermitsEverywhere returns a machine's permits for all projects, as [State.LastingPermits] does a team's.
func (s *State) PermitsEverywhere(machine string) []*Grant {
	if answered := s.gate[keyOf(approve.Subject{Type: KindPermit, Machine: machine})]; answered != nil {
		return answered.lasting
	}
	return nil
}

// SignedEnoughFor reports whether a permit's signers could also have agreed to a team.
func (s *State) SignedEnoughFor(permit, team *Grant) bool {
	return s.teamQuorum(permit.Asker, team.scopes, permit.Signers, permit.Time).Missing == 0
}
