package approve

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"strconv"
	"time"

	"golang.org/x/mod/sumdb/tlog"
)

// The types of proof.
const (
	// ProofPasskey is a WebAuthn assertion with user verification.
	ProofPasskey = "passkey"
	// ProofTold is the verifier's word that a seat or machine said it.
	ProofTold = "told"
	// ProofPaper is a signature by a person's paper key.
	ProofPaper = "paper"
)

const maxProofs = 64

// A Proof is one signature over a statement's id.
type Proof struct {
	Type              string `json:"type"`
	CredentialID      Bytes  `json:"credential_id,omitempty"`
	AuthenticatorData Bytes  `json:"authenticator_data,omitempty"`
	ClientDataJSON    Bytes  `json:"client_data_json,omitempty"`
	Signature         Bytes  `json:"signature"`
}

// SignProof makes a proof of type told or paper, the two that use Ed25519.
func SignProof(proofType string, key ed25519.PrivateKey, id ID) Proof {
	return Proof{Type: proofType, Signature: ed25519.Sign(key, proofMessage(proofType, id))}
}

func proofMessage(proofType string, id ID) []byte {
	return append([]byte("assent-"+proofType+"-v1\n"), id[:]...)
}

func (p Proof) signedBy(key Bytes, id ID) bool {
	return len(key) == ed25519.PublicKeySize &&
		len(p.CredentialID)+len(p.AuthenticatorData)+len(p.ClientDataJSON) == 0 &&
		ed25519.Verify(ed25519.PublicKey(key), proofMessage(p.Type, id), p.Signature)
}

// An Entry is a statement with its proofs, as recorded in the ledger.
type Entry struct {
	Position int64 `json:"position"`
	// Time is the verifier's, in whole milliseconds. It rises with every entry.
	Time      time.Time `json:"time"`
	Statement Bytes     `json:"statement"`
	Proofs    []Proof   `json:"proofs"`
}

// Leaf returns the entry's hash in the ledger's Merkle tree.
func (e Entry) Leaf() Digest {
	text := fmt.Appendf(make([]byte, 0, 1024), "assent-entry-v1\n%d\n%d\n%s\n", e.Position, e.Time.UnixMilli(), StatementID(e.Statement))
	for _, p := range e.Proofs {
		text = strconv.AppendQuote(text, p.Type)
		for _, field := range [...]Bytes{p.CredentialID, p.AuthenticatorData, p.ClientDataJSON, p.Signature} {
			text = base64.RawURLEncoding.AppendEncode(append(text, ' '), field)
		}
		text = append(text, '\n')
	}
	return Digest(tlog.RecordHash(text))
}
