package approve

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"example.com/assent/approve/internal/strict"
	"example.com/assent/webauthn/webauthntest"
)

const testOrigin = "https://assent.example.org"

// A phone is a passkey with the person whom it signs for.
type phone struct {
	*webauthntest.Passkey
	person string
}

func newPhone(person string) phone {
	return phone{webauthntest.New(testOrigin, webauthntest.EdDSA()), person}
}

func (p phone) id() string { return Bytes(p.ID()).String() }

func (p phone) key() *Key {
	made := p.Key()
	return &Key{ID: made.ID, PublicKey: made.PublicKey, Person: p.person, Name: "Phone", Origin: made.Origin, RPID: made.RPID}
}

func (p phone) prove(id ID) Proof {
	a := p.Sign(id[:])
	return Proof{ProofPasskey, p.ID(), a.AuthenticatorData, a.ClientDataJSON, a.Signature}
}

func seededKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func publicOf(key ed25519.PrivateKey) Bytes { return Bytes(key.Public().(ed25519.PublicKey)) }

// A chain grows an authority, one minute a step. A copy of it is a fork.
type chain struct {
	*Authority
	t        testing.TB
	now      time.Time
	verifier ed25519.PrivateKey
	// The owner ada has two passkeys, and the owner bo has one.
	ada, adasTablet, bo phone
}

func newChain(t testing.TB) *chain {
	c := &chain{
		Authority: new(Authority), t: t, now: time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC), verifier: seededKey(1),
		ada: newPhone("ada"), adasTablet: newPhone("ada"), bo: newPhone("bo"),
	}
	c.must(c.take(KindGenesis, Change{
		Person: &Person{"ada", "Ada", Owner}, Key: c.ada.key(), Machine: &Machine{"laptop", "Laptop", "ada", "token"}, VerifierKey: publicOf(c.verifier),
	}, c.ada))
	c.must(c.take(KindKeyAdd, Change{Key: c.adasTablet.key()}, c.adasTablet, c.ada))
	c.must(c.take(KindPersonAdd, Change{Person: &Person{"bo", "Bo", Owner}, Key: c.bo.key()}, c.bo, c.ada))
	return c
}

func (c *chain) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *chain) entry(kind string, subject Subject, asker Asker, content any, signers ...phone) Entry {
	c.now = c.now.Add(time.Minute)
	raw, err := strict.Marshal(content)
	c.must(err)
	statement, err := strict.Marshal(Statement{
		Kind: kind, Version: 1, Ledger: c.Ledger(), Subjects: []Subject{subject}, Asker: asker,
		Deadline: c.now.Add(time.Hour), Nonce: make(Bytes, nonceSize), Content: raw,
	})
	c.must(err)
	entry := Entry{Time: c.now, Statement: statement}
	for _, signer := range signers {
		entry.Proofs = append(entry.Proofs, signer.prove(StatementID(statement)))
	}
	return entry
}

func (c *chain) stepEntry(kind string, change Change, signers ...phone) Entry {
	return c.entry(kind, Subject{Type: "authority", Base: c.Last()}, Asker{}, change, signers...)
}

func (c *chain) extend(entry Entry) error {
	next, err := c.Extend(entry)
	if err == nil {
		c.Authority = next
	}
	return err
}

func (c *chain) take(kind string, change Change, signers ...phone) error {
	return c.extend(c.stepEntry(kind, change, signers...))
}

// vouch takes a step with an Ed25519 proof beside the passkeys'.
func (c *chain) vouch(proofType string, key ed25519.PrivateKey, kind string, change Change, signers ...phone) error {
	entry := c.stepEntry(kind, change, signers...)
	entry.Proofs = append(entry.Proofs, SignProof(proofType, key, StatementID(entry.Statement)))
	return c.extend(entry)
}

func twoOfTwo(name string, covers ...string) *SigningRule {
	return &SigningRule{Name: name, Need: 2, People: []string{"ada", "bo"}, Covers: covers, AskerCounts: true}
}

// release returns the receipt of commit "c" for production, whoever signed it.
func (c *chain) release(signers ...phone) Receipt {
	subject := Subject{Type: "commit", Machine: "laptop", Name: "production:c"}
	return c.receiptOf(c.entry(KindCommit, subject, Asker{Machine: "laptop", Person: "ada"}, CommitContent{"c", "production"}, signers...))
}

// receiptOf proves an entry as the second of two leaves.
func (c *chain) receiptOf(entry Entry) Receipt {
	entry.Position = 1
	sibling := Digest{1}
	head, err := Head{Size: 2, Root: Digest(tlog.NodeHash(tlog.Hash(sibling), tlog.Hash(entry.Leaf())))}.Sign(c.Ledger(), c.verifier)
	c.must(err)
	return Receipt{receiptVersion, entry.Statement, entry.Proofs, entry.Position, entry.Time, []Digest{sibling}, head, c.Trust().Authority}
}

// liveKeys leaves out the passkeys that would spoil an entry by being unknown.
func (c *chain) liveKeys(phones []phone) []phone {
	return slices.DeleteFunc(slices.Clone(phones), func(p phone) bool { _, live := c.Key(p.id()); return !live })
}

func checkRelease(r Receipt, trust Trust) error {
	_, err := r.VerifyCommit(trust, "c", "production")
	return err
}

func wantRefusal(t *testing.T, err error, reason Reason, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Reason != reason || !strings.Contains(refusal.Message, text) {
		t.Errorf("got %#v, want the refusal %s with %q", err, reason, text)
	}
}
