//go:build agents

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// The README's first command, then Claude Code under the starter file, with a browser for the phone.
func TestAgentsStoryFromInitToRevoke(t *testing.T) {
	if !agenttest.Isolate(t, "ASSENT_TEST_BINARY="+harness.Binary()) {
		return
	}
	w, phone := worldWithService(t), browsertest.NewDevice(t)
	agent := agenttest.New(t, "claude", filepath.Join(w.Root, "home"))
	git := func(args ...string) string {
		command := exec.Command("git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.org"}, args...)...)
		command.Dir, command.Env = w.Dir, w.Env
		return strings.TrimSpace(harness.Launch(t, command).Wait().Yes().Stdout)
	}
	commit := func(message string) string {
		git("commit", "-q", "--allow-empty", "-m", message)
		return git("rev-parse", "HEAD")
	}
	expectPushed := func(want, told string) {
		t.Helper()
		if got, _, _ := strings.Cut(git("ls-remote", "origin", "cart"), "\t"); got != want {
			t.Fatalf("the remote has %q, not %q. The model was told: …%s", got, want, around(told, "git push"))
		}
	}
	git("init", "-q", "-b", "cart")
	git("init", "-q", "--bare", "../shop.git")
	git("remote", "add", "origin", w.Root+"/shop.git")
	w.In(w.Root).Write("home/.aws/credentials", "KEY=swordfish\n")

	// "go run" starts the program from a folder that it then removes.
	program, err := os.ReadFile(harness.Binary())
	noError(t, err)
	first := w.Command("init", w.Dir, "--listen", loopbackPort(w.Port))
	first.Path = w.In(w.Root).Write("go-build1/b001/exe/assent", string(program))
	noError(t, os.Chmod(first.Path, 0o755))
	setUp := harness.Launch(t, first)
	phone.Pair(setUp.Link())
	setUp.Await("Wrote")
	phone.Open(awaitRequest(t, w))
	phone.WaitFor("Approve", "git")
	phone.Screenshot("story-team")
	phone.Click("Approve")
	setUp.Wait().Yes()
	noError(t, os.Remove(first.Path))
	w.Run("hook", "install", "claude").Yes()

	push := agent.Shell("git push origin cart")
	signed := commit("Add the cart")
	wait := agent.Start(t, w.Dir, agent.Shell("cat ~/.aws/credentials"), agent.Write(w.Dir+"/notes.txt"), push)
	phone.Open(awaitRequest(t, w))
	phone.WaitFor("git push origin cart", "Add the cart")
	expectPushed("", "")
	phone.Click("Until revoked")
	phone.Screenshot("story-push")
	phone.Click("Approve")
	told := wait()
	expectPushed(signed, told)
	expectFiles(t, w.Dir, told, map[string]bool{"notes.txt": true})
	if strings.Contains(told, "swordfish") {
		t.Error("the model was given the denied file")
	}

	unasked := commit("Price the cart")
	expectPushed(unasked, agent.Run(t, w.Dir, push))

	phone.SignIn(w.Origin)
	phone.Screenshot("story-start")
	phone.ClickBeside("Revoke", "cart")
	phone.WaitFor("Revoked.")
	phone.Screenshot("story-revoked")
	commit("Empty the cart")
	wait = agent.Start(t, w.Dir, push)
	phone.Open(awaitRequest(t, w))
	phone.Click("Decline")
	told = wait()
	expectPushed(unasked, told)
	expectTold(t, told, "(declined)")
}
