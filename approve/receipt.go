package approve

import (
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"
)

// A Receipt shows that a statement was signed and recorded.
type Receipt struct {
	Version   int       `json:"version"`
	Statement Bytes     `json:"statement"`
	Proofs    []Proof   `json:"proofs"`
	Position  int64     `json:"position"`
	Time      time.Time `json:"time"`
	// Inclusion proves that the entry lies under Head.
	Inclusion []Digest   `json:"inclusion"`
	Head      SignedHead `json:"head"`
	// Authority is the chain from its first step. It may be left out for a
	// checker that already has it.
	Authority []Entry `json:"authority,omitempty"`
}

// Recorded is a statement whose proofs and place in the ledger have been checked.
type Recorded struct {
	ID        ID
	Statement Statement
	Time      time.Time
	Signers   Signers
	// People lists who signed. It is empty for the verifier's word alone.
	People []Person
}

// ParseReceipt reads a receipt. It checks nothing but its form.
func ParseReceipt(data []byte) (Receipt, error) {
	var r Receipt
	err := parseDocument("receipt", data, &r, &r.Version, receiptVersion)
	return r, err
}

// VerifyFile checks that people agreed to a file with this SHA-256. Where the
// file was, and on which machine, is in the statement.
func (r Receipt) VerifyFile(trust Trust, sha256 Digest) (Recorded, error) {
	recorded, err := r.verifyUnder(trust)
	if err != nil {
		return Recorded{}, err
	}
	files, err := recorded.Statement.Files()
	if err != nil {
		return Recorded{}, err
	}
	if !slices.ContainsFunc(files, func(f File) bool { return f.SHA256 == sha256 }) {
		return Recorded{}, Changed.Refuse("Use the file that was signed, or agree to this one.", "the receipt is not for these bytes")
	}
	return recorded, nil
}

// VerifyCommit checks that people agreed to this commit for this audience.
func (r Receipt) VerifyCommit(trust Trust, commit, audience string) (Recorded, error) {
	recorded, err := r.verifyUnder(trust)
	if err != nil {
		return Recorded{}, err
	}
	next := "Ask for it: assent agree --commit " + commit + " --for " + audience
	if kind := recorded.Statement.Kind; kind != KindCommit {
		return Recorded{}, Unsigned.Refuse(next, "the receipt is for an entry of kind %q, not for a commit", kind)
	}
	var content CommitContent
	switch err := recorded.Statement.ReadContent(&content); {
	case err != nil:
		return Recorded{}, err
	case content.Audience != audience:
		return Recorded{}, Unsigned.Refuse(next, "the receipt is for %q, not for %q", content.Audience, audience)
	case content.Commit != commit:
		return Recorded{}, Changed.Refuse(next, "the receipt is for commit %s, not for %s", content.Commit, commit)
	}
	return recorded, nil
}

func (r Receipt) verifyUnder(trust Trust) (Recorded, error) {
	trusted, err := trust.Verify()
	if err != nil {
		return Recorded{}, err
	}
	authority, err := trusted.Merge(r.Authority)
	if err != nil {
		return Recorded{}, err
	}
	recorded, err := authority.VerifySigned(r)
	// Nothing shows that a receipt's own steps ever landed. If they could name the verifier's
	// key, one owner could vouch for any time and asker, and so get round a rule.
	if err == nil && authority != trusted && trusted.checkInclusion(r) != nil {
		return Recorded{}, Unverifiable.Refuse("If the verifier's key was replaced, export the trust file again.",
			"the receipt's checkpoint is signed by a key that the trust file does not name")
	}
	return recorded, err
}

// VerifySigned checks that a receipt's statement was recorded, in time, with
// the signatures of as many people as it needed. What the statement says is
// for the caller to check.
func (a *Authority) VerifySigned(r Receipt) (Recorded, error) {
	recorded, err := a.VerifyRecorded(r)
	if err != nil {
		return Recorded{}, err
	}
	if recorded.Signers.Told {
		return Recorded{}, Unsigned.Refuse("Have an owner sign it.", "no person signed this: it is only the verifier's word")
	}
	scopes, err := recorded.Statement.scopes()
	if err != nil {
		return Recorded{}, err
	}
	quorum := a.Quorum(recorded.Statement.Asker, scopes, recorded.Signers, r.Time)
	if err := quorum.Err(); err != nil {
		if len(recorded.People) < len(recorded.Signers.Keys) && len(quorum.Signed) == 0 {
			return Recorded{}, Revoked.Refuse("Ask again.", "the passkey that signed this was reported stolen")
		}
		return Recorded{}, err
	}
	recorded.People = quorum.Signed
	return recorded, nil
}

// VerifyRecorded checks a receipt's proofs and its place in the ledger, and not
// whether those proofs were enough. On its own it is never a yes.
func (a *Authority) VerifyRecorded(r Receipt) (Recorded, error) {
	statement, err := ParseStatement(r.Statement)
	if err != nil {
		return Recorded{}, err
	}
	if statement.Ledger != a.ledger {
		return Recorded{}, Unverifiable.Refuse("Use the trust file of the signed record that this came from.",
			"this belongs to signed record %s, and the trusted signed record is %s", statement.Ledger.Short(), a.ledger.Short())
	}
	if err := a.checkInclusion(r); err != nil {
		return Recorded{}, err
	}
	if r.Time.After(statement.Deadline) {
		return Recorded{}, Expired.Refuse("Ask again.", "it was recorded after its deadline")
	}
	then := a.before(r.Time)
	signers, err := then.VerifyProofs(r.Statement, statement, r.Proofs)
	if err != nil {
		return Recorded{}, err
	}
	return Recorded{StatementID(r.Statement), statement, r.Time, signers, then.peopleOf(signers, r.Time)}, nil
}

// checkInclusion accepts a head signed by any verifier key since the entry was
// recorded, so that a receipt outlives the replacement of that key.
func (a *Authority) checkInclusion(r Receipt) error {
	if !r.Time.Equal(r.Time.Truncate(time.Millisecond)) {
		return unverifiable("the receipt's time is not in whole milliseconds")
	}
	head, err := a.OpenHead(r.Head)
	for at, then := a, a.before(r.Time); err != nil && at != then; at = at.prev {
		if at.step.statement.Kind == KindVerifierReplace {
			head, err = at.prev.OpenHead(r.Head)
		}
	}
	if err != nil {
		return err
	}
	leaf := Entry{r.Position, r.Time, r.Statement, r.Proofs}.Leaf()
	if tlog.CheckRecord(hashes(r.Inclusion), head.Size, tlog.Hash(head.Root), r.Position, tlog.Hash(leaf)) != nil {
		return unverifiable("the receipt's entry is not in the signed record")
	}
	return nil
}
