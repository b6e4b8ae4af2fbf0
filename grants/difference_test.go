package grants

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func told(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s", c.Effect, c.Text))
	}
	return strings.Join(lines, "\n")
}

func TestDifferenceTellsWideningsFirst(t *testing.T) {
	before := edited(t, smallTeam, "read-only", "prompt") + `    ask: {shell: ["git push *"]}`
	after := edited(t, before, "200", "100", "ask:", "allow:", `"rm -rf *"`, `"rm -rf *", reboot`)
	want := `widen: builder may now run git push without asking
narrow: the limit on actions a day goes from 200 to 100
narrow: builder may never run exactly reboot`
	if got := told(Difference(parsed(t, before), parsed(t, after))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDifferenceTellsEveryKey(t *testing.T) {
	full := fullTeam(t)
	for _, c := range [][4]string{ // old text, new text, the first sentence, the first effect of the way back
		{"team: shop", "team: mall", "warn: the team is renamed", "warn"},
		{"seats: 4", "seats: 5", "widen: the limit on seats goes from 4 to 5", "narrow"},
		{"  labs: [anthropic, openai]\n", "", "widen: agents may now come from any AI provider", "narrow"},
		{"anthropic, openai", "anthropic, openai, xai", "widen: agents may now also come from xai", "narrow"},
		{"  unattended: 24h\n", "", "widen: the limit on time without a signature goes from 1 day to unlimited", "narrow"},
		{"12.50", "12.5001", "widen: the limit on spend a run goes from 12.50 to 12.5001", "narrow"},
		{`"uv run"`, `"uv run", nice`, "widen: allowed commands may now also be run through nice", "warn"},
		{"[contracts]", "[]", "widen: no longer hidden from the agents of openai: contracts", "narrow"},
		{"commands: [release]", "commands: [release, tag]", "widen: builder may now give these team commands: tag", "warn"},
		{"gemini: reviewer", "gemini: builder", "widen: gemini started by hand now acts as builder", "widen"},
		{"other-lab", "none", "widen: a change by a second owner counts without", "narrow"},
		{"30m", "40m", "widen: the decision review", "widen"},
		{"limit: 4000", "limit: 5000", "widen: memory changes", "widen"},
		{"lab: openai", "lab: anthropic", "widen: reviewer is now from the AI provider anthropic", "widen"},
		{"[codex]", `[codex, "a b"]`, "widen: reviewer now starts as “codex \"a b\"”", "widen"},
		{"[AGENTS.md]", "[]", "widen: no longer signed with the team or protected from writing: AGENTS.md", "warn"},
		{"folder: .", "folder: ..", "widen: builder now works in .. (not inside the project folder)", "widen"},
		{"read-only", "prompt", "widen: reviewer goes from mode read-only to prompt", "narrow"},
		{"read-only", "read-only\n    ask: {shell: [make *]}", "widen: reviewer may now ask to run make", "widen"},
		{`"go test *"`, `"go test *", "*"`, "widen: builder may now run ANY command without asking", "warn"},
		{`"go test *"`, `"go test *", "git push *"`, "widen: builder has a new allow rule", "warn"},
		{`"go test *"`, `"go test *", "a, but never *"`, `widen: builder may now run "a, but never" without`, "warn"},
		{"signers: production, ", "", "widen: builder loses the rule that it must ask to run make deploy (signed under", "widen"},
		{`"**/.env"`, "", "widen: builder is no longer forbidden to read **/.env", "narrow"},
		{"[all]", "[all, grant]", "widen: builder becomes a second owner", "narrow"},
		{"plan: required", "plan: optional", "widen: builder may now write without plans/builder.md", "warn"},
		{"contain: false", "contain: true", "narrow: reviewer is now sandboxed", "widen"},
		{"~/docs", "~/docs, ~/.ssh", "widen: in the sandbox builder can now read ~/.ssh", "narrow"},
		{"go-build", "go-build, /srv", "widen: in the sandbox builder can now write /srv", "narrow"},
		{"GOFLAGS", "GOFLAGS, TOKEN", "widen: builder now inherits your variables TOKEN", "narrow"},
		{`outside: [`, `outside: [npm publish, `, "widen: with a signature each time", "warn"},
		{"Opus", "Other", "warn: the model of builder", "warn"},
		{"implementer", "tester", "warn: the role of builder", "warn"},
		{"    lead: builder\n", "", "warn: the lead of reviewer", "warn"},
		{"clearance: private", "clearance: public", "narrow: builder no longer sees", "widen"},
		{"lead: builder\n", "lead: builder\n  extra: {lab: openai, launch: x}\n", "widen: the new agent extra (openai)", "narrow"},
	} {
		a, b := parsed(t, full), parsed(t, edited(t, full, c[0], c[1]))
		if got := told(Difference(a, b)); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%q to %q: got %q, want %q", c[0], c[1], got, c[2])
		}
		if got := told(Difference(b, a)); !strings.HasPrefix(got, c[3]) {
			t.Errorf("%q back to %q: got %q, want %s", c[1], c[0], got, c[3])
		}
	}
}

func TestFirstAgreementNarrowsNothing(t *testing.T) {
	got := told(Difference(Policy{}, parsed(t, fullTeam(t))))
	if strings.Contains(got, "narrow:") || !strings.Contains(got, "info: builder may not read **/.env by name") {
		t.Error(got)
	}
}

func TestASharedListIsToldOnce(t *testing.T) {
	got := told(Difference(Policy{}, parsed(t, rightsTeam+"  two: *hand\n")))
	if strings.Count(got, "go test") != 1 || !strings.Contains(got, "widen: two has the same allow, ask and deny lists as hand") {
		t.Error(got)
	}
}

func TestAStarterListIsNamedOnlyWhileItIsWhole(t *testing.T) {
	policy := starterPolicy("go")
	seat := policy.Seats["builder"]
	seat.Allow[KindShell] = append(seat.Allow[KindShell], Rule{Match: "terraform *"})
	seat.Ask[KindShell] = without(seat.Ask[KindShell], plainRules([]string{"git push *"}))
	got := told(Difference(Policy{}, policy))
	if !strings.Contains(got, "builder may now run terraform, everyday commands") || !strings.Contains(got, "Go tools") ||
		strings.Contains(got, "weighty") || strings.Contains(got, "Node") || strings.Contains(got, "gofmt") {
		t.Error(got)
	}
}

func TestManyRulesWithChoicesAreToldByProgram(t *testing.T) {
	policy, err := Parse([]byte(`{version: 1, team: shop, seats: {builder: {lab: anthropic, launch: [claude], allow: {shell: [
		"{ls,cat} *", "git {status,diff} *", "git {add,commit} *", "go {build,test} *", "{make,just} test *", "git push *", "* {-h,-v}"]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	const want = `builder may now run git push, * -h, * -v and the uses of ls, cat, git, go, make and just that 5 rules in the file list without asking`
	if changes := Difference(Policy{}, policy); !slices.Contains(changes, Change{EffectWiden, want}) {
		t.Errorf("got %q", changes)
	}
}
