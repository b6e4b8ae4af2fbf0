package histories

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/server"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/approve/server/internal/people"
	"example.com/assent/approve/server/internal/signing"
	"example.com/assent/webauthn/webauthntest"
)

const origin = "https://assent.example.org"

type phone struct {
	*webauthntest.Passkey
	person string
}

func newPhone(person string) *phone { return &phone{webauthntest.New(origin), person} }

func (p *phone) id() string { return approve.Bytes(p.ID()).String() }

func (p *phone) prove(id approve.ID) approve.Proof {
	signed := p.Sign(id[:])
	return approve.Proof{Type: approve.ProofPasskey, CredentialID: p.ID(), Signature: signed.Signature, ClientDataJSON: signed.ClientDataJSON, AuthenticatorData: signed.AuthenticatorData}
}

type paper ed25519.PrivateKey

func (p paper) prove(id approve.ID) approve.Proof {
	return approve.SignProof(approve.ProofPaper, ed25519.PrivateKey(p), id)
}

type signer interface {
	prove(approve.ID) approve.Proof
}

// A verifier is a real one with its database, called in process. It runs in a
// synctest bubble, so its clock moves only when the test sleeps.
type verifier struct {
	t         *testing.T
	dir       string
	server    *server.Server
	ledger    approve.ID
	machineID string
	machine   string // the credential of Ada's machine
	// finished holds the recoveries that the verifier has finished by itself.
	finished []string
	wrongBy  atomic.Int64 // how far the system clock is ahead, in nanoseconds
}

// paired returns a verifier and the phone of its owner, Ada.
func paired(t *testing.T) (*verifier, *phone) {
	v, ada := &verifier{t: t, dir: t.TempDir()}, newPhone("Ada")
	v.start()
	t.Cleanup(func() { v.stop() })
	admission := must[api.Admission](v, "", "/v1/pairings", api.Pair{Person: "Ada"})
	v.machine = "Bearer " + admission.Token
	v.ok(v.enrol(admission.Request, ada))
	v.ledger = v.outcome(admission.Request).Statement
	v.machineID = must[api.Devices](v, v.machine, "/v1/devices", nil).Machines[0].ID
	return v, ada
}

func (v *verifier) ok(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *verifier) start() {
	var err error
	v.server, err = server.New(server.Config{Dir: v.dir, Origin: origin, Now: v.systemTime, Log: slog.New(slog.DiscardHandler), Landed: func(s approve.Statement) {
		if change := (approve.Change{}); s.Kind == approve.KindRecoveryFinish && s.ReadContent(&change) == nil {
			v.finished = append(v.finished, change.Target)
		}
	}})
	v.ok(err)
	synctest.Wait()
}

func (v *verifier) stop() {
	if v.server != nil {
		v.ok(v.server.Close())
		v.server = nil
	}
}

func (v *verifier) backUp() string {
	file := filepath.Join(v.t.TempDir(), "backup")
	_, err := server.Backup(v.dir, file)
	v.ok(err)
	return file
}

func (v *verifier) restore(backup string) server.Restored {
	v.stop()
	restored, err := server.Restore(v.dir, backup, approve.Trust{})
	v.ok(err)
	v.start()
	return restored
}

func (v *verifier) serve(method, credential, path string, body io.Reader) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, body), httptest.NewRecorder()
	request.Header.Set("Authorization", credential)
	v.server.SocketHandler().ServeHTTP(response, request)
	return response
}

// call posts a body, or gets if there is none.
func call[Out any](v *verifier, credential, path string, in any) (out Out, err error) {
	method := http.MethodPost
	if in == nil {
		method = http.MethodGet
	}
	body, _ := json.Marshal(in)
	response := v.serve(method, credential, path, bytes.NewReader(body))
	if response.Code == http.StatusOK {
		return out, json.Unmarshal(response.Body.Bytes(), &out)
	}
	if response.Code >= http.StatusInternalServerError {
		v.t.Errorf("%s failed: %s", path, response.Body)
	}
	return out, errors.New(response.Body.String())
}

func must[Out any](v *verifier, credential, path string, in any) Out {
	v.t.Helper()
	out, err := call[Out](v, credential, path, in)
	v.ok(err)
	return out
}

// onPage calls a request's route as someone who has its link.
func (v *verifier) onPage(r api.Request, route string, in any) (answer.View, error) {
	_, secret, _ := strings.Cut(r.URL, "#")
	return call[answer.View](v, "Link "+secret, "/v1/requests/"+r.ID+route, in)
}

func (v *verifier) outcome(r api.Request) api.Request {
	_, secret, _ := strings.Cut(r.URL, "#")
	return must[api.Request](v, "Link "+secret, "/v1/requests/"+r.ID+"/outcome", nil)
}

func (v *verifier) sign(r api.Request, option int, by signer) (answer.View, error) {
	return v.signRead(r, v.read(r), option, by)
}

func (v *verifier) read(r api.Request) answer.View {
	view, err := v.onPage(r, "", nil)
	v.ok(err)
	return view
}

// signRead signs on a page that may have been open for long.
func (v *verifier) signRead(r api.Request, page answer.View, option int, by signer) (answer.View, error) {
	return v.onPage(r, "/sign", signing.Signature{Option: option, Proof: by.prove(approve.StatementID(page.Options[option].Statement))})
}

// enrol makes a pairing's passkey, which then signs for itself.
func (v *verifier) enrol(r api.Request, p *phone) error {
	key := people.NewKey{}
	key.ClientDataJSON, key.AttestationObject = p.Create(v.read(r).Pairing.Challenge)
	page, err := v.onPage(r, "/key", key)
	if err == nil {
		_, err = v.signRead(r, page, 0, p)
	}
	return err
}

func (v *verifier) approve(r api.Request, by ...*phone) {
	v.t.Helper()
	for _, p := range by {
		_, err := v.sign(r, 0, p)
		v.ok(err)
	}
}

func (v *verifier) answerChallenge(by signer) signing.SignIn {
	nonce := must[signing.Challenge](v, "", "/v1/sessions/challenge", struct{}{}).Nonce
	return signing.SignIn{Nonce: nonce, Proof: by.prove(callers.ChallengeOf(nonce))}
}

func (v *verifier) signIn(p *phone) string {
	return "Bearer " + must[signing.SessionToken](v, "", "/v1/sessions", v.answerChallenge(p)).Token
}

func (v *verifier) makePaper(p *phone) paper {
	public, private, _ := ed25519.GenerateKey(nil)
	v.approve(must[api.Request](v, v.signIn(p), "/v1/authority", api.Alter{Kind: approve.KindPaperSet, PaperKey: approve.Bytes(public)}), p)
	return paper(private)
}

func nonce() approve.Bytes {
	random := make([]byte, 32)
	rand.Read(random)
	return random
}
