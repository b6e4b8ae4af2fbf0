package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/harness"
)

// A clockedVerifier runs in this process, so that its clock can be set.
type clockedVerifier struct {
	ahead atomic.Int64
	stop  func()
}

func (c *clockedVerifier) set(ahead time.Duration) { c.ahead.Store(int64(ahead)) }

func (c *clockedVerifier) pass(d time.Duration) { c.ahead.Add(int64(d)) }

func serveWithClock(t *testing.T, w *harness.World, ahead time.Duration) *clockedVerifier {
	c := new(clockedVerifier)
	c.set(ahead)
	now := func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }
	// A child of another test holds an earlier verifier's lock and port from its fork to its exec.
	var s interface {
		io.Closer
		Handler() http.Handler
		SocketHandler() http.Handler
	}
	var port net.Listener
	var err error
	harness.Eventually(t, "the verifier's folder is free", func() bool {
		if config := (server.Config{Dir: filepath.Join(w.Home, "verifier"), Origin: w.Origin, Now: now}); server.IsShared(config.Dir) {
			s, err = server.NewShared(config)
		} else {
			s, err = server.New(config)
		}
		return err == nil
	})
	harness.Eventually(t, "the verifier's port is free", func() bool {
		port, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", w.Port))
		return err == nil
	})
	socket, err := server.ListenSocket(client.SocketPath(w.Home))
	noError(t, err)
	local, network := &http.Server{Handler: s.SocketHandler()}, &http.Server{Handler: s.Handler()}
	go local.Serve(socket) //nolint:errcheck // it ends with stop
	go network.Serve(port) //nolint:errcheck // it ends with stop
	c.stop = sync.OnceFunc(func() { _, _, _ = local.Close(), network.Close(), s.Close() })
	t.Cleanup(c.stop)
	return c
}

func TestAClockSetBackIsRefused(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Write("c.md", "text")
	w.Signed("agree", "c.md")
	w.Stop()
	clock := serveWithClock(t, w, -time.Hour)

	w.Run("verify", "a.md").Refused("unverifiable").Says("clock was set back")
	w.Run("agree", "b.md").Refused("unverifiable")
	w.Run("revoke", "c.md").Yes()
	clock.set(0)
	w.Run("verify", "a.md").Yes()
	w.Run("verify", "c.md").Refused("revoked")

	// A request that has expired stays expired when the clock goes back.
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	request, err := c.Agree(t.Context(), api.Agree{Asking: api.Asking{Seconds: 60}, Files: []api.File{textFile("/plan.md", "text")}})
	noError(t, err)
	clock.set(2 * time.Minute)
	w.Run("status").Yes()
	clock.set(0)
	_, err = c.Wait(t.Context(), request, nil)
	wantRefusal(t, err, approve.Expired, "expired")
}

func TestAClockSetBackAcrossARestartRevivesNothing(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	permit(t, w, "One hour", "make lint")
	w.Stop()
	clock := serveWithClock(t, w, 5*time.Hour)
	builderRuns(w, "make lint").Exits(exitAsk)
	clock.stop()

	clock = serveWithClock(t, w, 0)
	builderRuns(w, "make lint").Refused("unverifiable").Says("clock was set back", "assent clock")
	clock.set(5*time.Hour - 4*time.Minute)
	builderRuns(w, "make lint").Exits(exitAsk)
}

func TestAClockThatWasAheadIsBelievedOnceItCatchesUp(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Stop()
	clock := serveWithClock(t, w, 5*time.Minute+time.Second)
	w.Run("verify", "a.md").Yes()
	clock.set(0)
	harness.Eventually(t, "the verifier answers again", func() bool { return w.Run("verify", "a.md").Code == exitYes })
}

func TestAnOwnerSignsForAClockThatWasAhead(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	w.Stop()
	clock := serveWithClock(t, w, 24*time.Hour)
	w.Write("ahead.md", "Signed a day early.")
	w.Signed("agree", "ahead.md")
	clock.set(0)
	w.Run("verify", "a.md").Refused("unverifiable").Says("assent clock")
	w.Signed("clock").Says("answers checks again")
	w.Run("verify", "a.md", "ahead.md").Yes()
	w.Run("doctor").Says("was once ahead")

	w.Write("after.md", "Signed on time.")
	began := time.Now().Add(-time.Second)
	w.Signed("agree", "after.md")
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	signed, err := c.Verify(t.Context(), []api.File{textFile(filepath.Join(w.Dir, "after.md"), "Signed on time.")})
	noError(t, err)
	if at := signed[0].Time; at.Before(began) || at.After(time.Now()) {
		t.Errorf("what was signed just after %s is dated %s", began, at)
	}
}

func TestTheClocksWayOutRevivesNothingOnAStandbyOrAfterARestore(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	w, first, second := f.machine, *f.verifiers[0], f.verifiers[1]
	w.Write("assent.yaml", oneSeatTeam)
	w.Signed("agree")
	permit(t, w, "One hour", "make before")
	backup := filepath.Join(w.Root, "backup")
	second.Run("backup", backup).Yes()
	second.Stop()
	first.Stop()
	first.Origin = f.origin
	clock := serveWithClock(t, &first, 72*time.Hour)
	f.start(1)
	f.settle()
	w.Owner.SignOut()
	permit(t, w, "One hour", "make meanwhile")
	permit(t, w, "Until revoked", "make always")
	waiting := builderRuns(w, "make waiting").Exits(exitAsk).Link()
	clock.set(0)
	w.Signed("clock")
	permit(t, w, "One hour", "make after")

	clock.stop()
	f.awaitLeader()
	if w.Owner.Approve(waiting) == nil {
		t.Error("a request from the wrong clock was signed")
	}
	for line, code := range map[string]int{"make before": exitAsk, "make meanwhile": exitAsk, "make always": exitYes, "make after": exitYes} {
		builderRuns(w, line).Exits(code)
	}
	second.Run("audit", "verify").Yes()
	w.Signed("audit", "export", "audit.jsonl", "--countersign")
	w.Run("audit", "verify", "audit.jsonl").Yes()

	second.Stop()
	link := second.Run("restore", backup).Link()
	f.start(1)
	f.awaitLeader()
	noError(t, w.Owner.Approve(link))
	builderRuns(w, "make before").Exits(exitAsk)
}

func TestARestoreMendsALedgerThatAFastClockWroteTo(t *testing.T) {
	t.Parallel()
	w := agreedAndRevoked(t)
	backup := filepath.Join(w.Root, "backup")
	w.Run("backup", backup).Yes()
	w.Stop()
	clock := serveWithClock(t, w, 48*time.Hour)
	w.Run("revoke", "a.md").Yes()
	clock.stop()

	var restored harness.Result
	harness.Eventually(t, "the verifier's folder is free", func() bool {
		restored = w.Run("restore", backup)
		return restored.Code != exitUsage
	})
	link := restored.Says("1 later revocations").Link()
	w.Serve()
	w.Owner.HTTP.CloseIdleConnections()
	noError(t, w.Owner.Approve(link))
	w.Run("verify", "a.md").Refused("revoked")
}

func TestThePageSignsForTheClockAndGoesOnSigning(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Stop()
	clock := serveWithClock(t, w, 24*time.Hour)
	w.Write("plan.md", "Signed a day early.")
	agreeInBrowser(w, phone, "plan.md")
	clock.set(0)
	asked := w.Start("clock")
	phone.Approve(asked.Link())
	asked.Wait().Yes()
	w.Write("plan.md", "Signed on time.")
	agreeInBrowser(w, phone, "plan.md")
	w.Run("verify", "plan.md").Yes()
}
