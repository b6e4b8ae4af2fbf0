package launch

import (
	"strings"
	"testing"

	"example.com/assent/grants"
)

func TestCommand(t *testing.T) {
	const refused = ""
	for _, c := range []struct{ launch, model, args, want string }{
		{"claude", "", "--resume", "claude|--resume"},
		{"claude", "", "-p|fix a=b|--model=opus[1m]", "claude|-p|--model=opus[1m]|fix a=b"},
		{"claude", "", "update", "claude|update "},
		{"claude|--allowedTools|Read", "", "Bash Edit", "claude|--allowedTools|Read|--|Bash Edit"},
		{"npx|@openai/codex", "", "exec|resume|--last|go on", "npx|@openai/codex|exec|resume|--last|go on"},
		{"gemini", "pro", "-m|pro|-p|hello", "gemini|-m|pro|-p|hello"},
		{"gemini", "pro", "-m|flash", refused},
		{"claude|--model=opus", "", "--model|haiku", refused},
		{"claude", "", "--model|--dangerously-skip-permissions", refused},
		{"claude", "", "--resume|--settings={}", refused},
		{"claude", "", "mcp|add", refused},
		{"codex", "", "-c|hooks=[]", refused},
		{"gemini", "", "-p|--yolo", refused},
		{"sh|-c|exec claude", "", "--resume", refused},
		{"make", "", "deploy", refused},
	} {
		got, err := Command(grants.Seat{Launch: strings.Split(c.launch, "|"), Model: c.model}, strings.Split(c.args, "|"))
		if strings.Join(got, "|") != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%s with %s gives %q, %v", c.launch, c.args, got, err)
		}
	}
}
