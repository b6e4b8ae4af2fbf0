package webauthn_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"

	"example.com/assent/webauthn"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type ceremony struct {
	Challenge, ClientDataJSON, AttestationObject, AuthenticatorData, Signature hexBytes
}

type vector struct {
	Name                         string
	Registration, Authentication ceremony
}

// refusal is why a ceremony of the vector must be refused, or "" if it must pass.
func (v vector) refusal(flags protocol.AuthenticatorFlags) string {
	switch {
	case strings.HasSuffix(v.Name, "Origin"):
		return "in a frame"
	case !flags.UserVerified():
		return "no user verification"
	case strings.HasSuffix(v.Name, "ed448"):
		return "algorithm -53"
	}
	return ""
}

func TestW3CVectors(t *testing.T) {
	data, err := os.ReadFile("../../shared/cases/w3c-webauthn-vectors.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the W3C test vectors are not beside this repository")
	}
	var file struct {
		RPID, Origin string
		Vectors      []vector
	}
	if err := errors.Join(err, json.Unmarshal(data, &file)); err != nil || len(file.Vectors) == 0 {
		t.Fatalf("read %d vectors: %v", len(file.Vectors), err)
	}
	for _, v := range file.Vectors {
		t.Run(v.Name, func(t *testing.T) { checkVector(t, v, file.RPID, file.Origin) })
	}
}

func checkVector(t *testing.T, v vector, rpID, origin string) {
	created, signed := v.Registration, v.Authentication
	// The key is read apart from Enrol, so that an assertion is checked even where its enrolment is refused.
	response := protocol.AuthenticatorAttestationResponse{AttestationObject: []byte(created.AttestationObject)}
	response.ClientDataJSON = []byte(created.ClientDataJSON)
	parsed, err := response.Parse()
	if err != nil {
		t.Fatal(err)
	}
	authenticator := parsed.AttestationObject.AuthData
	key := webauthn.Key{PublicKey: authenticator.AttData.CredentialPublicKey, RPID: rpID, Origin: origin}

	enrolled, err := webauthn.Enrol(created.Challenge, rpID, origin, created.ClientDataJSON, created.AttestationObject)
	if cause := v.refusal(authenticator.Flags); cause != "" {
		wantError(t, err, cause)
	} else if err != nil || !bytes.Equal(enrolled.PublicKey, key.PublicKey) {
		t.Errorf("enrolled %+v, %v", enrolled, err)
	}

	err = key.Verify(signed.Challenge, webauthn.Assertion{
		AuthenticatorData: signed.AuthenticatorData, ClientDataJSON: signed.ClientDataJSON, Signature: signed.Signature,
	})
	if cause := v.refusal(protocol.AuthenticatorFlags(signed.AuthenticatorData[32])); cause != "" {
		wantError(t, err, cause)
	} else if err != nil {
		t.Error(err)
	}
}
