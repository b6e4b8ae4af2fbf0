// Package webauthn answers one question: was this challenge signed by this
// passkey, on this origin, after the authenticator verified its user?
//
// A passkey signs authenticatorData followed by SHA-256(clientDataJSON). The
// browser writes the challenge and the page's origin into clientDataJSON; the
// authenticator writes the hash of the relying party ID and its flags into
// authenticatorData. Both must be kept byte for byte, and then anyone who holds
// the [Key] can repeat the check at any later time.
//
// Three things are left out on purpose. Signature counters and backup flags
// decide nothing, since real passkeys repeat the first and change the second.
// Attestation is not checked, so a Key says nothing about the device behind it.
// Replays are the caller's to detect, by challenge and never by signature:
// anyone can turn one valid ECDSA signature into another.
package webauthn

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
	"github.com/go-webauthn/webauthn/protocol/webauthncose"
)

const (
	// minChallengeBytes is the least that WebAuthn calls unguessable.
	minChallengeBytes = 16
	// maxFieldBytes bounds each byte string that comes from a browser.
	maxFieldBytes = 16 << 10
	// flagsOffset is where the flags follow the relying party ID's hash.
	flagsOffset = sha256.Size
)

// A Key is the public half of a passkey, with the one place where it may sign.
type Key struct {
	// ID is the credential ID.
	ID []byte
	// PublicKey is in COSE form.
	PublicKey []byte
	// RPID is the relying party ID, and Origin the only origin whose signatures count.
	RPID, Origin string
	// Synced is the authenticator's claim, at enrolment, that the key can be copied to other devices.
	Synced bool
}

// An Assertion is a passkey's signature, with the exact bytes that it covers.
type Assertion struct {
	AuthenticatorData, ClientDataJSON, Signature []byte
}

// Enrol reads the key out of a browser's answer to navigator.credentials.create.
// That answer need not be signed, so it does not show that anyone holds the
// private key: have the new key sign something before relying on it.
func Enrol(challenge []byte, rpID, origin string, clientDataJSON, attestationObject []byte) (Key, error) {
	if err := checkSizes(challenge, clientDataJSON, attestationObject); err != nil {
		return Key{}, err
	}
	response := protocol.AuthenticatorAttestationResponse{
		AuthenticatorResponse: protocol.AuthenticatorResponse{ClientDataJSON: clientDataJSON},
		AttestationObject:     attestationObject,
	}
	parsed, err := response.Parse()
	if err != nil {
		return Key{}, fmt.Errorf("the new passkey's data is malformed: %w", err)
	}
	if err := checkClient(parsed.CollectedClientData, protocol.CreateCeremony, challenge, origin); err != nil {
		return Key{}, err
	}
	authenticator := parsed.AttestationObject.AuthData
	if err := checkAuthenticator(authenticator, rpID); err != nil {
		return Key{}, err
	}
	credential := authenticator.AttData
	if len(credential.CredentialID) == 0 {
		return Key{}, errors.New("the new passkey has no credential ID")
	}
	if err := checkPublicKey(credential.CredentialPublicKey); err != nil {
		return Key{}, err
	}
	return Key{
		ID:        bytes.Clone(credential.CredentialID),
		PublicKey: credential.CredentialPublicKey,
		RPID:      rpID,
		Origin:    origin,
		Synced:    synced(authenticator.Flags),
	}, nil
}

// Verify returns nil only if a is k's signature over challenge, made on k's
// origin with the user verified. The error names the cause in plain words.
func (k Key) Verify(challenge []byte, a Assertion) error {
	if err := checkSizes(challenge, a.AuthenticatorData, a.ClientDataJSON, a.Signature); err != nil {
		return err
	}
	parsed, err := a.parse()
	if err != nil {
		return err
	}
	if err := checkClient(parsed.Response.CollectedClientData, protocol.AssertCeremony, challenge, k.Origin); err != nil {
		return err
	}
	if err := checkAuthenticator(parsed.Response.AuthenticatorData, k.RPID); err != nil {
		return err
	}
	if err := checkAlgorithm(k.PublicKey); err != nil {
		return err
	}
	// The library repeats the checks above, but its errors do not tell them apart.
	const allowCrossOrigin, needVerification, needPresence = false, true, true
	err = parsed.Verify(base64.RawURLEncoding.EncodeToString(challenge), k.RPID, "", []string{k.Origin}, nil, nil,
		protocol.TopOriginExplicitVerificationMode, allowCrossOrigin, needVerification, needPresence,
		k.PublicKey, protocol.SignaturePolicy{})
	if err != nil {
		// The library has parsed the key too; parsing it again only names the cause.
		return cmp.Or(checkPublicKey(k.PublicKey), errors.New("bad signature: this passkey did not sign these bytes"))
	}
	return nil
}

// Synced is the authenticator's claim, when it signed, that the key can be
// copied to other devices. It means something only after [Key.Verify].
func (a Assertion) Synced() bool {
	return len(a.AuthenticatorData) > flagsOffset && synced(protocol.AuthenticatorFlags(a.AuthenticatorData[flagsOffset]))
}

func synced(flags protocol.AuthenticatorFlags) bool {
	return flags.HasBackupEligible() || flags.HasBackupState()
}

func (a Assertion) parse() (*protocol.ParsedCredentialAssertionData, error) {
	var parsed protocol.ParsedCredentialAssertionData
	parsed.Raw.AssertionResponse.AuthenticatorData = a.AuthenticatorData
	parsed.Raw.AssertionResponse.ClientDataJSON = a.ClientDataJSON
	parsed.Response.Signature = a.Signature
	if err := json.Unmarshal(a.ClientDataJSON, &parsed.Response.CollectedClientData); err != nil {
		return nil, fmt.Errorf("the client data is malformed: %w", err)
	}
	if err := parsed.Response.AuthenticatorData.Unmarshal(a.AuthenticatorData); err != nil {
		return nil, fmt.Errorf("the authenticator data is malformed: %w", err)
	}
	return &parsed, nil
}

func checkSizes(challenge []byte, fields ...[]byte) error {
	if len(challenge) < minChallengeBytes {
		return fmt.Errorf("the challenge has %d bytes; it needs at least %d", len(challenge), minChallengeBytes)
	}
	for _, field := range fields {
		if len(field) > maxFieldBytes {
			return fmt.Errorf("the passkey's answer has a field of %d bytes; the limit is %d", len(field), maxFieldBytes)
		}
	}
	return nil
}

func checkClient(client protocol.CollectedClientData, ceremony protocol.CeremonyType, challenge []byte, origin string) error {
	switch {
	case client.Type != ceremony:
		return fmt.Errorf("the passkey answered a %.40q prompt, not %q", client.Type, ceremony)
	case client.Challenge != base64.RawURLEncoding.EncodeToString(challenge):
		return errors.New("the passkey signed another challenge")
	case client.Origin != origin && sameButForPort(client.Origin, origin):
		return fmt.Errorf("the passkey was used on another port: %.300q, not %q", client.Origin, origin)
	case client.Origin != origin:
		return fmt.Errorf("the passkey was used on another origin: %.300q, not %q", client.Origin, origin)
	case client.CrossOrigin || client.TopOrigin != "":
		return errors.New("the passkey was used in a frame inside another origin's page")
	}
	return nil
}

func sameButForPort(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil &&
		first.Scheme == second.Scheme && first.Hostname() == second.Hostname() && first.Port() != second.Port()
}

func checkAuthenticator(data protocol.AuthenticatorData, rpID string) error {
	rpIDHash := sha256.Sum256([]byte(rpID))
	switch {
	case !bytes.Equal(data.RPIDHash, rpIDHash[:]):
		return fmt.Errorf("the passkey belongs to another RP ID than %q", rpID)
	case !data.Flags.UserPresent():
		return errors.New("no user presence: the passkey answered without a touch")
	case !data.Flags.UserVerified():
		return errors.New("no user verification: the passkey answered without a fingerprint, face or PIN")
	}
	return nil
}

// checkAlgorithm names the algorithms itself, so that what counts as a
// signature does not grow with the library, which also accepts SHA-1.
func checkAlgorithm(cose []byte) error {
	var header webauthncose.PublicKeyData
	if err := webauthncbor.Unmarshal(cose, &header); err != nil {
		return fmt.Errorf("the public key is malformed: %w", err)
	}
	switch webauthncose.COSEAlgorithmIdentifier(header.Algorithm) {
	case webauthncose.AlgES256, webauthncose.AlgES384, webauthncose.AlgES512, webauthncose.AlgEdDSA, webauthncose.AlgRS256:
	default:
		return fmt.Errorf("the passkey uses COSE algorithm %d; only ES256, ES384, ES512, EdDSA and RS256 are accepted", header.Algorithm)
	}
	return nil
}

func checkPublicKey(cose []byte) error {
	if err := checkAlgorithm(cose); err != nil {
		return err
	}
	if _, err := webauthncose.ParsePublicKey(cose); err != nil {
		return fmt.Errorf("the public key is unusable: %w", err)
	}
	return nil
}
