package main

import (
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/courier"
	"example.com/assent/cmd/assent/internal/harness"
)

// serveAhead runs the world's verifier in this process, with its clock ahead by so many nanoseconds.
func serveAhead(t *testing.T, w *harness.World, ahead *atomic.Int64) (stop func()) {
	s, err := server.New(server.Config{
		Dir: filepath.Join(w.Home, "verifier"), Origin: w.Origin, Deliver: courier.For(w.Origin), Log: slog.New(slog.DiscardHandler),
		Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) },
	})
	noError(t, err)
	page, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(w.Port))
	noError(t, err)
	socket, err := server.ListenSocket(client.SocketPath(w.Home))
	noError(t, err)
	pages, sockets := &http.Server{Handler: s.Handler()}, &http.Server{Handler: s.SocketHandler()}
	go func() { _ = pages.Serve(page) }()
	go func() { _ = sockets.Serve(socket) }()
	stop = sync.OnceFunc(func() { _, _, _ = pages.Close(), sockets.Close(), s.Close() })
	t.Cleanup(stop)
	return stop
}

const auditedTeam = `version: 1
team: shop
envelope: {actions: 1000}
seats:
  builder:
    lab: anthropic
    launch: [agent]
    allow: {shell: ["go test *", "curl *"]}
    ask: {shell: ["deploy *"]}
    deny: {shell: ["rm *"]}
  reviewer:
    lab: openai
    launch: [agent]
`

// joined returns another machine of the same verifier.
func joined(t *testing.T, w *harness.World, name string) *harness.World {
	other := harness.New(t)
	other.Owner = w.Owner
	other.Signed("connect", w.Origin, "--name", name)
	return other
}

func TestEachEventReachesTheOwnerAndNoContentDoes(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	var ahead atomic.Int64
	serveAhead(t, w, &ahead)
	w.Pair()
	r := listening(t, w, "webhook")

	askToAgree(w, "AGENTS.md")
	r.gets(`"type":"request".*Agree to AGENTS.md`)
	w.Signed("exec", "--reason", "Private claim", "--", "echo", "Private-argument")
	r.gets(`"type":"request".*Run a command`)

	w.Write("assent.yaml", strings.Replace(auditedTeam, "1000", "10", 1)+"# Private comment\n")
	agreement := w.Signed("agree", "--json").JSON()["statement"].(string)
	r.gets(`"type":"team".*shop`)
	link := w.Run("check", "--no-wait", "--seat", "builder", "shell", "deploy Private-target").Exits(4).Link()
	r.gets(`"type":"request".*Agent builder in shop`)
	noError(t, w.Owner.Approve(link, "One hour"))
	r.gets(`"type":"permit"`)
	noError(t, w.Owner.Revoke("permit"))
	r.gets(`"type":"revoke"`)
	for range 10 {
		w.Run("check", "--seat", "builder", "shell", "go test ./Private").Yes()
	}
	r.gets(`"type":"envelope".*shop`)

	link = w.Start("pair", "--json").Link()
	harness.Enrol(t, link, "Ada")
	noError(t, w.Owner.Approve(link))
	r.gets(`"type":"key.add"`)
	joined(t, w, "runner")
	r.gets(`"type":"machine.add".*runner`)

	startUnwatchedRun(t, w, agreement)
	ahead.Store(int64(time.Minute))
	r.gets(`"type":"silent_seat".*Agent reviewer in shop`)
	w.Run("stop", "shop").Yes()
	r.gets(`"type":"stop"`)

	editDatabase(t, w, "UPDATE activity SET record = CAST('{}' AS BLOB) WHERE position = 1")
	r.gets(`"type":"unverifiable".*activity record 1 was changed`)
	editDatabase(t, w, "UPDATE entries SET time_ms = 1 WHERE position = 2")
	r.gets(`"type":"unverifiable".*refuses everything`)

	needsSignIn, head := regexp.MustCompile("^"+w.Origin+"/(r/[0-9a-f]{12}|#[a-z]+)?$"), regexp.MustCompile("^0:[0-9]+:[0-9a-f]{64}$")
	for _, message := range r.all() {
		var got struct{ Data struct{ Link, Head string } }
		if json.Unmarshal([]byte(message), &got) != nil || strings.Contains(message, "Private") || !needsSignIn.MatchString(got.Data.Link) || !head.MatchString(got.Data.Head) {
			t.Errorf("got %s", message)
		}
	}
}

func startUnwatchedRun(t *testing.T, w *harness.World, agreement string) api.StartedRun {
	var id approve.ID
	var run api.StartedRun
	c, err := client.New(client.Config{Home: w.Home})
	if err == nil && id.UnmarshalText([]byte(agreement)) == nil {
		run, err = c.StartRun(t.Context(), api.StartRun{Project: w.Dir, Checkout: w.Dir, Seat: "reviewer", Agreement: id})
	}
	noError(t, err)
	return run
}

func TestDamageBeforeTheChannelsEntryIsStillTold(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	r := listening(t, w, "webhook")
	w.Stop()
	editDatabase(t, w, "UPDATE entries SET proofs = CAST('[]' AS BLOB) WHERE position = 0")
	editDatabase(t, w, `INSERT INTO outbox (channel, rank, body, mac) SELECT channel, 2, CAST('{"title":"Forged","time":"2100-01-01T00:00:00Z"}' AS BLOB), mac FROM channels`)
	w.Serve()
	r.gets(`"type":"unverifiable".*entry 0`)
	if all := strings.Join(r.all(), "\n"); strings.Contains(all, "Forged") {
		t.Errorf("a row that the verifier did not write was sent:\n%s", all)
	}
}

func TestReportingATheftUndoesWhatTheThiefSilenced(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	stolen, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	owners := listening(t, w, "webhook")
	since := stolen.Overview().History[0].Time.Add(time.Millisecond).Format(time.RFC3339Nano)
	w.Signed("notify", "remove", "webhook")
	owners.gets("Done: Stop notifications")
	thiefs := listening(t, w, "webhook")
	w.Signed("audit", "settings", "--detail", "counts")
	bundle := w.Write("audit.jsonl", w.Signed("audit", "export", "--countersign").Stdout)

	signedBy(t, w, []string{"devices", "stolen", "--since", since, "--", keyOf(stolen)}, tablet)
	askToAgree(w, "later.md")
	owners.gets("later.md")
	if all := strings.Join(thiefs.all(), "\n"); strings.Contains(all, "later.md") {
		t.Errorf("the thief's channel goes on:\n%s", all)
	}
	w.Run("audit", "settings").Yes().Says("redacted")
	w.Run("audit", "verify", bundle).Yes().Says("No owner has countersigned", "reported stolen")
}
