package harness

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/webauthn/webauthntest"
)

// A Phone does what the page does, with a software passkey.
type Phone struct {
	t      T
	Key    *webauthntest.Passkey
	Origin string
	// Base is where its calls go, and HTTP makes them. Base starts as Origin.
	Base string
	HTTP *http.Client

	session string
}

// A View is a request as the page gets it.
type View struct {
	ID, Kind, Title, State string
	Default, Need          int
	SignedBy               []string `json:"signed_by"`
	Options                []struct {
		Label     string
		Statement approve.Bytes
	}
	Attachments map[string]approve.Attachment
	Refusal     *approve.Refusal
	Pairing     *struct {
		Step, Origin, Fingerprint string
		Challenge                 approve.Bytes
		ApproveURL                string `json:"approve_url"`
	}
}

// NewPhone returns a phone whose passkey is not paired yet.
func NewPhone(t T, origin string, options ...webauthntest.Option) *Phone {
	return &Phone{t: t, Key: webauthntest.New(origin, options...), Origin: origin, Base: origin, HTTP: &http.Client{Timeout: Patience}}
}

// Enrol opens a pairing link on a new phone. Unless the pairing is the first, a
// paired phone must then approve the same link.
func Enrol(t T, link, person string, options ...webauthntest.Option) *Phone {
	t.Helper()
	origin, _, _ := strings.Cut(link, "/r/")
	p := NewPhone(t, origin, options...)
	must(t, p.Enrol(link, person))
	return p
}

// Enrol presses "Create passkey", then "Sign and pair".
func (p *Phone) Enrol(link, person string) error {
	view, err := p.Read(link)
	if err != nil || view.Pairing == nil {
		return fmt.Errorf("%s is no pairing: %w", link, err)
	}
	clientData, attestation := p.Key.Create(view.Pairing.Challenge)
	key := map[string]any{"person_name": person, "key_name": "Phone", "client_data_json": approve.Bytes(clientData), "attestation_object": approve.Bytes(attestation)}
	if err := p.OnLink(link, "/key", key, nil); err != nil {
		return err
	}
	return p.Approve(link)
}

// Send makes one call. A failure is an *api.Error.
func (p *Phone) Send(route, authorization string, in, out any) error {
	method, body := http.MethodGet, []byte(nil)
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, p.Base+route, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := p.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		problem := &api.Error{Status: response.StatusCode, Message: string(answer)}
		_ = json.Unmarshal(answer, problem)
		return problem
	}
	if out == nil {
		return nil
	}
	return json.Unmarshal(answer, out)
}

// Call makes a call as the signed-in page: a GET if in is nil, else a POST.
func (p *Phone) Call(route string, in, out any) error {
	if p.session == "" {
		var challenge struct{ Nonce approve.Bytes }
		if err := p.Send("/v1/sessions/challenge", "", struct{}{}, &challenge); err != nil {
			return err
		}
		var session struct{ Token string }
		proof := p.Prove(sha256.Sum256(append([]byte("assent-sign-in-v1\n"), challenge.Nonce...)))
		if err := p.Send("/v1/sessions", "", map[string]any{"nonce": challenge.Nonce, "proof": proof}, &session); err != nil {
			return err
		}
		p.session = session.Token
	}
	return p.Send(route, "Bearer "+p.session, in, out)
}

// SignOut forgets the session.
func (p *Phone) SignOut() { p.session = "" }

// OnLink makes a call about a request. With a link that has no secret, or a
// bare id, it signs in.
func (p *Phone) OnLink(link, action string, in, out any) error {
	parsed, err := url.Parse(link)
	if err != nil {
		return err
	}
	route := "/v1/requests/" + path.Base(parsed.Path) + action
	if parsed.Fragment == "" {
		return p.Call(route, in, out)
	}
	return p.Send(route, "Link "+parsed.Fragment, in, out)
}

// Read opens a request.
func (p *Phone) Read(link string) (View, error) {
	var view View
	err := p.OnLink(link, "", nil, &view)
	return view, err
}

// Option returns the index of the choice with this label, or the default for none.
func (v View) Option(label ...string) (int, error) {
	for i, option := range v.Options {
		if len(label) == 0 && i == v.Default || slices.Contains(label, option.Label) {
			return i, nil
		}
	}
	if v.Refusal != nil {
		return 0, v.Refusal
	}
	return 0, fmt.Errorf("the %s request has no choice %q", v.State, label)
}

// Text returns all that the owner reads for a choice.
func (p *Phone) Text(link string, label ...string) string {
	p.t.Helper()
	view, err := p.Read(link)
	must(p.t, err)
	index, err := view.Option(label...)
	must(p.t, err)
	statement, err := approve.ParseStatement(view.Options[index].Statement)
	must(p.t, err)
	var shown api.Shown
	must(p.t, json.Unmarshal(view.Attachments[statement.Shown.String()].Data, &shown))
	lines := []string{shown.Title}
	for _, fact := range shown.Facts {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	for _, note := range shown.Notes {
		lines = append(lines, note.Tone+": "+note.Text)
	}
	for _, block := range shown.Blocks {
		lines = append(lines, block.Format+": "+block.Title, block.Text)
	}
	if !statement.Reason.IsZero() {
		lines = append(lines, "claim: "+string(view.Attachments[statement.Reason.String()].Data))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Prove signs a challenge.
func (p *Phone) Prove(challenge approve.Digest, options ...webauthntest.Option) approve.Proof {
	a := p.Key.Sign(challenge[:], options...)
	return approve.Proof{Type: approve.ProofPasskey, CredentialID: p.Key.ID(), AuthenticatorData: a.AuthenticatorData, ClientDataJSON: a.ClientDataJSON, Signature: a.Signature}
}

// Approve signs the choice with this label, or the default one.
func (p *Phone) Approve(link string, label ...string) error {
	view, err := p.Read(link)
	if err != nil {
		return err
	}
	index, err := view.Option(label...)
	if err != nil {
		return err
	}
	return p.Submit(link, index, p.Prove(approve.StatementID(view.Options[index].Statement)))
}

// Submit hands in any proof for a choice.
func (p *Phone) Submit(link string, option int, proof approve.Proof) error {
	return p.OnLink(link, "/sign", map[string]any{"option": option, "proof": proof}, nil)
}

// Decline says no.
func (p *Phone) Decline(link string) error { return p.OnLink(link, "/decline", struct{}{}, nil) }

// An Overview is the start page.
type Overview struct {
	Ledger  approve.ID
	Head    approve.Head
	Person  approve.Person
	Waiting []struct{ ID, Kind, Title string }
	InForce []api.Grant `json:"in_force"`
	History []api.Line
}

// Overview signs in and reads the start page.
func (p *Phone) Overview() Overview {
	p.t.Helper()
	var overview Overview
	must(p.t, p.Call("/v1/overview", nil, &overview))
	return overview
}

// Revoke presses "Revoke" on the newest grant whose title or kind has this text.
func (p *Phone) Revoke(text string) error {
	overview := p.Overview()
	for _, grant := range overview.InForce {
		if strings.Contains(grant.Title, text) || grant.Kind == text {
			return p.takeBack(overview, "revoke", grant.Subjects)
		}
	}
	return fmt.Errorf("nothing in force matches %q: %+v", text, overview.InForce)
}

// StopEverything presses "Stop everything".
func (p *Phone) StopEverything() error {
	return p.takeBack(p.Overview(), "stop", []approve.Subject{{Type: "ledger"}})
}

func (p *Phone) takeBack(overview Overview, kind string, subjects []approve.Subject) error {
	nonce := make([]byte, 32)
	rand.Read(nonce)
	statement, err := json.Marshal(map[string]any{
		"kind": kind, "version": 1, "ledger": overview.Ledger, "subjects": subjects, "seen": overview.Head,
		"asker": approve.Asker{Person: overview.Person.ID}, "deadline": time.Now().UTC(), "nonce": approve.Bytes(nonce), "content": struct{}{},
	})
	if err != nil {
		return err
	}
	return p.Send("/v1/revocations", "", map[string]any{"statement": approve.Bytes(statement), "proof": p.Prove(approve.StatementID(statement))}, nil)
}
