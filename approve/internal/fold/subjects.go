package fold

import (
	"slices"

	"example.com/assent/approve"
)

// A subjectIndex has the newest grant, revocation and stop of each subject.
type subjectIndex map[subjectKey]*subjectState

type subjectKey struct{ kind, machine, name string }

// subjectState holds sizes, not positions, so that zero means never.
type subjectState struct {
	current   *Grant
	revokedAt int64
	stoppedAt int64
}

func keyOf(s approve.Subject) subjectKey { return subjectKey{s.Type, s.Machine, s.Name} }

// Subject names a subject together with the statement that a new one would follow.
func (x subjectIndex) Subject(subjectType, machine, name string) approve.Subject {
	subject := approve.Subject{Type: subjectType, Machine: machine, Name: name}
	if current := x.Current(subject); current != nil {
		subject.Base = current.ID
	}
	return subject
}

// Current returns the newest grant or setting about a subject, in force or not.
func (x subjectIndex) Current(subject approve.Subject) *Grant { return x.about(keyOf(subject)).current }

// Newest returns, newest first, the grants and settings that are current for at
// least one subject and that keep accepts. It visits every subject.
func (x subjectIndex) Newest(keep func(*Grant) bool) []*Grant {
	var found []*Grant
	for _, state := range x {
		if state.current != nil && keep(state.current) {
			found = append(found, state.current)
		}
	}
	slices.SortFunc(found, func(a, b *Grant) int { return int(b.Position - a.Position) })
	return slices.Compact(found)
}

func (x subjectIndex) about(key subjectKey) subjectState {
	if state := x[key]; state != nil {
		return *state
	}
	return subjectState{}
}

// stoppedAt returns the ledger's size after the last stop that covers a subject.
func (x subjectIndex) stoppedAt(subject approve.Subject) int64 {
	return max(x.about(keyOf(subject)).stoppedAt,
		x.about(subjectKey{kind: SubjectMachine, machine: subject.Machine}).stoppedAt,
		x.about(subjectKey{kind: SubjectLedger}).stoppedAt)
}
