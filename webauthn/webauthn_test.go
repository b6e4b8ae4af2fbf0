package webauthn_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"example.com/assent/webauthn"
	"example.com/assent/webauthn/webauthntest"
)

const origin, rpID = "https://box.example.org", "box.example.org"

var challenge, otherChallenge = bytes.Repeat([]byte{1}, 32), bytes.Repeat([]byte{2}, 32)

type options = []webauthntest.Option

func enrol(passkey *webauthntest.Passkey) (webauthn.Key, error) {
	clientData, attestation := passkey.Create(challenge)
	return webauthn.Enrol(challenge, rpID, origin, clientData, attestation)
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error about %q", err, cause)
	}
}

func TestQuirksOfRealPasskeysAreAccepted(t *testing.T) {
	for name, c := range map[string]struct{ always, later options }{
		"ES256, counter stays 0":  {},
		"EdDSA":                   {always: options{webauthntest.EdDSA()}},
		"RS256":                   {always: options{webauthntest.RS256()}},
		"counter repeats":         {always: options{webauthntest.Counter(7)}},
		"counter goes back":       {options{webauthntest.Counter(7)}, options{webauthntest.Counter(3)}},
		"becomes synced":          {later: options{webauthntest.Synced(true)}},
		"stops being synced":      {options{webauthntest.Synced(true)}, options{webauthntest.Synced(false)}},
		"extra client data":       {always: options{webauthntest.ExtraClientData()}},
		"unrequested extension":   {always: options{webauthntest.UnrequestedExtension()}},
		"high S":                  {later: options{webauthntest.HighS()}},
		"credential ID of 1023 B": {always: options{webauthntest.IDLength(1023)}},
	} {
		t.Run(name, func(t *testing.T) {
			passkey := webauthntest.New(origin, c.always...)
			key, err := enrol(passkey)
			if err != nil || !reflect.DeepEqual(key, passkey.Key()) {
				t.Fatalf("enrolled %+v, %v; want %+v", key, err, passkey.Key())
			}
			if err := key.Verify(otherChallenge, passkey.Sign(otherChallenge, c.later...)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		cause string
		fault webauthntest.Option
	}{
		{"another origin", webauthntest.Origin("https://evil.example.org")},
		{"another origin", webauthntest.Origin("http://box.example.org")},
		{"another origin", webauthntest.Origin("https://sub.box.example.org")},
		{"another port", webauthntest.Origin(origin + ":8443")},
		{"another RP ID", webauthntest.RPID("example.org")},
		{"in a frame", webauthntest.CrossOrigin()},
		{"no user verification", webauthntest.NoUserVerification()},
		{"no user presence", webauthntest.NoUserPresence()},
	} {
		passkey := webauthntest.New(origin)
		wantError(t, passkey.Key().Verify(challenge, passkey.Sign(challenge, c.fault)), c.cause)
		_, err := enrol(webauthntest.New(origin, c.fault))
		wantError(t, err, c.cause)
	}
}

func TestVerifyRefuses(t *testing.T) {
	passkey := webauthntest.New(origin)
	key, good := passkey.Key(), passkey.Sign(challenge)
	wantError(t, key.Verify(otherChallenge, good), "another challenge")
	wantError(t, key.Verify(nil, passkey.Sign(nil)), "at least 16")
	wantError(t, key.Verify(challenge, webauthntest.New(origin).Sign(challenge)), "bad signature")
	wantError(t, key.Verify(challenge, webauthn.Assertion{}), "malformed")

	trailing, huge, creation := good, good, good
	trailing.Signature = append(slices.Clone(good.Signature), 0)
	wantError(t, key.Verify(challenge, trailing), "bad signature")
	huge.Signature = make([]byte, 1<<20)
	wantError(t, key.Verify(challenge, huge), "limit")
	creation.ClientDataJSON, _ = passkey.Create(challenge)
	wantError(t, key.Verify(challenge, creation), "webauthn.create")

	const rsaWithSHA1 = -65535
	key.PublicKey, _ = webauthncbor.Marshal(map[int]any{1: 3, 3: rsaWithSHA1})
	wantError(t, key.Verify(challenge, good), "algorithm -65535")
}

func TestEnrolRefuses(t *testing.T) {
	clientData, attestation := webauthntest.New(origin).Create(challenge)
	_, err := webauthn.Enrol(otherChallenge, rpID, origin, clientData, attestation)
	wantError(t, err, "another challenge")
	_, err = webauthn.Enrol(challenge, rpID, origin, clientData, attestation[:len(attestation)-1])
	wantError(t, err, "malformed")
	_, err = enrol(webauthntest.New(origin, webauthntest.IDLength(1024)))
	wantError(t, err, "too long")
	_, err = enrol(webauthntest.New(origin, webauthntest.IDLength(0)))
	wantError(t, err, "no credential ID")
}

func TestEveryByteIsCovered(t *testing.T) {
	passkey := webauthntest.New(origin)
	key, assertion := passkey.Key(), passkey.Sign(challenge)
	for _, field := range [][]byte{assertion.AuthenticatorData, assertion.ClientDataJSON, assertion.Signature} {
		for i := range field {
			field[i] ^= 1
			if key.Verify(challenge, assertion) == nil {
				t.Errorf("accepted with byte %d of %q changed", i, field)
			}
			field[i] ^= 1
		}
	}
}

func TestAssertionSynced(t *testing.T) {
	passkey := webauthntest.New(origin)
	for _, want := range []bool{true, false} {
		if got := passkey.Sign(challenge, webauthntest.Synced(want)).Synced(); got != want {
			t.Errorf("Synced() = %v, want %v", got, want)
		}
	}
	if (webauthn.Assertion{}).Synced() {
		t.Error("an empty assertion claims to be synced")
	}
}

func FuzzVerify(f *testing.F) {
	passkey := webauthntest.New(origin)
	key, seed := passkey.Key(), passkey.Sign(challenge, webauthntest.UnrequestedExtension())
	f.Add(seed.AuthenticatorData, seed.ClientDataJSON, seed.Signature)
	f.Fuzz(func(t *testing.T, authenticator, client, signature []byte) {
		a := webauthn.Assertion{AuthenticatorData: authenticator, ClientDataJSON: client, Signature: signature}
		if key.Verify(challenge, a) == nil && !bytes.Equal(client, seed.ClientDataJSON) {
			t.Errorf("accepted client data that was never signed: %q", client)
		}
	})
}

func FuzzEnrol(f *testing.F) {
	clientData, attestationObject := webauthntest.New(origin).Create(challenge)
	f.Add(clientData, attestationObject)
	f.Fuzz(func(t *testing.T, client, attestation []byte) {
		key, err := webauthn.Enrol(challenge, rpID, origin, client, attestation)
		if err == nil && (len(key.ID) == 0 || len(key.PublicKey) == 0) {
			t.Errorf("enrolled an incomplete key: %+v", key)
		}
	})
}
