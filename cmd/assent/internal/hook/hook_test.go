package hook

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/grants"
)

// The Claude, Codex and Gemini payloads in testdata were recorded from the
// programs. Cursor's are written from its documentation.
func payload(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func programOf(name string) Program { return Program(strings.Split(name, "-")[0]) }

func listed(actions []grants.Action) (list []string) {
	for _, a := range actions {
		list = append(list, fmt.Sprintf("{%s %s}", a.Kind, a.Target))
	}
	return list
}

func TestRecordedPayloads(t *testing.T) {
	for name, want := range map[string]string{
		"claude-shell":             "0 /home/dev/shop [{shell touch ran}]",
		"claude-edit":              "0 /home/dev/shop [{write /home/dev/shop/a.txt}]",
		"claude-write":             "0 /home/dev/shop [{write /home/dev/shop/ran}]",
		"claude-fetch":             "0 /home/dev/shop [{fetch http://127.0.0.1:8099/page}]",
		"claude-mcp":               "0 /home/dev/shop [{tool mcp__demo__ping}]",
		"claude-permissionrequest": "1 /home/dev/shop [{shell touch ran}]",
		"claude-sessionstart":      "2 /home/dev/shop []",
		"codex-shell":              "0 /home/dev/shop [{shell touch ran}]",
		"codex-codemode":           "0 /home/dev/shop [{shell touch ran}]",
		"codex-workdir":            "0 /home/dev/shop/sub [{shell pwd}]",
		"codex-patch":              "0 /home/dev/shop [{write ran}]",
		"codex-mcp":                "0 /home/dev/shop [{tool mcp__demo__ping}]",
		"codex-permissionrequest":  "1 /home/dev/shop [{shell touch ran}]",
		"codex-sessionstart":       "2 /home/dev/shop []",
		"gemini-shell":             "0 /home/dev/shop [{shell touch ran}]",
		"gemini-edit":              "0 /home/dev/shop [{write a.txt}]",
		"gemini-write":             "0 /home/dev/shop [{write ran}]",
		"gemini-fetch":             "0 /home/dev/shop [{fetch http://127.0.0.1:8099/page}]",
		"gemini-mcp":               "0 /home/dev/shop [{tool mcp__demo__ping}]",
		"gemini-sessionstart":      "2 /home/dev/shop []",
		"cursor-shell":             "0 /home/dev/shop [{shell touch ran}]",
		"cursor-tool":              "0 /home/dev/shop [{shell touch ran}]",
		"cursor-mcp":               "0 /home/dev/shop [{tool mcp__demo__ping}]",
	} {
		call, err := read(programOf(name), bytes.NewReader(payload(t, name)))
		if got := fmt.Sprintf("%d %s %v", call.Event, call.Dir, listed(call.Actions)); err != nil || call.Invalid != nil || got != want {
			t.Errorf("%s: got %s, %v, %v; want %s", name, got, err, call.Invalid, want)
		}
	}
}

func TestTools(t *testing.T) {
	events := map[Program]string{Claude: "PreToolUse", Codex: "PreToolUse", Gemini: "BeforeTool", Cursor: "preToolUse"}
	for _, c := range []struct {
		program           Program
		tool, input, want string
	}{
		{Claude, "Bash", `{"command":"rm x","Command":"ls"}`, "/p [{shell rm x}]"},
		{Claude, "Bash", `{"command":["rm","x"]}`, "invalid"},
		{Claude, "Bash", `null`, "invalid"},
		{Claude, "Read", `{"file_path":"a\u0000b"}`, "invalid"},
		{Claude, "", `{}`, "invalid"},
		{Claude, "Monitor", `{"command":"tail -f log"}`, "/p [{shell tail -f log}]"},
		{Claude, "Monitor", `{"command":"rm x","ws":{}}`, "/p [{tool Monitor} {shell rm x}]"},
		{Claude, "PowerShell", `{"command":"ls"}`, "/p [{tool PowerShell} {shell ls}]"},
		{Claude, "Grep", `{"pattern":"KEY","glob":"**/.env"}`, "/p [{read .} {read **/.env}]"},
		{Claude, "Glob", `{"pattern":"/etc/*","path":"src"}`, "/p [{read src} {read /etc/*}]"},
		{Claude, "TodoWrite", `{}`, "/p []"},
		{Claude, "Agent", `{"isolation":"remote"}`, "/p [{tool Agent}]"},
		{Claude, "Teleport", `{}`, "/p [{tool Teleport}]"},
		{Codex, "apply_patch", `{"command":"*** Begin Patch\n*** Update File: a\r\n*** Move to: ../b\n+*** Add File: text\n  *** Delete File: c "}`, "/p [{write /b} {write a} {write c}]"},
		{Codex, "apply_patch", `{"command":"no headers"}`, "invalid"},
		{Codex, "apply_patch", `{"command":"*** Begin Patch\n*** Add File: a"},"tool_target_is_remote":true`, "/p [{write a} {tool remote_apply_patch}]"},
		{Gemini, "run_shell_command", `{"command":"ls","dir_path":"link/.."}`, "/p [{shell ls}]"},
		{Gemini, "web_fetch", `{"prompt":"compare https://a.dev and http://b.dev"}`, "/p [{fetch https://a.dev} {fetch http://b.dev}]"},
		{Gemini, "web_fetch", `{"prompt":"a.dev"}`, "/p [{tool web_fetch}]"},
		{Gemini, "read_many_files", `{"include":["a","../b"]}`, "/p [{read .} {read a} {read /b}]"},
		{Gemini, "write_todos", `{},"mcp_context":{"server_name":"s","tool_name":"write_todos"}`, "/p [{tool mcp__s__write_todos}]"},
		{Cursor, "Delete", `{"file_path":"a"}`, "/p [{write a}]"},
		{Cursor, "Write", `{"somewhere":"a"}`, "invalid"},
	} {
		in := fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/p","tool_name":%q,"tool_input":%s}`, events[c.program], c.tool, c.input)
		call, err := read(c.program, strings.NewReader(in))
		got := fmt.Sprint(call.Dir, " ", listed(call.Actions))
		if call.Invalid != nil {
			got = "invalid"
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", in, got, err, c.want)
		}
	}
}

func TestReplies(t *testing.T) {
	const denied = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`
	for _, c := range []struct {
		payload  string
		decision Decision
		want     string
	}{
		{"claude-shell", Deny, denied},
		{"claude-shell", Abstain, `{}`},
		{"claude-shell", Signed, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"The owner signed this call in Assent."}}`},
		{"codex-shell", Deny, denied},
		{"codex-shell", Signed, `{}`},
		{"codex-permissionrequest", Signed, `{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":"PermissionRequest"}}`},
		{"claude-permissionrequest", Deny, `{"hookSpecificOutput":{"decision":{"behavior":"deny","message":"why"},"hookEventName":"PermissionRequest"}}`},
		{"claude-permissionrequest", Abstain, `{}`},
		{"gemini-shell", Deny, `{"decision":"deny","reason":"why"}`},
		{"gemini-shell", Abstain, `{}`},
		{"gemini-shell", Signed, `{"decision":"allow"}`},
		{"gemini-sessionstart", Abstain, `{"hookSpecificOutput":{"additionalContext":"why","hookEventName":"SessionStart"}}`},
		{"cursor-shell", Deny, `{"agent_message":"why","permission":"deny","user_message":"why"}`},
		{"cursor-shell", Abstain, `{"permission":"allow"}`},
	} {
		call, err := Read(programOf(c.payload), bytes.NewReader(payload(t, c.payload)))
		got := Reply{Decision: c.decision, Text: "why"}.Encode(call.Program, call.Event)
		if err != nil || string(got) != c.want+"\n" {
			t.Errorf("%s, decision %d: got %s", c.payload, c.decision, got)
		}
	}
}

func TestBriefingShortensListsToFit(t *testing.T) {
	seat := grants.Seat{Deny: grants.Rules{grants.KindShell: {{Match: "rm *"}}}, Allow: grants.Rules{}, Outside: []string{"git push *"}}
	for i := range 5000 {
		seat.Allow[grants.KindShell] = append(seat.Allow[grants.KindShell], grants.Rule{Match: fmt.Sprint("task", i)})
	}
	memory := strings.Repeat("m", 8000)
	text := Briefing(grants.Policy{Seats: map[string]grants.Seat{"a": seat}}, "a", true, memory)
	for _, want := range []string{"Refused (shell): rm *\n", "task0; ", "not shown\n", "COMMAND`: git push *", memory} {
		if len(text) > maxBriefing || !strings.Contains(text, want) {
			t.Errorf("%d bytes, want %.40q in %.2000s", len(text), want, text)
		}
	}
}

func FuzzFoldersEntered(f *testing.F) {
	for _, seed := range []string{`cd "a b" && ls`, "(cd ~; git -C ${X:-y} log)", "cd", "cd $(", strings.Repeat("cd a;", 50)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if folders := foldersEntered(line); len(folders) > maxFolders {
			t.Errorf("%d folders", len(folders))
		}
	})
}
