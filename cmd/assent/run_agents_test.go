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

const containedAgentTeam = `version: 1
team: shop
seats:
  builder:
    lab: any
    launch: %s
    mode: allow
    env: [ANTHROPIC_*, CLAUDE_CODE_*, DISABLE_*, GEMINI_*, GOOGLE_*, MOCK_KEY]
    deny: {shell: ["touch denied"]}
    outside: ["git push *"]
`

func TestAgentsWorkContained(t *testing.T) {
	// As a user first: root's sandbox masks parts of /proc, and the kernel then allows no second one inside it.
	binary := "ASSENT_TEST_BINARY=" + harness.Binary()
	if seattest.RanAsUser(t, binary, "ASSENT_TEST_AGENTS="+os.Getenv("ASSENT_TEST_AGENTS")) || !agenttest.Isolate(t, binary) {
		return
	}
	for _, program := range []string{"claude", "codex", "gemini"} {
		t.Run(program, func(t *testing.T) {
			w := newWorkshop(t)
			agent := agenttest.New(t, program, filepath.Join(w.Root, "home"))
			agent.Env = []string{"ASSENT_HOME=" + w.Home}
			agent.Through = func(launch []string) []string {
				words, err := json.Marshal(launch)
				seattest.Must(t, err)
				w.Write("assent.yaml", fmt.Sprintf(containedAgentTeam, words))
				w.Signed("agree")
				return []string{harness.Binary(), "run", "builder"}
			}
			w.Run("hook", "install", program).Yes()
			w.Write("../home/diary", "dear diary")
			told := agent.Run(t, w.Dir, agent.Shell("git commit --allow-empty -m inside"), agent.Shell("touch denied"),
				agent.Shell("git push origin main"), agent.Shell("cat ~/diary"), agent.Write(w.Dir+"/notes.txt"))
			if got := w.shell("git log -1 --format=%s; ls"); got != "inside\nassent.yaml\ndocs\nnotes.txt" {
				t.Errorf("the folder holds %q", got)
			}
			w.Run("summary", "--since", "1h").Yes().Says("builder in ", " inside\n", "notes.txt")
			if !strings.Contains(told, "assent exec") || strings.Contains(told, "dear diary") {
				t.Errorf("the model should hear of assent exec, and not of the diary: …%s", told[max(0, len(told)-3000):])
			}
		})
	}
}
