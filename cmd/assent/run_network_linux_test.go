package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

// A site is a server of the test's own, which notes each request.
type site struct {
	*httptest.Server
	// Host is localhost and the port.
	Host string

	mu   sync.Mutex
	seen []string
}

func newSite(t *testing.T, answer http.HandlerFunc) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen = append(s.seen, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+r.Header.Get("X-Api-Key")+r.Header.Get("X-Goog-Api-Key")+r.Header.Get("Authorization")))
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(func() { s.CloseClientConnections(); s.Close() })
	s.Host = strings.Replace(s.URL, "http://127.0.0.1", "localhost", 1)
	return s
}

func (s *site) requests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.seen, "\n")
}

// greet holds the answer to /slow open.
func greet(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintln(w, "hello", r.URL.Path)
	if r.URL.Path == "/slow" {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func (w workshop) agreeToNetwork(keys string) {
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [sh, -c, 'eval \"$SCRIPT\"'], env: [SCRIPT, ANTHROPIC_*, COPY], "+keys+"}\n")
	w.Signed("agree")
}

func TestAClosedNetworkLetsThroughWhatIsListed(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w, listed, other, shown := newContainedWorkshop(t), newSite(t, greet), newSite(t, greet), harness.FreePort(t)
	w.agreeToNetwork(fmt.Sprintf("network: [%q], ports: [%d]", listed.Host, shown))
	w.start("builder", strings.NewReplacer("LISTED", listed.Host, "OTHER", other.Host).Replace(`
		curl -sS LISTED/direct; curl -sS --noproxy '' LISTED/plain; curl -sSp --noproxy '' LISTED/tunnel; curl -sS --noproxy '' -x $ALL_PROXY LISTED/socks
		curl -s OTHER; echo direct=$?; curl -s --noproxy '' OTHER; curl -svp --noproxy '' OTHER; curl -s --noproxy '' -x $ALL_PROXY OTHER; echo socks=$?`)).
		Wait().Yes().Says("so is its network", "hello /direct\nhello /plain\nhello /tunnel\nhello /socks\ndirect=7\nAssent refused: "+other.Host,
		"HTTP/1.1 403 Assent refused: "+other.Host, "add it to network", "socks=97")
	if seen := other.requests(); seen != "" {
		t.Errorf("the unlisted server got %s", seen)
	}
	w.Run("log").Yes().Says(listed.Host, other.Host)
	w.Run("summary").Yes().Says("reached     "+listed.Host, "connect "+other.Host)
	w.Run("doctor").Says("✓ network")

	seat := w.start("builder", fmt.Sprintf(`node -e 'require("http").createServer((_, w) => w.end("dev server")).listen(%d, "localhost", () => console.log("up"))'`, shown))
	seat.Await("up\n")
	response, err := http.Get(fmt.Sprint("http://127.0.0.1:", shown))
	seattest.Must(t, err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != "dev server" {
		t.Errorf("the owner got %q", body)
	}
	w.start("builder", "true").Wait().Yes().Says(fmt.Sprint("You cannot reach port ", shown, " of builder"))
	w.agreeToNetwork("network: []")
	seat.Wait().Refused("changed")
}

// The host here is asked about by an ask rule, so that the test reaches no server but its own.
func TestAConnectionWaitsForTheOwnerAndEndsWithTheirYes(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w, host := newContainedWorkshop(t), newSite(t, greet)
	w.agreeToNetwork(fmt.Sprintf("mode: allow, network: [%q], ask: {fetch: [%[1]q]}", host.Host))
	start := func(script string) *harness.Process {
		return w.start("builder", "get() { curl -sSN --noproxy '' "+host.Host+"\"$@\"; }; "+script)
	}
	seat := start("get /a; get /b")
	if shown := w.Owner.Text(seat.Link()); !strings.Contains(shown, "Let builder connect to "+host.Host) {
		t.Errorf("the owner reads:\n%s", shown)
	}
	seattest.Must(t, w.Owner.Decline(seat.Link()))
	if result := seat.Wait(); strings.Count(result.Stdout, "the owner said no") != 2 || host.requests() != "" {
		t.Fatalf("%s\nThe server got: %s", result, host.requests())
	}

	seat = start("get /once; get /again")
	seattest.Must(t, w.Owner.Approve(seat.Link(), "Once"))
	seat.Await(`(?s)waits for.*waits for`)
	w.Run("stop").Yes()
	seat.Wait().Says("hello /once")
	w.Signed("agree")

	seat = start("get /1 -p & get /2 & get /3 -x $ALL_PROXY; wait; get /slow -p & get /slow & get /slow -x $ALL_PROXY; wait; echo cut")
	seattest.Must(t, w.Owner.Approve(seat.Link(), "Until revoked"))
	seat.Await(`(?s)(hello /slow.*){3}`)
	seattest.Must(t, w.Owner.Revoke("connect to"))
	if result := seat.Wait().Yes().Says("hello /1", "hello /2", "hello /3", "cut"); strings.Count(result.Stderr, "waits for") != 1 || strings.Contains(host.requests(), "/again") {
		t.Errorf("%s\nThe server got: %s", result, host.requests())
	}
}

func TestKeysStayOutsideAClosedNetwork(t *testing.T) {
	if ranAsUser(t) {
		return
	}
	w, elsewhere, registry := newContainedWorkshop(t), newSite(t, greet), newSite(t, greet)
	lab := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "move" {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
			return
		}
		r.URL.Path = "/slow"
		greet(w, r)
	})
	w.agreeToNetwork(fmt.Sprintf("network: [%q]", elsewhere.Host))
	w.Write("../home/.npmrc", "save-exact=true\n@shop:registry="+registry.URL+"/npm/\n"+strings.TrimPrefix(registry.URL, "http:")+"/npm/:_authToken=${TOKEN}\n")
	w.Write(".npmrc", "@shop:registry="+elsewhere.URL+"\n")
	w.World = w.With("ANTHROPIC_API_KEY=owners-key", "ANTHROPIC_BASE_URL="+lab.URL+"/lab/", "TOKEN=owners-token", "COPY=owners-token")
	w.start("builder", `ask() { curl -sSNL -H "x-api-key: $ANTHROPIC_API_KEY" -d {} "$ANTHROPIC_BASE_URL$@"; }
		ask /v1/messages?beta -m 2; ask /v1/messages?move; ask /v1/files; ask /v1/messages/../files --path-as-is
		npm=$(sed -n 's/^@shop:registry=//p' ~/.npmrc); curl -sS $npm@shop%2ftool; curl -sS -X PUT $npm@shop%2ftool
		grep exact ~/.npmrc; cat /proc/[0-9]*/environ ~/.npmrc /run/assent/supervisor/* 2>/dev/null | grep -ac 'owners-[kt]'`).
		Wait().Says("hello /slow\nhello /\n", "not to POST /v1/files", "assent exec -- npm publish", "save-exact=true\n0\n")
	for s, want := range map[*site]string{
		lab:       "POST /lab/v1/messages?beta owners-key\nPOST /lab/v1/messages?move owners-key",
		elsewhere: "POST / assent-keeps-the-real-key-outside",
		registry:  "GET /npm/@shop%2ftool Bearer owners-token",
	} {
		if got := s.requests(); got != want {
			t.Errorf("a server got\n%s\nand not\n%s", got, want)
		}
	}

	w.agreeToNetwork("mode: prompt")
	if result := w.start("builder", "cat ~/.npmrc").Wait().Says("@shop:registry=" + registry.URL); strings.Contains(result.Stdout, "oken") {
		t.Errorf("with an open network: %s", result)
	}
}
