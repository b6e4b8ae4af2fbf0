//go:build agents

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/hook"
)

// oneAgent is eachAgent for one program. It returns nothing in the process that is not isolated.
func oneAgent(t *testing.T, program string) (*harness.World, *agenttest.Agent) {
	t.Helper()
	if !agenttest.Isolate(t, "ASSENT_TEST_BINARY="+harness.Binary()) {
		return nil, nil
	}
	w := hookedWorld(t)
	return w, agenttest.New(t, program, filepath.Join(w.Root, "home"))
}

func toolCall(tool string, pairs ...any) agenttest.Call {
	call := agenttest.Call{Tool: tool, Input: map[string]any{}}
	for pair := range slices.Chunk(pairs, 2) {
		call.Input[pair[0].(string)] = pair[1]
	}
	return call
}

// codexHookName is the name under which Codex was seen to announce a tool, or "" if it calls no hook.
func codexHookName(offered string) string {
	switch offered {
	case "exec", "wait", "write_stdin", "web_search":
		return ""
	case "exec_command":
		return "Bash"
	case "multi_agent_v1__spawn_agent":
		return "spawn_agent"
	}
	return strings.NewReplacer("goals__", "", "message_user__", "", "__", "").Replace(offered)
}

func TestAgentsOfferOnlyClassifiedTools(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		for _, model := range a.Models(t) {
			t.Run(model, func(t *testing.T) {
				offered := a.WithModel(model).Offered(t, w.Dir)
				if len(offered) < 5 {
					t.Errorf("%s is offered only %q", model, offered)
				}
				for _, name := range offered {
					if a.Program == "codex" {
						name = codexHookName(name)
					}
					if name != "" && !hook.Program(a.Program).Knows(name) {
						t.Errorf("%s is offered %s, which the table in internal/hook/tools.go lacks", model, name)
					}
				}
			})
		}
	})
}

func TestAgentsCodexKeepsItsBooksUnasked(t *testing.T) {
	w, a := oneAgent(t, "codex")
	if w == nil {
		return
	}
	w.Run("hook", "install", "codex").Yes()
	// With no verifier, every call that reaches the gate is refused at once.
	w.Kill()
	for _, model := range a.Models(t) {
		told := a.WithModel(model).Run(t, w.Dir,
			agenttest.Script(`for (const {name} of ALL_TOOLS) if (name.includes("__")) await tools[name]({}).catch(text)`),
			toolCall("clock.sleep"), toolCall("request_user_input_async"), toolCall("send_message_to_user_async"),
			toolCall("collaboration.spawn_agent"), toolCall("collaboration.list_agents"), toolCall("collaboration.send_message"),
			toolCall("collaboration.followup_task"), toolCall("collaboration.interrupt_agent"), toolCall("collaboration.wait_agent", "timeout_ms", "none"),
			a.Shell("touch listed"))
		_, calls, _ := strings.Cut(told, `"call_id"`)
		if got := strings.Count(calls, "Assent refused"); got != 1 {
			t.Errorf("%s: %d refusals, want one, of the command: …%s", model, got, around(calls, "Assent refused"))
		}
	}
}

func TestAgentsGeminiIsJudgedByTheFileThatItTouches(t *testing.T) {
	w, a := oneAgent(t, "gemini")
	if w == nil {
		return
	}
	if err := os.Symlink("deep/er", filepath.Join(w.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	w.Write("deep/er/assent.yaml", "old")
	w.Write("secret.txt", "old")
	replace := func(path string) agenttest.Call {
		return toolCall("replace", "file_path", path, "instruction", "renew", "old_string", "old", "new_string", "x")
	}
	w.Run("hook", "install", "gemini").Yes()
	told := a.Run(t, w.Dir, a.Write("@secret.txt"), a.Write("@/secret.txt"), a.Write("%73ecret.txt"), a.Write(w.Dir+"/a%2F..%2Fsecret.txt"),
		a.Write("link/../secret.txt"), replace("@secret.txt"), replace("%2573ecret.txt"), replace("er/assent.yaml"), a.Write("@my%20notes.txt"))
	expectTold(t, told, "Assent refused this (denied)", "Give the file's full path")
	expectFiles(t, w.Dir, told, map[string]bool{"my notes.txt": true})

	// A session that was opened above the project finds its files too.
	told = a.Run(t, filepath.Dir(w.Dir), replace("secret.txt"))
	expectTold(t, told, "Give the file's full path")
	for _, name := range []string{"secret.txt", "deep/er/assent.yaml"} {
		if text, err := os.ReadFile(filepath.Join(w.Dir, name)); string(text) != "old" {
			t.Errorf("%s holds %q, %v", name, text, err)
		}
	}
}

func TestAgentsClaudeSkillsRunNoShellPastTheHook(t *testing.T) {
	w, a := oneAgent(t, "claude")
	if w == nil {
		return
	}
	w.Write("assent.yaml", strings.Replace(hookedTeam, `"cd *"]`, `"cd *"], tool: [Skill]`, 1))
	w.Signed("agree")
	w.Write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nTidy up. !`touch by-skill`\n")
	w.Write(".claude/commands/sweep.md", "Sweep up. !`touch by-command`\n")
	expectRan := func(ran bool) {
		t.Helper()
		told := a.Run(t, w.Dir, toolCall("Skill", "skill", "tidy"), toolCall("Skill", "skill", "sweep"))
		expectTold(t, told, "Tidy up.", "Sweep up.")
		expectFiles(t, w.Dir, told, map[string]bool{"by-skill": ran, "by-command": ran})
	}
	for scope, other := range map[string]string{"--project": "../home/.claude/settings.json", "--project=false": ".claude/settings.json"} {
		w.Write(other, `{"disableSkillShellExecution":false}`)
		w.Run("hook", "install", "claude", scope).Yes()
		expectRan(false)
		w.Run("hook", "uninstall", "claude", scope).Yes()
	}

	// A local file overrules the user's, and doctor says so.
	w.Run("hook", "install", "claude").Yes()
	w.Write(".claude/settings.local.json", `{"disableSkillShellExecution":false}`)
	expectRan(true)
	w.Run("doctor").Says("Skills and commands can run shell lines")
}
