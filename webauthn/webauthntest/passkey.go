// Package webauthntest is a passkey in software, for tests. It plays both the
// browser and the authenticator, and can misbehave as real ones do.
//
// Its functions panic rather than return errors.
package webauthntest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/url"
	"slices"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"example.com/assent/webauthn"
)

// A Passkey holds one private key. It is safe for concurrent use.
type Passkey struct {
	id        []byte
	signer    signer
	behaviour behaviour
}

// New makes a passkey for origin, whose host is the relying party ID. Without
// options it uses ES256, verifies its user, is not synced and never counts.
func New(origin string, options ...Option) *Passkey {
	b := behaviour{
		origin:    origin,
		rpID:      must(url.Parse(origin)).Hostname(),
		flags:     protocol.FlagUserPresent | protocol.FlagUserVerified,
		idBytes:   16,
		newSigner: newES256,
	}.with(options)
	id := make([]byte, b.idBytes)
	must(rand.Read(id))
	return &Passkey{id: id, signer: b.newSigner(), behaviour: b}
}

// ID returns the credential ID.
func (p *Passkey) ID() []byte { return slices.Clone(p.id) }

// Key returns what enrolling p yields.
func (p *Passkey) Key() webauthn.Key {
	return webauthn.Key{
		ID:        p.ID(),
		PublicKey: must(webauthncbor.Marshal(p.signer.cose)),
		RPID:      p.behaviour.rpID,
		Origin:    p.behaviour.origin,
		Synced:    p.behaviour.flags.HasBackupEligible(),
	}
}

// Create answers navigator.credentials.create, with attestation "none".
func (p *Passkey) Create(challenge []byte) (clientDataJSON, attestationObject []byte) {
	const aaguidBytes = 16
	credential := binary.BigEndian.AppendUint16(make([]byte, aaguidBytes), uint16(len(p.id)))
	credential = slices.Concat(credential, p.id, p.Key().PublicKey)
	return p.behaviour.clientData(protocol.CreateCeremony, challenge), must(webauthncbor.Marshal(map[string]any{
		"fmt":      "none",
		"attStmt":  map[string]any{},
		"authData": p.behaviour.authenticatorData(credential),
	}))
}

// Sign answers navigator.credentials.get. The options last for this one signature.
func (p *Passkey) Sign(challenge []byte, options ...Option) webauthn.Assertion {
	b := p.behaviour.with(options)
	a := webauthn.Assertion{
		AuthenticatorData: b.authenticatorData(nil),
		ClientDataJSON:    b.clientData(protocol.AssertCeremony, challenge),
	}
	clientHash := sha256.Sum256(a.ClientDataJSON)
	a.Signature = p.signer.sign(slices.Concat(a.AuthenticatorData, clientHash[:]), b.highS)
	return a
}

func (b behaviour) clientData(ceremony protocol.CeremonyType, challenge []byte) []byte {
	fields := map[string]any{
		"type":        ceremony,
		"challenge":   base64.RawURLEncoding.EncodeToString(challenge),
		"origin":      b.origin,
		"crossOrigin": b.crossOrigin,
	}
	if b.extraClientData {
		fields["a_key_from_the_future"] = "which a checker must allow"
	}
	return must(json.Marshal(fields))
}

func (b behaviour) authenticatorData(credential []byte) []byte {
	flags := b.flags
	if credential != nil {
		flags |= protocol.FlagAttestedCredentialData
	}
	var extensions []byte
	if flags.HasExtensions() {
		extensions = must(webauthncbor.Marshal(map[string]any{"unrequested": false}))
	}
	rpIDHash := sha256.Sum256([]byte(b.rpID))
	header := binary.BigEndian.AppendUint32(append(rpIDHash[:], byte(flags)), b.counter)
	return slices.Concat(header, credential, extensions)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("webauthntest: " + err.Error())
	}
	return value
}
