package fold

import (
	"slices"
	"time"

	"example.com/assent/approve"
)

// An Entry is a ledger entry whose proofs verified. Only [Verify] and [State.Recall] make one.
type Entry struct {
	Raw approve.Entry
	ID  approve.ID
	approve.Statement
	Signers approve.Signers

	kind      *kind // nil for a step of the authority chain
	content   content
	leaf      approve.Digest
	authority *approve.Authority // the one that verified the proofs
}

// Verify reads an entry and checks its proofs. It is safe to call from many
// goroutines, which is how a long ledger is verified on all cores.
func Verify(authority *approve.Authority, raw approve.Entry) (*Entry, error) {
	e, err := read(raw)
	if err != nil {
		return nil, err
	}
	if e.Signers, err = authority.VerifyProofs(raw.Statement, e.Statement, raw.Proofs); err != nil {
		return nil, err
	}
	e.authority = authority
	return e, nil
}

// At returns the entry in another place. No proof covers its position or time.
func (e *Entry) At(position int64, at time.Time) *Entry {
	placed := *e
	placed.Raw.Position, placed.Raw.Time = position, at
	placed.leaf = placed.Raw.Leaf()
	return &placed
}

// Recall reads back an entry that the state already holds, or returns false if raw is not one.
func (s *State) Recall(raw approve.Entry) (*Entry, bool) {
	if !s.Holds(raw) {
		return nil, false
	}
	e, err := read(raw)
	return e, err == nil
}

// OutlivesRestore reports whether a stored entry says that it is an authority step,
// a revocation, a stop or about the clock. It checks no proof.
func OutlivesRestore(raw approve.Entry) (bool, error) {
	e, err := read(raw)
	return err == nil && (e.IsStep() || e.HoldsAtAnyTime()), err
}

// read refuses an unknown kind or version.
func read(raw approve.Entry) (*Entry, error) {
	statement, err := approve.ParseStatement(raw.Statement)
	if err != nil {
		return nil, err
	}
	e := &Entry{Raw: raw, ID: approve.StatementID(raw.Statement), Statement: statement, leaf: raw.Leaf()}
	if statement.IsStep() {
		return e, nil
	}
	var known bool
	if e.kind, known = kindNamed(statement.Kind); !known {
		return nil, approve.Unverifiable.Refuse("Upgrade Assent.", "the entry kind %q is not known to this program", statement.Kind)
	}
	e.content = e.kind.content()
	return e, statement.ReadContent(e.content)
}

// Value returns a pointer to the typed content, or nil for an authority step.
func (e *Entry) Value() any { return e.content }

// Attachments lists what the entry's signers read and agreed to. One that
// outlives a restore lists none, since it is put back without them.
func (e *Entry) Attachments() []approve.Digest {
	if e.IsStep() || e.HoldsAtAnyTime() {
		return nil
	}
	named := []approve.Digest{e.Shown, e.Reason}
	var files []approve.File
	switch content := e.content.(type) {
	case *Files:
		files = content.Files
	case *Team:
		files = content.Files
	case *Exec:
		named = append(named, content.Command)
	case *Permit:
		named = append(named, content.Terms)
	}
	for _, file := range files {
		named = append(named, file.Text)
	}
	return slices.DeleteFunc(named, approve.Digest.IsZero)
}

// TakesBack reports whether the entry only takes something back.
func (e *Entry) TakesBack() bool { return e.kind != nil && e.kind.class == takeBack }

// HoldsAtAnyTime reports whether the entry can be recorded whatever the clock says.
func (e *Entry) HoldsAtAnyTime() bool { return e.TakesBack() || e.kind != nil && e.kind.class == mend }

func malformed(format string, args ...any) error {
	return approve.Unverifiable.Refuse("Ask again with a current version of Assent.", format, args...)
}
