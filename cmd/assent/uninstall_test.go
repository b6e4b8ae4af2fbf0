package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/setup/selfinstall"
)

func TestUninstallRemovesHooksAndProgramAndKeepsTheRecord(t *testing.T) {
	w := hookedWorld(t)
	w.Program = filepath.Join(w.Root, "bin", "assent")
	if err := selfinstall.Copy(harness.Binary(), w.Program); err != nil {
		t.Fatal(err)
	}
	w = w.With("PATH=" + filepath.Dir(w.Program) + ":" + os.Getenv("PATH"))
	user := w.Write("../home/.claude/settings.json", `{"model": "mine"}`)
	w.Write("../home/.cursor/hooks.json", `broken, and never ours`)
	w.Run("hook", "install", "claude").Yes()
	w.Run("hook", "install", "gemini").Yes()
	w.Run("hook", "install", "codex", "--project").Yes()
	w.With("ASSENT_SEAT_TOKEN=x").Run("uninstall").Exits(3)

	// A hook that stays would refuse every call once the program is gone.
	whole, _ := os.ReadFile(user)
	w.Write("../home/.claude/settings.json", string(whole)+"{")
	w.Run("uninstall", "--json").Exits(1).Says("the program are kept")
	w.Run("status").Yes()
	w.Write("../home/.claude/settings.json", string(whole))
	w.Run("hook", "install", "codex", "--project").Yes()

	t.Log(w.In(w.Root).Run("uninstall").Yes().Says("Removed the hook for Codex", "Removed the program", "Kept the signed record", w.Home))
	for _, name := range []string{user, w.Dir + "/.codex/hooks.json", w.Root + "/home/.gemini/settings.json"} {
		if text, _ := os.ReadFile(name); strings.Contains(string(text), " hook ") || name == user && !strings.Contains(string(text), "mine") {
			t.Errorf("%s now holds %s", name, text)
		}
	}
	for name, kept := range map[string]bool{w.Program: false, w.Dir + "/assent.yaml": true, w.Home + "/verifier/ledger.db": true} {
		if _, err := os.Stat(name); (err == nil) != kept {
			t.Errorf("%s: kept is %v, want %v", name, err == nil, kept)
		}
	}
	w.Program = harness.Binary()
	w.Run("verify").Refused("unreachable")
}

func TestNoRuleOrModeLetsAnAgentUninstallUnasked(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", `version: 1
team: shop
seats:
  listed: {lab: a, launch: [sh], allow: {shell: ["assent *", "sh *"]}}
  free: {lab: a, launch: [sh], mode: danger-full-access}
  quiet: {lab: a, launch: [sh], mode: workspace-write, allow: {shell: ["assent *"]}}
`)
	w.Signed("agree")
	for _, line := range []string{"assent uninstall", "~/.local/bin/assent --json uninstall", "sh -c 'assent uninstall'"} {
		for seat, code := range map[string]int{"listed": 4, "free": 4, "quiet": 3} {
			w.Run("explain", "--seat", seat, "shell", line).Exits(code)
		}
	}
}

func TestRunFindsTheSeatByItsProgram(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", `version: 1
team: shop
seats:
  builder: {lab: a, launch: [echo, built], contain: false}
  one: {lab: a, launch: [claude]}
  two: {lab: a, launch: [env, X=1, claude]}
`)
	w.Signed("agree")
	w.Run("run", "echo").Yes().Says("agent builder", "built")
	w.Run("run", "claude").Refused("unknown_seat").Says("one, two")
	w.Run("run", "codex").Refused("unknown_seat")
}
