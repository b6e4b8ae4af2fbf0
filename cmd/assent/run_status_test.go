package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// This takes the real 30 seconds, idle.
func TestSilentSeatIsToldAndRefused(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	var told atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "open of shop") && strings.Contains(string(body), "silent") {
			told.Store(true)
		}
	}))
	defer receiver.Close()
	w.Signed("notify", "add", "webhook", receiver.URL)
	w.Run("check", "--seat", "tester", "read", "docs/AGENTS.md").Yes()
	w.Seat("builder")
	seat, token := w.idle("open")
	seat.Signal(syscall.SIGKILL)

	harness.Eventually(t, "the owner is told", told.Load)
	w.Run("status").Says("open of shop: silent", "builder of shop: running, contained", "tester of shop: only hooked")
	w.With("ASSENT_SEAT_TOKEN=" + token).Run("verify").Refused("expired")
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
	phone.WaitFor("tester of shop", "Only hooked", "cannot end it")
	seat, _ := w.idle("open")
	phone.WaitFor("open of shop", "Running", "Not contained, started")
	phone.Screenshot("seats")
	phone.ClickBeside("Stop team", "open of shop")
	seat.Wait().Refused("stopped")
	phone.WaitGone("Running")
}
