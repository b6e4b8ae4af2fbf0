package safeguard

import (
	"crypto/ed25519"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/webauthn/webauthntest"
)

// A signer is a passkey, or a paper key or the verifier's.
type signer interface {
	prove(approve.ID) approve.Proof
}

type phone struct {
	approve.Key
	passkey *webauthntest.Passkey
}

func newPhone(person string, options ...webauthntest.Option) phone {
	passkey := webauthntest.New("https://assent.example.org", options...)
	made := passkey.Key()
	return phone{approve.Key{ID: made.ID, PublicKey: made.PublicKey, Person: person, Name: "Phone", Origin: made.Origin, RPID: made.RPID}, passkey}
}

func (p phone) id() string { return p.ID.String() }

func (p phone) twin(person string) phone {
	p.ID, p.Person = approve.Bytes(rand.Text()), person
	return p
}

func (p phone) prove(id approve.ID) approve.Proof {
	signed := p.passkey.Sign(id[:])
	return approve.Proof{Type: approve.ProofPasskey, CredentialID: p.ID, Signature: signed.Signature, ClientDataJSON: signed.ClientDataJSON, AuthenticatorData: signed.AuthenticatorData}
}

type plainKey struct {
	proofType string
	public    approve.Bytes
	private   ed25519.PrivateKey
}

func newPlainKey(proofType string) plainKey {
	public, private, _ := ed25519.GenerateKey(nil)
	return plainKey{proofType, approve.Bytes(public), private}
}

func (k plainKey) prove(id approve.ID) approve.Proof {
	return approve.SignProof(k.proofType, k.private, id)
}

// A world records whatever the fold accepts, as a verifier without these rules did.
type world struct {
	t         *testing.T
	authority *approve.Authority
	now       time.Time
	verifier  plainKey
	ada       phone
}

func newWorld(t *testing.T, options ...webauthntest.Option) *world {
	w := &world{t, new(approve.Authority), time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), newPlainKey(approve.ProofTold), newPhone("Ada", options...)}
	w.record(approve.KindGenesis, approve.Change{
		Person: &approve.Person{ID: "Ada", Name: "Ada", Role: approve.Owner}, Key: &w.ada.Key,
		Machine: &approve.Machine{ID: "m", Name: "Laptop", Person: "Ada", Token: "t"}, VerifierKey: w.verifier.public,
	}, w.ada)
	return w
}

// record returns the step's id. The clock then stands between this step and the next.
func (w *world) record(kind string, change approve.Change, signers ...signer) string {
	w.t.Helper()
	content, _ := strict.Marshal(change)
	entry := approve.Entry{Time: w.now.Add(time.Minute)}
	entry.Statement, _ = strict.Marshal(approve.Statement{
		Kind: kind, Version: 1, Ledger: w.authority.Ledger(), Content: content, Deadline: entry.Time, Nonce: make([]byte, 32),
		Subjects: []approve.Subject{{Type: "authority", Base: w.authority.Last()}},
	})
	for _, s := range signers {
		entry.Proofs = append(entry.Proofs, s.prove(approve.StatementID(entry.Statement)))
	}
	next, err := w.authority.Extend(entry)
	if err != nil {
		w.t.Fatal(err)
	}
	w.authority, w.now = next, entry.Time.Add(time.Minute)
	return next.Last().String()
}

func (w *world) add(p phone, by ...signer) phone {
	w.record(approve.KindKeyAdd, approve.Change{Key: &p.Key}, append(by, p)...)
	return p
}

func (w *world) invite(p phone, role string) phone {
	w.record(approve.KindPersonAdd, approve.Change{Person: &approve.Person{ID: p.Person, Name: p.Person, Role: role}, Key: &p.Key}, p, w.ada)
	return p
}

func (w *world) paper(person string, by ...signer) plainKey {
	paper := newPlainKey(approve.ProofPaper)
	w.record(approve.KindPaperSet, approve.Change{Target: person, PaperKey: paper.public}, by...)
	return paper
}

func (w *world) recovery(paper plainKey, since time.Time, lost phone) string {
	fresh := newPhone(lost.Person)
	return w.record(approve.KindRecoveryStart, approve.Change{Key: &fresh.Key, Lost: []string{lost.id()}, Since: since}, fresh, paper)
}

func (w *world) rule(need int, askerCounts bool, people ...string) approve.SigningRule {
	rule := approve.SigningRule{Name: "release", Need: need, People: people, Covers: []string{"audience:production"}, AskerCounts: askerCounts}
	w.record(approve.KindRuleSet, approve.Change{Rule: &rule}, w.ada)
	return rule
}

func (w *world) guard(opening ...Claim) Guard { return New(w.authority, opening) }

var (
	aGrant = Act{Kind: approve.KindCommit}
	aStep  = Act{Kind: approve.KindMachineAdd}
)

// want expects an error with this text, or none for "".
func want(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}
