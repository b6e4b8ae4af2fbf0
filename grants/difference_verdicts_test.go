package grants

import (
	"strings"
	"testing"
)

// Each case has a sentence of a first agreement, and the verdicts that make it true.
func TestSentencesAgreeWithVerdicts(t *testing.T) {
	const except = ", except where an ask or deny rule says otherwise\n"
	for _, c := range []struct {
		lists, sentence string
		verdicts        []string
	}{
		{`allow: {shell: ["git push origin feature/*"]}, ask: {shell: ["git push *"]}`, "which an ask or deny rule overrules", []string{"ask shell git push origin feature/x"}},
		{`allow: {shell: ["git push -f *"]}, deny: {tool: ["Bash(git push --force:*)"]}`, "which an ask or deny rule overrules", []string{"refuse shell git push -f"}},
		{`allow: {shell: ["cat .env"]}, deny: {read: [.env]}`, "which an ask or deny rule overrules", []string{"refuse shell cat .env"}},
		{`allow: {write: ["prod/eu/**"]}, ask: {write: [prod]}`, "which an ask or deny rule overrules", []string{"ask write prod/eu/a"}},
		{`allow: {fetch: [pkg.go.dev]}, deny: {fetch: ["*.go.dev"]}`, "which an ask or deny rule overrules", []string{"refuse fetch https://pkg.go.dev"}},
		{`allow: {tool: [mcp__db__query]}, ask: {tool: [mcp__db]}`, "which an ask or deny rule overrules", []string{"ask tool mcp__db__query"}},
		{`allow: {shell: ["git *"]}, ask: {shell: ["git push *"]}`, "may now run git without asking" + except, []string{"allow shell git log", "ask shell git push"}},
		{`allow: {shell: ["git push *"]}, ask: {shell: ["git * --force *"]}`, "may now run git push without asking" + except, []string{"allow shell git push", "ask shell git push -f"}},
		{`allow: {shell: ["git log *"]}, ask: {shell: ["git push *"]}`, "may now run git log without asking\n", []string{"allow shell git log push"}},
		{`ask: {shell: ["git push -f *"]}, deny: {shell: ["git push *"]}`, "which a deny rule overrules", []string{"refuse shell git push -f"}},
		{`allow: {tool: [Bash]}`, "may now run ANY command without asking\n", []string{"allow shell make"}},
		{`allow: {tool: [Read]}`, "may now read ANY file on the machine", []string{"allow read /etc/hosts"}},
		{`allow: {write: ["**"]}`, "but not the team's, git's or agents' settings", []string{"ask write assent.yaml", "ask write .git/config"}},
		{`deny: {read: [.env]}`, "may not read .env by name (a search through a folder", []string{"refuse read .env", "refuse shell cat .env", "allow read ."}},
		{`deny: {tool: ["Bash(git push:*)"]}`, "may never run git push\n", []string{"refuse shell git push origin"}},
		{`may: []`, "its folder and temporary files", []string{"allow write /tmp/a", "ask write /etc/a"}},
	} {
		policy := parsed(t, teamWith(ModePrompt, c.lists))
		got := told(Difference(Policy{}, policy)) + "\n"
		if !strings.Contains(got, c.sentence) || strings.Contains(c.sentence, "overrules") && strings.Contains(got, "without asking") {
			t.Errorf("%s: got\n%swant %q", c.lists, got, c.sentence)
		}
		checkVerdicts(t, policy, c.verdicts...)
	}
}

func checkVerdicts(t *testing.T, policy Policy, verdicts ...string) {
	t.Helper()
	for _, verdict := range verdicts {
		f := strings.SplitN(verdict, " ", 3)
		if got := outcome(t, policy, Kind(f[1]), f[2]); got != Outcome(f[0]) {
			t.Errorf("want %s, got %s", verdict, got)
		}
	}
}

func TestTheStartersSummaryAgreesWithVerdicts(t *testing.T) {
	policy := starterPolicy()
	got := told(Difference(Policy{}, policy))
	for words, verdicts := range map[string][]string{
		"pushing, publishing, deploying, removing folders":        {"ask shell git push", "ask shell npm publish", "ask shell make deploy", "ask shell rm -r src"},
		"git reset --hard, git clean, dropping a branch or stash": {"ask shell git reset --hard", "ask shell git clean -f", "ask shell git branch -D x", "ask shell git stash drop"},
		"but not git restore or git checkout":                     {"allow shell git restore .", "allow shell git checkout -- src/main.go"},
		"the like) by name (a search through a folder":            {"refuse shell cat .env", "allow shell grep -r KEY ."},
		"without asking, except where an ask or deny rule":        {"allow shell rm a", "ask shell rm -rf src"},
	} {
		if !strings.Contains(got, words) {
			t.Errorf("%q is not in\n%s", words, got)
		}
		checkVerdicts(t, policy, verdicts...)
	}
}

func TestNewSemanticsAreToldAsWhatTheyAllow(t *testing.T) {
	after := parsed(t, oneRule("allow", "tool", "Bash(make *)"))
	before := after
	before.Semantics = Semantics
	checkVerdicts(t, before, "ask shell make")
	if got := told(Difference(before, after)); !strings.Contains(got, "widen: builder may now run make without asking") || strings.Contains(got, "narrow") {
		t.Error(got)
	}
}
