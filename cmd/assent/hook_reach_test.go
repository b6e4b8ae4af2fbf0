package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestTheHookFindsTheProjectAndItsWorktrees(t *testing.T) {
	w := gatedWorld(t, `version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [sh]
    mode: workspace-write
    deny: {shell: ["git push *"], write: ["migrations/**"], read: ["**/.env"]}
`)
	commitEverything(t, w)
	git := exec.Command("git", "worktree", "add", "-q", ".claude/worktrees/x")
	git.Dir, git.Env = w.Dir, w.Env
	harness.Launch(t, git).Wait().Yes()

	claude := func(cwd, tool string, input object) object {
		return object{"hook_event_name": "PreToolUse", "cwd": cwd, "tool_name": tool, "tool_input": input}
	}
	for name, payload := range map[string]object{
		"claude, a worktree inside":    claude(w.Dir, "Write", object{"file_path": w.Dir + "/.claude/worktrees/x/migrations/1.sql"}),
		"claude, one cd after another": claude("/", "Bash", object{"command": "cd " + w.Root + " && cd -- shop && git push"}),
		"claude, a path from home":     claude("/", "Read", object{"file_path": "~/../shop/.env"}),
		"gemini, a wildcard":           {"hook_event_name": "BeforeTool", "cwd": w.Dir, "tool_name": "read_many_files", "tool_input": object{"include": []string{".env*"}}},
		"cursor, a second root":        {"hook_event_name": "beforeShellExecution", "workspace_roots": []string{w.Root + "/tmp", w.Dir}, "command": "git push"},
	} {
		t.Run(name, func(t *testing.T) {
			program, _, _ := strings.Cut(name, ",")
			data, err := json.Marshal(payload)
			noError(t, err)
			hook := w.Command("hook", program, "--seat", "builder")
			hook.Stdin = strings.NewReader(string(data))
			hookReplied(t, harness.Launch(t, hook), hookDenies("denied"))
		})
	}
}
