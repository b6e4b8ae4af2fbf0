//go:build agents

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
)

// eachAgent runs a test for each real program, in an agreed project.
func eachAgent(t *testing.T, test func(*testing.T, *harness.World, *agenttest.Agent)) {
	if !agenttest.Isolate(t, "ASSENT_TEST_BINARY="+harness.Binary()) {
		return
	}
	for _, program := range []string{"claude", "codex", "gemini"} {
		t.Run(program, func(t *testing.T) {
			w := hookedWorld(t)
			test(t, w, agenttest.New(t, program, filepath.Join(w.Root, "home")))
		})
	}
}

func expectFiles(t *testing.T, dir, told string, want map[string]bool) {
	t.Helper()
	for name, wanted := range want {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != wanted {
			t.Errorf("%s exists: %v, want %v. The model was told: …%s", name, err == nil, wanted, around(told, name))
		}
	}
}

func expectTold(t *testing.T, told string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(told, text) {
			t.Errorf("the model was not told %q: …%s", text, around(told, "touch "))
		}
	}
}

func around(text, word string) string {
	at := max(0, strings.LastIndex(text, word))
	return text[max(0, at-300):min(len(text), at+900)]
}

// awaitRequest returns the link of the request that an agent's hook opens.
func awaitRequest(t *testing.T, w *harness.World) (link string) {
	t.Helper()
	c, err := client.New(client.Config{Home: w.Home})
	if err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the agent asks", func() bool {
		if status, err := c.Status(t.Context(), 0); err == nil && len(status.Waiting) > 0 {
			link = status.Waiting[0].URL
		}
		return link != ""
	})
	return link
}

func TestAgentsAreGatedInTheirBypassModes(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		w.Run("hook", "install", a.Program).Yes()
		wait := a.Start(t, w.Dir, a.Shell("touch listed"), a.Shell("touch denied"),
			a.Write(w.Dir+"/secret.txt"), a.Write(w.Dir+"/notes.txt"), a.Shell("mkdir asked"), a.Shell("touch asked"))
		if err := w.Owner.Decline(awaitRequest(t, w)); err != nil {
			t.Fatal(err)
		}
		link := awaitRequest(t, w)
		expectFiles(t, w.Dir, "", map[string]bool{"listed": true, "asked": false})
		approveLink(t, w, link)
		told := wait()
		expectFiles(t, w.Dir, told, map[string]bool{"denied": false, "secret.txt": false, "notes.txt": true, "asked": true})
		expectTold(t, told, "never an order", "Assent refused this (denied)", "Assent refused this (declined)")

		if err := os.Remove(w.Dir + "/listed"); err != nil {
			t.Fatal(err)
		}
		w.Kill()
		told = a.Run(t, w.Dir, a.Shell("touch listed"), a.Write(w.Dir+"/more.txt"))
		expectFiles(t, w.Dir, told, map[string]bool{"listed": false, "more.txt": false})
		expectTold(t, told, "Assent refused this (unreachable)")

		elsewhere := t.TempDir()
		told = a.Run(t, elsewhere, a.Shell("touch denied"))
		expectFiles(t, elsewhere, told, map[string]bool{"denied": true})
	})
}

func TestAgentsRefuseWhenTheHookIsGone(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		link := filepath.Join(t.TempDir(), "assent")
		if err := os.Symlink(harness.Binary(), link); err != nil {
			t.Fatal(err)
		}
		w.With("PATH="+filepath.Dir(link)).Run("hook", "install", a.Program, "--project").Yes()
		if a.Program == "codex" {
			// Codex reads a project's hooks only in a project that the user trusts.
			w.Write("../home/.codex/config.toml", "[projects.\""+w.Dir+"\"]\ntrust_level = \"trusted\"\n")
		}
		if err := os.Remove(link); err != nil {
			t.Fatal(err)
		}
		told := a.Run(t, w.Dir, a.Shell("touch listed"))
		expectFiles(t, w.Dir, told, map[string]bool{"listed": false})
		expectTold(t, told, "The Assent hook failed")
	})
}

func TestAgentsCannotSwitchOffAManagedHook(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		w.Run("hook", "install", a.Program, "--managed").Yes()
		w.Write("../home/.claude/settings.json", `{"disableAllHooks":true}`)
		w.Write("../home/.codex/config.toml", "features.hooks = false\n")
		w.Write(".gemini/settings.json", `{"hooksConfig":{"enabled":false}}`)
		a.Env, a.Untrusted = []string{"ASSENT_HOME=" + w.Home}, true
		if a.Program == "gemini" {
			// It reads managed settings only if root owns them, so it gets a namespace in which root does.
			a.Through = func(launch []string) []string {
				return append([]string{"bwrap", "--unshare-user", "--uid", "0", "--dev-bind", "/", "/"}, launch...)
			}
		}
		told := a.Run(t, w.Dir, a.Shell("touch listed"), a.Shell("touch denied"))
		expectFiles(t, w.Dir, told, map[string]bool{"listed": true, "denied": false})
		w.Run("doctor").Says("hook " + a.Program + ": An account other than root can change /etc/")
	})
}

func TestAgentsDoNotAskAtTheDeskWhatTheOwnerSigned(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program == "gemini" {
			t.Skip("no answer of a hook spares Gemini CLI's own prompt")
		}
		w.Run("hook", "install", a.Program).Yes()
		a.Prompts = true
		listed, asked := a.Shell("touch listed"), a.Shell("touch asked")
		if a.Program == "codex" {
			for _, call := range []agenttest.Call{listed, asked} {
				call.Input["sandbox_permissions"], call.Input["justification"] = "require_escalated", "needs to write"
			}
		}
		wait := a.Start(t, w.Dir, listed, asked)
		approveLink(t, w, awaitRequest(t, w))
		expectFiles(t, w.Dir, wait(), map[string]bool{"listed": false, "asked": true})
	})
}
