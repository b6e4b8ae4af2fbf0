package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestSilentSeatIsToldAndRefusedUntilItIsBack(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.Stop()
	var ahead atomic.Int64
	serveAhead(t, w.World, &ahead)
	var told atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Agent open in shop") && strings.Contains(string(body), "silent") {
			told.Store(true)
		}
	}))
	defer receiver.Close()
	w.Signed("notify", "add", "webhook", receiver.URL)
	w.Run("check", "--seat", "tester", "read", "docs/AGENTS.md").Yes()
	w.Seat("builder")
	seat, token := w.idle("open")
	run := strings.TrimPrefix(seat.Await(`Run \w+`), "Run ")
	seat.Signal(syscall.SIGKILL)

	// More than once, since the verifier may notice the lost connection only after a step.
	var stepped time.Time
	harness.Eventually(t, "the owner is told", func() bool {
		if time.Since(stepped) > 2*time.Second {
			stepped = time.Now()
			ahead.Add(int64(31 * time.Second))
		}
		return told.Load()
	})
	w.Run("status").Says("open in shop: out of touch", "tester in shop: checked, not contained")
	harness.Eventually(t, "the watched seat runs", func() bool { return strings.Contains(w.Run("status").Stdout, "builder in shop: running, contained") })
	asSeat := w.With("ASSENT_SEAT_TOKEN=" + token)
	asSeat.Run("verify").Refused("expired")

	supervisor, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	_, err = supervisor.WatchRun(t.Context(), run, 0)
	noError(t, err)
	w.Run("status").Says("open in shop: running")
	asSeat.Run("verify").Yes()
}

func TestPageShowsSeatsAndStopsThem(t *testing.T) {
	t.Parallel()
	world, phone := pairedInBrowser(t)
	w := workshop{world, t}
	w.Write("assent.yaml", workshopTeam)
	w.Write("docs/AGENTS.md", "Be careful.\n")
	agreeInBrowser(world, phone, "assent.yaml")
	w.Run("check", "--seat", "tester", "read", "docs/AGENTS.md").Yes()
	phone.SignIn(w.Origin)
	phone.WaitFor("tester in shop", "Checked, not contained", "cannot end it")
	seat, _ := w.idle("open")
	phone.WaitFor("open in shop", "Running", "Not contained, started")
	phone.Screenshot("seats")
	phone.ClickBeside("Stop team", "open in shop")
	seat.Wait().Refused("stopped")
	phone.WaitGone("Running")
}
