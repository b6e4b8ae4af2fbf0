package fold

import (
	"iter"
	"maps"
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
	history
	subjectIndex
	decisionState

	authority *approve.Authority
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
	// ruleMoved holds, for each scope, the ledger's size after its rule last changed.
	ruleMoved map[string]int64

	teams  teamState
	gate   gateState
	memory memoryState

	arena arena
}

// New returns the state of an empty ledger, and the means to add to it.
func New() (*State, Writer) {
	s := &State{
		authority:    new(approve.Authority),
		positions:    map[approve.ID]int64{},
		provenances:  map[provenanceKey]*provenance{},
		grants:       map[approve.ID]*Grant{},
		subjectIndex: subjectIndex{},
		ruleMoved:    map[string]int64{},
	}
	return s, Writer{s}
}

// Authority returns who may sign now.
func (s *State) Authority() *approve.Authority { return s.authority }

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

// Grant returns the grant or setting with this id, or nil.
func (s *State) Grant(id approve.ID) *Grant { return s.grants[id] }

func (s *State) alter(subject approve.Subject) *subjectState {
	key := keyOf(subject)
	if s.subjectIndex[key] == nil {
		s.subjectIndex[key] = s.arena.states.keep(subjectState{})
	}
	return s.subjectIndex[key]
}
