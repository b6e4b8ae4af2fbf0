//go:build agents

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

func TestAgentsLoadAProjectsHookInASubfolder(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		w.Write(".git/HEAD", "ref: refs/heads/main\n")
		sub := filepath.Dir(w.Write("src/main.go", ""))
		w.Write("../home/.codex/config.toml", "[projects.\""+w.Dir+"\"]\ntrust_level = \"trusted\"\n")
		w.Run("hook", "install", a.Program, "--project").Yes().Says("only when it is started")
		told := a.Run(t, sub, a.Shell("touch listed"), a.Shell("touch denied"))
		expectFiles(t, sub, told, map[string]bool{"listed": true, "denied": false})
	})
}

func TestAgentsRunEqualHooksOnce(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program == "codex" {
			t.Skip("Codex runs each, and doctor says so")
		}
		w.Write(".git/HEAD", "ref: refs/heads/main\n")
		w.Run("hook", "install", a.Program).Yes()
		w.Run("hook", "install", a.Program, "--project").Yes().Says("It runs once")
		wait := a.Start(t, w.Dir, a.Shell("touch listed"), a.Shell("touch asked"))
		approveLink(t, w, awaitRequest(t, w))
		expectFiles(t, w.Dir, wait(), map[string]bool{"listed": true, "asked": true})
		if log := w.Run("log", "--json").Yes().Stdout; strings.Count(log, `"target":"touch listed"`) != 1 {
			t.Errorf("the call should be recorded once:\n%s", log)
		}
	})
}

func TestAgentsAreGatedInAFolderThatGeminiDoesNotTrust(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if a.Program != "gemini" {
			t.Skip("only Gemini CLI drops a user's hooks there")
		}
		w.Write("../home/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "DO_NOT_TRUST"}`, w.Dir))
		w.Write("assent.yaml", "version: 1\nteam: shop\nseats: {builder: {lab: google, launch: [gemini], deny: {read: [diary]}}}\n")
		w.Signed("agree")
		w.Run("hook", "install", "gemini").Yes()
		a.AtTerminal = true
		read := agenttest.Call{Tool: "read_file", Input: map[string]any{"file_path": w.Write("diary", "dear diary")}}
		expectTold(t, a.Run(t, w.Dir, read), "Assent refused this (denied)")
		w.Run("doctor").Says("✓ hook gemini")

		noError(t, os.RemoveAll(a.Home+"/.gemini/extensions"))
		expectTold(t, a.Run(t, w.Dir, read), "dear diary")
		w.Run("doctor").Exits(1).Says("✗ hook gemini: Gemini CLI does not trust " + w.Dir)
	})
}

func TestAgentsAreGatedAsSeatsWithTheirFolderMoved(t *testing.T) {
	binary := "ASSENT_TEST_BINARY=" + harness.Binary()
	if seattest.RanAsUser(t, binary, "ASSENT_TEST_AGENTS="+os.Getenv("ASSENT_TEST_AGENTS")) || !agenttest.Isolate(t, binary) {
		return
	}
	for program, variable := range map[string]string{"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "gemini": "GEMINI_CLI_HOME"} {
		for _, contained := range []bool{true, false} {
			t.Run(fmt.Sprint(program, "-contained-", contained), func(t *testing.T) {
				w := newWorkshop(t)
				moved := filepath.Join(w.Root, "moved")
				agent := agenttest.New(t, program, moved+"-target")
				seattest.Must(t, os.Symlink(agent.Home, moved))
				agent.Home, agent.Env = filepath.Join(w.Root, "home"), []string{"ASSENT_HOME=" + w.Home, variable + "=" + moved}
				agent.Through = func(launch []string) []string {
					words, err := json.Marshal(launch)
					seattest.Must(t, err)
					w.Write("assent.yaml", fmt.Sprintf(containedAgentTeam+"    allow: {shell: [touch listed]}\n    contain: %v\n", words, contained))
					w.Signed("agree")
					return []string{harness.Binary(), "run", "builder"}
				}
				w.With(agent.Env...).Run("hook", "install", program).Yes()
				if program == "codex" {
					agent.TrustHooks(t, w.Dir, moved+"/config.toml")
				}
				told := agent.Run(t, w.Dir, agent.Shell("touch listed"), agent.Shell("touch denied"))
				expectFiles(t, w.Dir, told, map[string]bool{"listed": true, "denied": false})
			})
		}
	}
}
