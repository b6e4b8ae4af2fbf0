package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// copyState saves every file of Assent's on this machine, and returns a way to put them all back.
func copyState(t *testing.T, w *harness.World) (putBack func()) {
	whileStopped := func(script string) {
		w.Stop()
		harness.Launch(t, exec.Command("sh", "-c", script, "sh", w.Home, w.Home+".old")).Wait().Yes()
		w.Serve()
	}
	whileStopped(`cp -Rp "$1" "$2"`)
	return func() { whileStopped(`rm -r "$1" && cp -Rp "$2" "$1"`) }
}

func TestPageNoticesARollback(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	for _, file := range []string{"AGENTS.md", "plan.md"} {
		w.Write(file, pageRules)
		agreeInBrowser(w, phone, file)
	}
	putBack := copyState(t, w)
	phone.SignIn(w.Origin)
	phone.ClickBeside("Revoke", "AGENTS.md")
	phone.WaitFor("Revoked.")
	w.Run("verify", "AGENTS.md").Refused("revoked")
	if text := phone.Text(); strings.Contains(text, "The signed record") {
		t.Fatalf("an alarm over a ledger that only grew: %s", text)
	}

	phone.Open("about:blank")
	putBack()
	w.Run("verify", "AGENTS.md").Yes()
	phone.Open(w.Origin)
	phone.WaitFor("The signed record went back", "Handed in again: 1 revocation", "second line of defence", "Stop everything")
	phone.Screenshot("alarm")
	w.Run("verify", "AGENTS.md").Refused("revoked")
	phone.Open(w.Origin)
	phone.Click("I understand")
	phone.WaitGone("The signed record went back")

	// This time the ledger regains its length before the phone looks, and nobody is signed in.
	phone.Click("More")
	phone.Click("Sign out")
	phone.Open("about:blank")
	putBack()
	w.Run("revoke", "plan.md").Yes()
	w.Run("verify", "AGENTS.md").Yes()
	phone.Open(w.Origin)
	phone.WaitFor("The signed record was rewritten", "Handed in again: 1 revocation")
	w.Run("verify", "AGENTS.md").Refused("revoked")
	phone.Click("I understand")

	phone.Open("about:blank")
	w.Stop()
	fresh := harness.New(t)
	fresh.Port = w.Port
	fresh.Serve()
	phone.Open(w.Origin)
	phone.WaitFor("This is a different signed record")
}

func TestPageDeliversARevocationOnceItCan(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("AGENTS.md", pageRules)
	agreeInBrowser(w, phone, "AGENTS.md")
	phone.SignIn(w.Origin)

	w.Kill()
	phone.WaitFor("Offline")
	phone.Click("More")
	phone.WaitFor("Tamper check")
	phone.Click("Start")
	phone.Click("Revoke")
	phone.WaitFor("Signed, but not delivered", "Not taken back yet", "Pending")
	phone.Screenshot("undelivered")

	w.Serve()
	phone.WaitGone("Not taken back yet")
	w.Run("verify", "AGENTS.md").Refused("revoked")
	phone.WaitFor("Nothing is in force")
	phone.WaitGone("not delivered")
	phone.Open(w.Origin)
	phone.WaitFor("is now in effect", "It ended: AGENTS.md (")
	phone.Screenshot("delivered")
	phone.Click("Got it")
	phone.WaitGone("is now in effect")
}

func TestPageSaysWhenTheVerifierRefusesEverything(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	phone.SignIn(w.Origin)
	w.Stop()
	noError(t, os.WriteFile(filepath.Join(w.Home, "verifier", "mark.json"), []byte("damaged"), 0o600))
	w.Serve()
	phone.WaitFor("mark.json cannot be read")
	phone.Screenshot("refusing")
}
