package hook

import (
	"strings"
	"testing"

	"example.com/assent/grants"
)

func TestBriefingListsRulesAsTheGateReadsThem(t *testing.T) {
	policy, err := grants.Parse([]byte(`{version: 1, team: shop, seats: {a: {lab: anthropic, launch: [claude],
		allow: {tool: ["Bash(make *)", Grep]}, deny: {tool: ["Bash(git push:*)", "Skill(ship)"]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	text := Briefing(policy, "a", false, "")
	if !strings.Contains(text, "Refused (shell): git push *\nAllowed (shell): make *\n") || strings.Contains(text, "(tool)") {
		t.Error(text)
	}
	policy.Semantics = grants.Semantics
	if text := Briefing(policy, "a", false, ""); strings.Contains(text, "make") {
		t.Errorf("a rule that gives nothing yet is listed: %s", text)
	}
}
