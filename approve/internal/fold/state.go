package fold

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/eras"
)

// The types of subject that the fold itself knows.
const (
	SubjectLedger  = "ledger"
	SubjectMachine = "machine"
	SubjectFile    = "file"
	SubjectTeam    = "team"
	SubjectCommand = "command"
	SubjectCommit  = "commit"
)

// State is what holds after some number of entries. Reading it from many
// goroutines is safe while no entry is being committed.
type State struct {
	authority *approve.Authority
	tree      tree
	head      approve.Head
	time      time.Time
	restored  time.Time // when the last backup to be restored was made
	// restoredAt is the ledger's size after that restore.
	restoredAt int64
	restoredOn time.Time // when that restore was recorded
	// lastStop is the ledger's size after the newest stop of any kind.
	lastStop int64
	eras     eras.Eras
	clockAt  int64 // the ledger's size when the last of them began

	positions   map[approve.ID]int64 // of the entries that are not in grants
	provenances map[provenanceKey]*provenance
	grants      map[approve.ID]*Grant
	subjects    map[subjectKey]*subjectState
	// ruleMoved holds, for each scope, the ledger's size after its rule last changed.
	ruleMoved map[string]int64

	teams     teamState
	gate      gateState
	decisions decisionState

	arena arena
}

type subjectKey struct{ kind, machine, name string }

// subjectState holds sizes, not positions, so that zero means never.
type subjectState struct {
	current   *Grant
	revokedAt int64
	stoppedAt int64
}

func keyOf(s approve.Subject) subjectKey { return subjectKey{s.Type, s.Machine, s.Name} }

// New returns the state of an empty ledger, and the means to add to it.
func New() (*State, Writer) {
	s := &State{
		authority:   new(approve.Authority),
		positions:   map[approve.ID]int64{},
		provenances: map[provenanceKey]*provenance{},
		grants:      map[approve.ID]*Grant{},
		subjects:    map[subjectKey]*subjectState{},
		ruleMoved:   map[string]int64{},
	}
	return s, Writer{s}
}

// Authority returns who may sign now.
func (s *State) Authority() *approve.Authority { return s.authority }

// Head returns the ledger's head.
func (s *State) Head() approve.Head { return s.head }

// Time returns the stamp of the newest entry.
func (s *State) Time() time.Time { return s.time }

// Restored reports whether the ledger came from a backup that no owner has
// accepted yet, and when that backup was made.
func (s *State) Restored() (backup time.Time, waiting bool) {
	return s.restored, s.head.Epoch > s.authority.Epoch()
}

// RestoredOn returns when the last restore was recorded, or the zero time.
func (s *State) RestoredOn() time.Time { return s.restoredOn }

// Position returns where a statement is in the ledger.
func (s *State) Position(id approve.ID) (int64, bool) {
	if g := s.grants[id]; g != nil {
		return g.Position, true
	}
	position, ok := s.positions[id]
	return position, ok
}

// WithPrefix returns the statements whose id starts with these hex digits.
func (s *State) WithPrefix(prefix string) []approve.ID {
	var ids []approve.ID
	for _, all := range []iter.Seq[approve.ID]{maps.Keys(s.grants), maps.Keys(s.positions)} {
		for id := range all {
			if strings.HasPrefix(id.String(), prefix) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Subject names a subject together with the statement that a new one would follow.
func (s *State) Subject(subjectType, machine, name string) approve.Subject {
	subject := approve.Subject{Type: subjectType, Machine: machine, Name: name}
	if current := s.Current(subject); current != nil {
		subject.Base = current.ID
	}
	return subject
}

// Current returns the newest grant or setting about a subject, in force or not.
func (s *State) Current(subject approve.Subject) *Grant { return s.about(keyOf(subject)).current }

// Grant returns the grant or setting with this id, or nil.
func (s *State) Grant(id approve.ID) *Grant { return s.grants[id] }

// Newest returns, newest first, the grants and settings that are current for at
// least one subject and that keep accepts. It visits every subject.
func (s *State) Newest(keep func(*Grant) bool) []*Grant {
	var found []*Grant
	for _, state := range s.subjects {
		if state.current != nil && keep(state.current) {
			found = append(found, state.current)
		}
	}
	slices.SortFunc(found, func(a, b *Grant) int { return int(b.Position - a.Position) })
	return slices.Compact(found)
}

func (s *State) about(key subjectKey) subjectState {
	if state := s.subjects[key]; state != nil {
		return *state
	}
	return subjectState{}
}

func (s *State) alter(subject approve.Subject) *subjectState {
	key := keyOf(subject)
	if s.subjects[key] == nil {
		s.subjects[key] = s.arena.states.keep(subjectState{})
	}
	return s.subjects[key]
}

// stoppedAt returns the ledger's size after the last stop that covers a subject.
func (s *State) stoppedAt(subject approve.Subject) int64 {
	return max(s.about(keyOf(subject)).stoppedAt,
		s.about(subjectKey{kind: SubjectMachine, machine: subject.Machine}).stoppedAt,
		s.about(subjectKey{kind: SubjectLedger}).stoppedAt)
}
