package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/webauthn/webauthntest"
)

func wantRefusal(t *testing.T, err error, reason approve.Reason, words string) {
	t.Helper()
	refusal, ok := errors.AsType[*approve.Refusal](err)
	if !ok || refusal.Reason != reason || !strings.Contains(refusal.Message, words) {
		t.Fatalf("got %#v (%v), want a refusal %q that says %q", refusal, err, reason, words)
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// leaveOpen opens a request for a new file, and returns its link and challenge.
func leaveOpen(t *testing.T, w *harness.World, name string) (string, approve.ID) {
	t.Helper()
	w.Write(name, "text of "+name)
	link := w.Run("agree", name, "--no-wait").Exits(4).Link()
	view, err := w.Owner.Read(link)
	noError(t, err)
	return link, approve.StatementID(view.Options[0].Statement)
}

func TestWrongSignaturesAreRefused(t *testing.T) {
	t.Parallel()
	w, elsewhere := harness.Paired(t), harness.Paired(t)
	link, challenge := leaveOpen(t, w, "a.md")
	_, otherRequest := leaveOpen(t, w, "b.md")
	_, otherLedger := leaveOpen(t, elsewhere, "a.md")
	tampered := w.Owner.Prove(challenge)
	tampered.Signature[len(tampered.Signature)-1] ^= 1

	for name, c := range map[string]struct {
		proof approve.Proof
		words string
	}{
		"another request":      {w.Owner.Prove(otherRequest), "challenge"},
		"another ledger":       {w.Owner.Prove(otherLedger), "challenge"},
		"another ledger's key": {elsewhere.Owner.Prove(challenge), "unknown"},
		"another origin":       {w.Owner.Prove(challenge, webauthntest.Origin("https://other.example")), "other.example"},
		"another port":         {w.Owner.Prove(challenge, webauthntest.Origin(elsewhere.Origin)), "port"},
		"an unknown key":       {harness.NewPhone(t, w.Origin).Prove(challenge), "unknown"},
		"no user verification": {w.Owner.Prove(challenge, webauthntest.NoUserVerification()), "verif"},
		"a flipped bit":        {tampered, "signature"},
		"a sign-in":            {w.Owner.Prove(sha256.Sum256(append([]byte("assent-sign-in-v1\n"), challenge[:]...))), "challenge"},
		"the verifier's word":  {approve.Proof{Type: "told", Signature: make([]byte, 64)}, "cannot be handed in"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, w.Owner.Submit(link, 0, c.proof), approve.Unverifiable, c.words) })
	}
	w.Run("verify", "a.md").Refused("unsigned")

	// None of that closed the request, and signing twice lands it once.
	proof := w.Owner.Prove(challenge)
	noError(t, w.Owner.Submit(link, 0, proof))
	noError(t, w.Owner.Submit(link, 0, proof))
	w.Run("verify", "a.md").Yes()
	if size := w.Owner.Overview().Head.Size; size != 2 {
		t.Fatalf("the ledger has %d entries, want 2", size)
	}
}

func TestRealPasskeysQuirksAreAccepted(t *testing.T) {
	t.Parallel()
	for name, made := range map[string][]webauthntest.Option{
		"ES256, synced": {webauthntest.Synced(true)},
		"EdDSA":         {webauthntest.EdDSA(), webauthntest.IDLength(1023)},
		"RS256":         {webauthntest.RS256()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := harness.New(t)
			w.Serve()
			pair := w.Start("pair", "--json")
			w.Owner = harness.Enrol(t, pair.Link(), "Ada", made...)
			pair.Wait().Yes()
			for i, quirk := range []webauthntest.Option{
				webauthntest.Counter(9), webauthntest.Counter(0), webauthntest.Synced(false), webauthntest.Synced(true),
				webauthntest.ExtraClientData(), webauthntest.HighS(), webauthntest.UnrequestedExtension(),
			} {
				file := fmt.Sprintf("%d.md", i)
				link, challenge := leaveOpen(t, w, file)
				noError(t, w.Owner.Submit(link, 0, w.Owner.Prove(challenge, quirk)))
				w.Run("verify", file).Yes()
			}
		})
	}
}

func TestARequestOpenedBeforeARevocationIsStale(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "first")
	w.Signed("agree", "a.md")
	link, challenge := leaveOpen(t, w, "a.md")
	waiting := w.Start("agree", "a.md")
	waiting.Link()
	noError(t, w.Owner.Revoke("a.md"))

	wantRefusal(t, w.Owner.Submit(link, 0, w.Owner.Prove(challenge)), approve.Stale, "revocation")
	waiting.Wait().Refused("stale")
	w.Run("verify", "a.md").Refused("revoked")

	// The same holds for a file that was never agreed.
	link, challenge = leaveOpen(t, w, "b.md")
	w.Run("revoke", "b.md").Yes()
	wantRefusal(t, w.Owner.Submit(link, 0, w.Owner.Prove(challenge)), approve.Stale, "revocation")
}

func TestRevokingByID(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "first")
	first := w.Signed("agree", "a.md", "--json").JSON()
	w.Write("a.md", "second")
	second := w.Signed("agree", "a.md", "--json").JSON()

	w.Run("revoke", first["statement"].(string)[:12]).Refused("stale").Says("was replaced")
	w.Run("verify", "a.md").Yes()
	w.Run("revoke", second["id"].(string)).Yes()
	w.Run("verify", "a.md").Refused("revoked")

	// Repeating the old revocation leaves a new agreement alone.
	w.Signed("agree", "a.md")
	w.Run("revoke", second["statement"].(string)).Yes()
	w.Run("verify", "a.md").Yes()
}

func TestCtrlCWithdrawsTheRequest(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "text")
	agree := w.Start("agree", "a.md")
	link := agree.Link()
	agree.Signal(os.Interrupt)
	agree.Wait().Refused("declined").Says("withdrawn")
	wantRefusal(t, w.Owner.Approve(link), approve.Declined, "withdrawn")
}

func TestALinkReadsOneRequestAndNothingElse(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	link, _ := leaveOpen(t, w, "a.md")
	other, _ := leaveOpen(t, w, "b.md")
	_, secret, _ := strings.Cut(link, "#")
	otherRequest, _, _ := strings.Cut(other, "#")
	token, err := os.ReadFile(w.Home + "/token")
	noError(t, err)

	if _, err := w.Owner.Read(otherRequest + "#" + secret); err == nil {
		t.Error("one link read another request")
	}
	for _, credential := range []string{"", "Link " + secret, "Bearer " + strings.TrimSpace(string(token))} {
		if w.Owner.Send("/v1/overview", credential, nil, nil) == nil {
			t.Errorf("the start page opened with %q", credential)
		}
	}
	// Loopback is no credential, and an owner's ledger takes no stranger's passkey.
	wantRefusal(t, w.Owner.Send("/v1/pairings", "", api.Pair{}, nil), approve.Denied, "has an owner")
	wantRefusal(t, w.Owner.Send("/v1/status", "", nil, nil), approve.Denied, "credential")
}

func TestSecretsAreRefusedWithoutBeingPrinted(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	secret := "ghp_" + "R8x2Lq7Vw4Tz9Bn3Km6Pd1Hs5Jc0Fg8Ya2Ue"
	for name, before := range map[string]string{"small.md": "one\ntwo\n", "large.md": strings.Repeat("x", 2<<20) + "\n\n"} {
		w.Write(name, before+"token = "+secret+"\n")
		result := w.Run("agree", name).Refused("denied").Says("line 3 of " + name)
		if strings.Contains(result.String(), secret[4:12]) {
			t.Errorf("the secret was printed:\n%s", result)
		}
	}
}

func TestLimitsRefuseAtOnce(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	many, large := []string{"agree"}, []string{"agree"}
	for i := range api.MaxFiles + 1 {
		many = append(many, w.Write(fmt.Sprintf("%d.md", i), "text"))
	}
	for i := range 9 {
		large = append(large, w.Write(fmt.Sprintf("large%d.md", i), strings.Repeat("x", api.MaxText)))
	}
	w.Run(many...).Exits(2).Says("at most 100 files")
	w.Run(large...).Exits(2).Says("at most 8 MiB")
	w.Run("agree", "0.md", "--reason", strings.Repeat("x", 2001)).Exits(2).Says("2000 characters")

	err := w.Owner.Send("/v1/sessions", "", map[string]string{"nonce": strings.Repeat("A", 100<<10)}, nil)
	if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body got %v", err)
	}

	// Up to 1 MiB is shown; one byte more is signed by digest.
	if text := w.Owner.Text(w.Run("agree", "large0.md", "--no-wait", "--json").Link()); len(text) < api.MaxText {
		t.Errorf("only %d bytes are shown", len(text))
	}
	w.Write("larger.md", strings.Repeat("x", api.MaxText+1))
	if text := w.Owner.Text(w.Run("agree", "larger.md", "--no-wait").Link()); !strings.Contains(text, "unread, by its checksum") {
		t.Errorf("the page does not say that it is signed by digest:\n%.500s", text)
	}
}

func TestWatchShowsEachRequestAsItArrives(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	watch := w.Start("status", "--watch", "--qr")
	watch.Await("Watching")
	link, _ := leaveOpen(t, w, "a.md")
	if got := watch.Link(); got != link {
		t.Fatalf("got %s, want %s", got, link)
	}
	watch.Await("▀")
	noError(t, w.Owner.Approve(link))
	watch.Await("No longer waiting: Agree to a.md")
	watch.Signal(os.Interrupt)
	watch.Wait().Yes()
}

func textFile(path, text string) api.File {
	return api.File{Path: path, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: &text}
}

func TestOpenRequestsAreLimitedAndRevokingIsNot(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	for _, name := range []string{"a.md", "b.md"} {
		w.Write(name, "text")
		w.Signed("agree", name)
	}
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	for i := range 1000 {
		_, err := c.Agree(t.Context(), api.Agree{Files: []api.File{textFile(fmt.Sprintf("/plans/%d.md", i), "text")}})
		noError(t, err)
	}
	w.Write("c.md", "text")
	w.Run("agree", "c.md").Refused("denied").Says("too many requests")

	for range 10 {
		noError(t, w.Owner.Send("/v1/machines", "", api.Connect{Name: "stranger"}, nil))
	}
	wantRefusal(t, w.Owner.Send("/v1/machines", "", api.Connect{Name: "stranger"}, nil), approve.Denied, "too often")

	w.Run("revoke", "a.md").Yes()
	noError(t, w.Owner.Revoke("b.md"))
	w.Run("verify", "a.md").Refused("revoked")
	w.Run("verify", "b.md").Refused("revoked")
}
