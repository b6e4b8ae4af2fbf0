// Package safeguard holds the rules about people and keys that a new entry must
// meet beyond what the fold asks. The fold cannot ask them: it must go on
// accepting what earlier versions recorded. It does no I/O.
package safeguard

import (
	"crypto/ed25519"
	"slices"
	"time"

	"example.com/assent/approve"
)

// A History is an authority together with the steps that led to it.
type History struct {
	authority *approve.Authority
	steps     []step
}

type step struct {
	approve.Change
	kind   string
	id     approve.ID
	time   time.Time
	proofs []approve.Proof
}

// Read returns the history of an authority.
func Read(authority *approve.Authority) History {
	h := History{authority: authority}
	for _, entry := range authority.Trust().Authority {
		s := step{id: approve.StatementID(entry.Statement), time: entry.Time, proofs: entry.Proofs}
		if statement, err := approve.ParseStatement(entry.Statement); err == nil && statement.ReadContent(&s.Change) == nil {
			s.kind = statement.Kind
			h.steps = append(h.steps, s)
		}
	}
	return h
}

// has reports whether a step of this kind is about the target.
func (h History) has(kind, target string) bool {
	return slices.ContainsFunc(h.steps, func(s step) bool { return s.kind == kind && s.Target == target })
}

// PaperBehind returns the paper key that made one of the proofs, or nil.
func (h History) PaperBehind(challenge approve.Digest, proofs ...approve.Proof) approve.Bytes {
	message := append([]byte("assent-paper-v1\n"), challenge[:]...)
	for _, s := range h.steps {
		if s.kind == approve.KindPaperSet && slices.ContainsFunc(proofs, func(p approve.Proof) bool {
			return p.Type == approve.ProofPaper && ed25519.Verify(ed25519.PublicKey(s.PaperKey), message, p.Signature)
		}) {
			return s.PaperKey
		}
	}
	return nil
}

func (h History) name(id string) string {
	for _, s := range h.steps {
		if s.Person != nil && s.Person.ID == id {
			return s.Person.Name
		}
	}
	return "someone unknown"
}
