package ledgertest

import (
	"crypto/ed25519"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/webauthn/webauthntest"
)

// A Signer is a [Phone] or a [Paper].
type Signer interface {
	Prove(challenge approve.Digest) approve.Proof
}

// Proofs has each signer sign a statement.
func Proofs(statement approve.Bytes, signers ...Signer) (proofs []approve.Proof) {
	for _, signer := range signers {
		proofs = append(proofs, signer.Prove(approve.StatementID(statement)))
	}
	return proofs
}

// A Phone holds one person's passkey for [Origin].
type Phone struct {
	Key approve.Key
	// Passkey also answers a pairing's challenge, with Create.
	Passkey *webauthntest.Passkey
}

// NewPhone makes a passkey that no ledger knows yet.
func NewPhone(person string) Phone {
	passkey := webauthntest.New(Origin)
	made := passkey.Key()
	return Phone{approve.Key{ID: made.ID, PublicKey: made.PublicKey, Person: person, Name: "Phone", Origin: made.Origin, RPID: made.RPID}, passkey}
}

// ID is how steps name the passkey.
func (p Phone) ID() string { return p.Key.ID.String() }

// Prove signs a statement's id, or a sign-in's challenge.
func (p Phone) Prove(challenge approve.Digest) approve.Proof {
	signed := p.Passkey.Sign(challenge[:])
	return approve.Proof{
		Type: approve.ProofPasskey, CredentialID: p.Key.ID,
		Signature: signed.Signature, ClientDataJSON: signed.ClientDataJSON, AuthenticatorData: signed.AuthenticatorData,
	}
}

// A Paper is a paper key.
type Paper struct{ private ed25519.PrivateKey }

// NewPaper makes a paper key that no ledger knows yet.
func NewPaper() Paper { return Paper{ed25519.NewKeyFromSeed(seal.Random())} }

// Public returns the half that the ledger keeps.
func (p Paper) Public() approve.Bytes { return approve.Bytes(p.private.Public().(ed25519.PublicKey)) }

// Prove signs a statement's id.
func (p Paper) Prove(challenge approve.Digest) approve.Proof {
	return approve.SignProof(approve.ProofPaper, p.private, challenge)
}
