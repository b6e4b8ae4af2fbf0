package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestCursorIsJudgedOnceWhenItRunsClaudeCodesHook(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	expect := func(tool, input, want string) {
		t.Helper()
		cmd := w.Command("hook", "claude")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(
			`{"hook_event_name":"preToolUse","cursor_version":"3.1","cwd":"","workspace_roots":[%q],"tool_name":%q,"tool_input":%s}`, w.Dir, tool, input))
		hookReplied(t, harness.Launch(t, cmd), want)
	}
	expect("Shell", `{"command":"touch listed"}`, standsAside)
	expect("List", `{}`, standsAside)
	expect("Shell", `{"command":"touch denied"}`, `refused this \(denied\)`)
	w.Run("log").Says("editor")

	w.Run("hook", "install", "cursor").Yes()
	expect("Shell", `{"command":"touch denied"}`, standsAside)

	// Cursor's own hook would leave this call to an entry that is gone.
	w.Write("../home/.cursor/hooks.json", `{"version":1,"hooks":{"preToolUse":[{"command":"assent hook cursor --paired","failClosed":true}]}}`)
	expect("Shell", `{"command":"touch denied"}`, `refused this \(denied\)`)
}

func TestSkillsAndCommandsAreNotWrittenUnasked(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	for _, path := range []string{
		".claude/skills/a/SKILL.md", "sub/.claude/commands/a.md", ".agents/skills/a/SKILL.md", ".codex/skills/a/SKILL.md",
		".gemini/commands/a.toml", ".cursor/commands/a.md",
	} {
		w.Run("explain", "--seat", "builder", "write", path).Says("changes what agents or git are told to do")
	}
}

func TestDoctorSaysWhenSkillsCanRunShell(t *testing.T) {
	t.Parallel()
	w := hookedWorld(t)
	w.Write("../home/.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"assent hook claude","onFailure":"block"}]}]}}`)
	const open = "Skills and commands can run shell lines"
	w.Run("doctor").Says(open)
	w.Run("hook", "install", "claude").Yes()
	if result := w.Run("doctor"); strings.Contains(result.Stdout+result.Stderr, open) {
		t.Error(result)
	}
}
