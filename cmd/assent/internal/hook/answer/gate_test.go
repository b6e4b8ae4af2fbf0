package answer

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/grants"
)

func TestCodexsRulesAreThoseOfTheSessionWhereverACallRuns(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	session, elsewhere := t.TempDir(), t.TempDir()
	rules := filepath.Join(session, ".codex", "rules")
	if err := os.MkdirAll(rules, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(rules, "own.rules"), []byte(`prefix_rule(["git", "commit"], "prompt")`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		workspace, dir, line string
		want                 bool
	}{
		{session, session, "git commit", false},
		{session, elsewhere, "git commit", false},
		{"", elsewhere, "git commit", false},
		{session, elsewhere, "git add .", true},
	} {
		call := hook.Call{Program: hook.Codex, Workspace: c.workspace, Dir: c.dir, Actions: []grants.Action{{Kind: grants.KindShell, Target: c.line, Dir: c.dir}}}
		if got := noRuleAsks(call); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
