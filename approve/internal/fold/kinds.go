// Package fold computes what holds now from the ledger's entries. It does no
// I/O: entries and times are handed in.
//
// An entry is first verified ([Verify]), then held against the state
// ([Writer.Prepare]), and only applied ([Pending.Commit]) once it is on disk.
package fold

import (
	"time"

	"example.com/assent/approve"
)

// A class says how the fold treats a kind of statement.
type class int

const (
	// A grant widens what its subjects may do, until it is replaced or taken back.
	grant class = iota
	// A setting is signed like a grant, but no revocation or stop touches it.
	setting
	// A takeBack is a revocation or a stop. It ignores base, seen and deadline, and one owner
	// or the subject's own machine is enough.
	takeBack
	// A lift ends a stop. It is signed like a grant, and leaves none behind.
	lift
	// A mend is about the clock. It widens nothing, so like a takeBack it ignores base, seen and
	// deadline, and outlives a restore. Only a person can sign it.
	mend
	// A record is something said that widens nothing. Its content judges who may say it.
	record
)

// A kind is one row of the table of statements.
type kind struct {
	name    string
	class   class
	content func() content
	// once marks a grant that is spent by its first use.
	once bool
	// outlastsStop marks a grant that holds again when its team resumes.
	outlastsStop bool
}

// content is the typed content of a statement. It may also be an applier, an
// expirer or a delegated.
type content interface {
	// check refuses what the state does not allow. It changes nothing, and is
	// also called before anyone has signed.
	check(s *State, e *Entry) error
	// scopes names the scopes whose signing rules cover the statement. With none,
	// one owner is enough; each kind must say so itself, in scopes.go.
	scopes(s *State, e *Entry) []string
}

// An applier keeps state of its own. It runs once the entry is on disk, so it cannot fail.
type applier interface {
	apply(s *State, e *Entry)
}

// An expirer is a grant that ends by itself. The zero time means never.
type expirer interface {
	expires(landed time.Time, statement approve.Statement) time.Time
}

// A delegated grant may rest on the verifier's word, if the right that it
// relies on allows exactly this.
type delegated interface {
	allowedBy(s *State, e *Entry, right *Grant) error
}

// A personal record is one that a person signs. It says for itself whose passkey it needs.
type personal interface {
	quorum(s *State, e *Entry) approve.Quorum
}

// A spendable grant says for itself whether its first use spends it.
type spendable interface {
	isOnce() bool
}

func kindTables() [][]kind {
	return [][]kind{coreKinds, teamKinds, gateKinds, projectKinds, channelKinds, decisionKinds, pipelineKinds}
}

func kindNamed(name string) (*kind, bool) {
	for _, table := range kindTables() {
		for i := range table {
			if table[i].name == name {
				return &table[i], true
			}
		}
	}
	return nil, false
}
