package client_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/webauthn/webauthntest"
)

const origin = "https://assent.example.org"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// An owner stands in for a person with a phone, in the examples.
type owner struct {
	page    http.Handler
	passkey *webauthntest.Passkey
}

type view struct {
	Options []struct{ Statement approve.Bytes }
	Pairing struct{ Challenge approve.Bytes }
}

func (o owner) call(method, link, action string, in any) (out view) {
	id, secret, _ := strings.Cut(strings.TrimPrefix(link, origin+"/r/"), "#")
	body, err := json.Marshal(in)
	check(err)
	request, answer := httptest.NewRequest(method, "/v1/requests/"+id+action, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Link "+secret)
	if o.page.ServeHTTP(answer, request); answer.Code != http.StatusOK {
		panic(answer.Body.String())
	}
	check(json.Unmarshal(answer.Body.Bytes(), &out))
	return out
}

func (o owner) approve(link string) {
	id := approve.StatementID(o.call(http.MethodGet, link, "", nil).Options[0].Statement)
	a := o.passkey.Sign(id[:])
	o.call(http.MethodPost, link, "/sign", map[string]any{"proof": approve.Proof{
		Type: approve.ProofPasskey, CredentialID: o.passkey.ID(), AuthenticatorData: a.AuthenticatorData, ClientDataJSON: a.ClientDataJSON, Signature: a.Signature,
	}})
}

// pairedVerifier returns a state folder whose verifier runs in this process.
func pairedVerifier() (home string, o owner, stop func()) {
	home, err := os.MkdirTemp("", "assent-")
	check(err)
	s, err := server.New(server.Config{Dir: filepath.Join(home, "verifier"), Origin: origin})
	check(err)
	socket, err := server.ListenSocket(client.SocketPath(home))
	check(err)
	go http.Serve(socket, s.SocketHandler()) //nolint:errcheck // it ends when the socket closes

	c, err := client.New(client.Config{Home: home})
	check(err)
	pairing, err := c.Pair(context.Background(), api.Pair{Person: "Ada"})
	check(err)
	o = owner{s.Handler(), webauthntest.New(origin)}
	clientData, attestation := o.passkey.Create(o.call(http.MethodGet, pairing.URL, "", nil).Pairing.Challenge)
	o.call(http.MethodPost, pairing.URL, "/key", map[string]approve.Bytes{"client_data_json": clientData, "attestation_object": attestation})
	o.approve(pairing.URL)
	return home, o, func() {
		check(socket.Close())
		check(s.Close())
		check(os.RemoveAll(home))
	}
}
