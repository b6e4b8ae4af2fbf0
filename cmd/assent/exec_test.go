package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func countLines(t *testing.T, path string) int {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return strings.Count(string(data), "\n")
}

func TestExecPassesOnStreamsAndExitCode(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	command := w.Command("exec", "--", "sh", "-c", "cat; echo oops >&2; exit 7")
	command.Stdin = strings.NewReader("typed")
	p := harness.Launch(t, command)
	if text := w.Owner.Text(p.Link()); !strings.Contains(text, "sh -c 'cat; echo oops >&2; exit 7'") || !strings.Contains(text, "Where: "+w.Dir) {
		t.Errorf("the owner reads:\n%s", text)
	}
	noError(t, w.Owner.Approve(p.Link()))
	if result := p.Wait().Exits(7); result.Stdout != "typed" || !strings.HasSuffix(result.Stderr, "\noops\n") {
		t.Errorf("%s", result)
	}
}

func TestExecPassesOnSignals(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	p := w.Start("exec", "--", "sh", "-c", "trap 'exit 9' TERM; echo $((6*7))ready; while :; do sleep 0.05; done")
	noError(t, w.Owner.Approve(p.Link()))
	p.Await("42ready")
	p.Signal(syscall.SIGTERM)
	p.Wait().Exits(9)
}

func TestExecComparesAgainBeforeItRuns(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	noError(t, os.Chmod(w.Write("deploy", "#!/bin/sh\necho >> ran\n"), 0o755))
	w.Write("settings.txt", "private value")
	for _, change := range []string{"settings.txt", "appears.txt", "deploy"} {
		p := w.Start("exec", "--", "./deploy", "--config=settings.txt", "appears.txt")
		if text := w.Owner.Text(p.Link()); !strings.Contains(text, "echo >> ran") || strings.Contains(text, "private value") {
			t.Errorf("a script is shown and data is not, but the owner reads:\n%s", text)
		}
		w.Write(change, "#!/bin/sh\necho >> ran # changed\n")
		noError(t, w.Owner.Approve(p.Link()))
		p.Wait().Refused("changed")
	}
	p := w.Start("exec", "--", "./deploy")
	noError(t, w.Owner.Decline(p.Link()))
	p.Wait().Refused("declined")
	if runs := countLines(t, filepath.Join(w.Dir, "ran")); runs != 0 {
		t.Fatalf("it ran %d times", runs)
	}
}

func TestOneSignatureRunsOnce(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	args, ran := []string{"exec", "--no-wait", "--", "sh", "-c", "echo >> ran"}, filepath.Join(w.Dir, "ran")
	link := w.Run(args...).Exits(4).Link()
	if again := w.Run(args...).Exits(4).Link(); again != link {
		t.Fatalf("asking again opened %s beside %s", again, link)
	}
	noError(t, w.Owner.Approve(link))
	kept := filepath.Join(t.TempDir(), "nonces")
	noError(t, os.CopyFS(kept, os.DirFS(filepath.Join(w.Home, "nonces"))))
	putNonceBack := func() {
		noError(t, os.RemoveAll(filepath.Join(w.Home, "nonces")))
		noError(t, os.CopyFS(filepath.Join(w.Home, "nonces"), os.DirFS(kept)))
	}

	// The yes is for this folder only.
	w.In(w.Root).Run(args...).Exits(4)

	// Eight copies of the state folder hold the same nonce, so only the verifier can pick one.
	var racers []*harness.Process
	for range 8 {
		home := filepath.Join(t.TempDir(), "state")
		noError(t, os.CopyFS(filepath.Join(home, "nonces"), os.DirFS(kept)))
		for _, name := range []string{"token", "trust.json"} {
			noError(t, os.Link(filepath.Join(w.Home, name), filepath.Join(home, name)))
		}
		racers = append(racers, w.With("ASSENT_HOME="+home, "ASSENT_VERIFIER=unix:"+w.Home+"/socket/verifier.sock").Start(args...))
	}
	for _, racer := range racers {
		racer.Wait()
	}
	if runs := countLines(t, ran); runs != 1 {
		t.Fatalf("it ran %d times in parallel", runs)
	}

	w.Kill()
	w.Serve()
	putNonceBack()
	w.Run(args...).Exits(4)
	if runs := countLines(t, ran); runs != 1 {
		t.Fatalf("it ran %d times after a restart", runs)
	}
}

func TestAnUnusedYesCanBeRevoked(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	args := []string{"exec", "--no-wait", "--", "touch", "ran"}
	noError(t, w.Owner.Approve(w.Run(args...).Link()))
	noError(t, w.Owner.Revoke("Run touch ran"))
	w.Run(args...).Refused("revoked")
	if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err == nil {
		t.Fatal("it ran")
	}
}

func TestOneSeatsYesRunsNothingForAnother(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [sh]}\n  tester: {lab: openai, launch: [sh]}\n")
	w.Signed("agree")
	args := words("exec --no-wait -- touch ran")
	noError(t, w.Owner.Approve(w.Seat("builder").Run(args...).Exits(4).Link()))
	w.Seat("tester").Run(args...).Exits(4)
	if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err == nil {
		t.Fatal("it ran")
	}
}
