package fold

import (
	"slices"

	"example.com/assent/approve"
)

// An Entry is a ledger entry that has been read, and whose proofs verified.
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
	e, err := Read(raw)
	if err != nil {
		return nil, err
	}
	if e.Signers, err = authority.VerifyProofs(raw.Statement, e.Statement, raw.Proofs); err != nil {
		return nil, err
	}
	e.authority = authority
	return e, nil
}

// Read parses an entry without checking its proofs, for showing one that the
// state already holds. An unknown kind or version is refused.
func Read(raw approve.Entry) (*Entry, error) {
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
		return nil, approve.Unverifiable.Refuse("Upgrade Assent.", "the statement kind %q is not known to this program", statement.Kind)
	}
	e.content = e.kind.content()
	return e, statement.ReadContent(e.content)
}

// Value returns a pointer to the typed content, or nil for an authority step.
func (e *Entry) Value() any { return e.content }

// Attachments lists what the entry's signers read and agreed to. A step or a
// lessening lists none: a restore puts those back without theirs.
func (e *Entry) Attachments() []approve.Digest {
	if e.IsStep() || e.Lessens() {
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

// Lessens reports whether the entry only takes something back.
func (e *Entry) Lessens() bool { return e.kind != nil && e.kind.class == lessening }

func malformed(format string, args ...any) error {
	return approve.Unverifiable.Refuse("Ask again with a current version of Assent.", format, args...)
}
