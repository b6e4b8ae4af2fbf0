package starter

import (
	"errors"
	"strings"
	"testing"

	"example.com/assent/grants"
)

// longFile is laid out as the starter was before presets.
func longFile() string {
	old, w := earlierStarter("go", "node"), &writer{}
	w.line(0, "# Ours.\nversion: 1\nteam: shop")
	w.list(0, "wrappers", old.wrappers)
	w.line(0, "seats:\n  builder:\n    lab: anthropic\n    launch: [claude]\n    mode: prompt  # why")
	w.rules(2, "allow: &allow", old.allow)
	w.rules(2, "ask: &ask", old.ask)
	w.rules(2, "deny: &deny", old.deny)
	w.line(1, "codex:\n    lab: openai\n    launch: [codex]\n    allow: *allow\n    ask: *ask\n    deny: *deny")
	return w.String()
}

func TestAnUntouchedStarterMovesToPresetsAlone(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		moved, err := ToPresets(project([]string{"go.mod"}), []byte(strings.ReplaceAll(longFile(), "\n", ending)))
		equal(t, err, nil)
		equal(t, string(moved), strings.ReplaceAll(`# Ours.
version: 1
team: shop
seats:
  builder:
    lab: anthropic
    use: [everyday, go]
    launch: [claude]
    mode: prompt  # why
  codex:
    lab: openai
    use: [everyday, go]
    launch: [codex]
`, "\n", ending))
		_, err = ToPresets(project(nil), moved)
		equal(t, errors.Is(err, ErrNoLongLists), true)
	}
}

func TestTheMoveKeepsOwnRulesAndWhatHeldThemBack(t *testing.T) {
	file := strings.NewReplacer(
		`"bash -n *",`, "\"bash -n *\",\n        \"frob *\", \"git *\",  # for Grace\n       ",
		`"git clean *",`, `"git clean *", {match: "make ship", signers: production},`,
		`"**/.env",`, `"**/.env", ledgers,`,
		"nohup,", `nohup, "doppler run",`,
	).Replace(longFile())
	moved, err := ToPresets(project([]string{"go.mod"}), []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	policy := parsed(t, moved)
	equal(t, policy.Wrappers, []string{"doppler run"})
	equal(t, strings.Contains(string(moved), "# for Grace"), true)
	equal(t, policy.Seats["codex"].Allow, grants.Rules{"shell": {{Match: "frob *"}, {Match: "git *"}}})
	equal(t, policy.Seats["codex"].Deny, grants.Rules{"read": {{Match: "ledgers"}}})
	for line, want := range map[string]grants.Outcome{"frob x": grants.Allow, "git push origin main": grants.Ask, "make ship": grants.Ask, "cat ledgers": grants.Refuse} {
		if got := outcome(grants.NewGate(policy), grants.KindShell, line); got != want {
			t.Errorf("%s: got %s, want %s in\n%s", line, got, want, moved)
		}
	}
}
