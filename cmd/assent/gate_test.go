package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestGate(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/gate", nil)
}

func gatedWorld(t *testing.T, teamFile string) *harness.World {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", teamFile)
	w.Signed("agree")
	return w
}

const oneSeatTeam = "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [sh], mode: allow}\n  tester: {lab: openai, launch: [sh]}\n"

func TestGateCases(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join("..", "..", "grants", "testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	w := gatedWorld(t, read("gate.yaml"))
	w.Write(".env", "")
	w.Write("src/main.go", "")
	for link, target := range map[string]string{"out": "/etc", "notes": ".env"} {
		if err := os.Symlink(target, filepath.Join(w.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	codes := map[string]int{"allow": exitYes, "ask": exitAsk, "refuse": exitRefused}
	for line := range strings.Lines(read("gate.tsv")) {
		if field := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4); line[0] != '#' {
			w.Run("explain", "--seat", field[1], field[2], field[3]).Exits(codes[field[0]])
			w.Run("check", "--no-wait", "--seat", field[1], field[2], field[3]).Exits(codes[field[0]])
		}
	}
}

// allowedOf runs the same check many times at once, and counts the yeses.
func allowedOf(w *harness.World, times int, args ...string) (allowed int) {
	var checks []*harness.Process
	for range times {
		checks = append(checks, w.Start(append([]string{"check", "--no-wait", "--seat", "builder"}, args...)...))
	}
	for _, check := range checks {
		if result := check.Wait(); result.Code == exitYes {
			allowed++
		} else {
			result.Exits(exitAsk)
		}
	}
	return allowed
}

func TestOneYesIsSpentOnceAmongParallelChecks(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	if err := w.Owner.Approve(w.Run("check", "--no-wait", "--seat", "builder", "shell", "make").Link()); err != nil {
		t.Fatal(err)
	}
	if allowed := allowedOf(w, 12, "shell", "make"); allowed != 1 {
		t.Errorf("%d checks were allowed", allowed)
	}
	if waiting := w.Owner.Overview().Waiting; len(waiting) != 1 {
		t.Errorf("the others opened %d requests", len(waiting))
	}
}

func TestParallelChecksNeverPassTheEnvelope(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam+"envelope: {actions: {run: 10}}\n")
	allowed := allowedOf(w, 6, "--run", "one", "read", "a")
	w.Kill()
	w.Serve()
	if allowed += allowedOf(w, 12, "--run", "one", "read", "a"); allowed != 10 {
		t.Errorf("%d checks were allowed", allowed)
	}
}

func TestAPermitIsRevokedByItsID(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	permit(t, w, "Until revoked", "make lint")
	explain := []string{"explain", "--json", "--seat", "builder", "shell", "make lint"}
	permits := w.Run(explain...).Yes().JSON()["permits"].([]any)
	w.Run("revoke", permits[0].(map[string]any)["id"].(string)).Yes()
	w.Run(explain...).Exits(exitAsk)
	w.Run("check", "--seat", "builder", "read", "a").Yes()
}

func TestAFloodingSeatIsSlowed(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	ask := func(seat string, n int) harness.Result {
		return w.Run("check", "--no-wait", "--seat", seat, "tool", fmt.Sprint("tool", n))
	}
	for n := range 20 {
		ask("builder", n).Exits(exitAsk)
	}
	ask("builder", 20).Refused("denied").Says("asking too often")
	w.Run("check", "--seat", "builder", "read", "a").Yes()
	ask("tester", 20).Exits(exitAsk)
	if err := w.Owner.Approve(ask("builder", 0).Exits(exitAsk).Link()); err != nil {
		t.Fatal(err)
	}
	ask("builder", 20).Exits(exitAsk)
}

func TestASeatTokenNamesTheSeatAndItsFolder(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam+"  loose: {lab: google, launch: [sh], mode: allow, contain: false}\n")
	builder := w.Seat("builder")
	if line := builder.Run("check", "--json", "shell", "make").Yes().JSON(); line["seat"] != "builder" || line["claimed"] != nil {
		t.Errorf("got %v", line)
	}
	builder.Run("check", "--seat", "tester", "read", "a").Refused("denied")
	// The mode "allow" gives everything only to a run that is known to be contained.
	w.Run("explain", "--seat", "builder", "shell", "make").Exits(exitAsk)
	w.Seat("loose").Run("explain", "shell", "make").Exits(exitAsk)

	tester := w.Seat("tester")
	tester.Run("check", "write", "a").Yes()
	tester.In(w.Root).Run("explain", "write", "a").Exits(exitAsk)
	tester.With("ASSENT_HOME=", "ASSENT_VERIFIER=unix:"+client.SocketPath(w.Home)).Run("check", "read", filepath.Join(w.Home, "token")).Refused("denied")
	if link := tester.Run("check", "--no-wait", "shell", "make").Exits(exitAsk).Link(); !strings.Contains(w.Owner.Text(link), "Agent tester in shop, on ") {
		t.Errorf("the owner reads %s", w.Owner.Text(link))
	}
}

func TestEachVerdictIsLogged(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	w.Run("check", "--seat", "tester", "read", "first").Yes()
	w.Run("check", "--seat", "tester", "team", "second").Refused("not_listed")
	w.Run("check", "--seat", "tester", "--no-wait", "tool", "third").Exits(exitAsk)
	w.Run("explain", "--seat", "tester", "read", "fourth").Yes()
	for result, target := range map[string]string{"allowed": "first", "refused": "second", "asked": "third"} {
		if log := w.Run("log", "--result", result).Yes().Says(target, "name not verified"); strings.Contains(log.Stdout, "fourth") {
			t.Errorf("explain was logged: %s", log)
		}
	}
}

func TestAnAskRuleIsAnsweredByItsSigners(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	bo, cy := addPhone(t, w, words("devices invite Bo"), w.Owner), addPhone(t, w, words("devices invite Cy"), w.Owner)
	w.Signed(words("rules set production --need 2 --of Bo,Cy")...)
	w.Write("assent.yaml", oneSeatTeam+`  shipper: {lab: google, launch: [sh], ask: {shell: [{match: "make deploy *", signers: production}]}}`)
	w.Signed("agree")
	deploy := []string{"check", "--no-wait", "--seat", "shipper", "shell", "make test && make deploy"}
	link := w.Run(deploy...).Exits(exitAsk).Link()
	wantRefusal(t, w.Owner.Approve(link), approve.Denied, "production")
	noError(t, bo.Approve(link))
	w.Run(deploy...).Exits(exitAsk)
	noError(t, cy.Approve(link))
	w.Run(deploy...).Yes()

	// They answer for the deployment, and cannot widen the seat beyond it.
	link = w.Run(deploy...).Exits(exitAsk).Link()
	noError(t, errors.Join(bo.Approve(link, "Until revoked"), cy.Approve(link, "Until revoked")))
	w.Run(deploy...).Yes()
	w.Run("explain", "--seat", "shipper", "shell", "make test -j2").Exits(exitAsk)
}
