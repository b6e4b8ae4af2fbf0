package approve

import (
	"bytes"
	"slices"

	"example.com/assent/webauthn"
)

// Signers says whose proofs on a statement verified.
type Signers struct {
	// Keys holds the ids of the passkeys, in base64url.
	Keys []string
	// Told is set when the verifier vouched that a seat or machine said it.
	Told bool

	newKey bool  // the key that the statement adds has signed it
	paper  Bytes // the paper key that signed
}

// VerifyProofs checks every proof on a statement's bytes. One bad proof refuses
// them all. Whether the signers are enough is for [Authority.Quorum] to say.
func (a *Authority) VerifyProofs(statement []byte, parsed Statement, proofs []Proof) (Signers, error) {
	if parsed.Ledger != a.ledger {
		return Signers{}, unverifiable("this belongs to signed record %s, not to %s", parsed.Ledger.Short(), a.ledger.Short())
	}
	if len(proofs) > maxProofs {
		return Signers{}, unverifiable("an entry has at most %d signatures", maxProofs)
	}
	var change Change
	if parsed.IsStep() {
		var err error
		if change, err = readChange(parsed); err != nil {
			return Signers{}, err
		}
	}
	id := StatementID(statement)
	var signers Signers
	for _, proof := range proofs {
		if err := a.addSigner(&signers, proof, id, change.Key); err != nil {
			return Signers{}, err
		}
	}
	return signers, nil
}

func (a *Authority) addSigner(signers *Signers, proof Proof, id ID, newKey *Key) error {
	switch proof.Type {
	case ProofPasskey:
		if newKey != nil && bytes.Equal(newKey.ID, proof.CredentialID) {
			signers.newKey = true
			return newKey.Verify(id, proof)
		}
		keyID := proof.CredentialID.String()
		key, known := a.keys[keyID]
		if !known {
			return Unverifiable.Refuse("Sign with a passkey that is paired, or add this one with `assent pair`.",
				"the passkey is unknown to this signed record, or was removed from it")
		}
		if !slices.Contains(signers.Keys, keyID) {
			signers.Keys = append(signers.Keys, keyID)
		}
		return key.Verify(id, proof)
	case ProofTold:
		if signers.Told = proof.signedBy(a.verifierKey, id); !signers.Told {
			return unverifiable("the verifier's key did not sign this entry")
		}
		return nil
	case ProofPaper:
		for _, p := range a.papers {
			if newKey != nil && p.person == newKey.Person && proof.signedBy(p.key, id) {
				signers.paper = p.key
				return nil
			}
		}
		return Unverifiable.Refuse("Check the paper key for a typing error.", "this is not that person's paper key")
	}
	return Unverifiable.Refuse("Upgrade Assent.", "the proof type %q is not known to this program", proof.Type)
}

// Verify checks that the passkey signed this challenge, from its own origin and
// with user verification.
func (k Key) Verify(challenge Digest, proof Proof) error {
	assertion := webauthn.Assertion{AuthenticatorData: proof.AuthenticatorData, ClientDataJSON: proof.ClientDataJSON, Signature: proof.Signature}
	if err := k.passkey().Verify(challenge[:], assertion); err != nil {
		return Unverifiable.Refuse("Open the request at "+k.Origin+" and sign it there.", "the signature does not hold: %v", err)
	}
	return nil
}
