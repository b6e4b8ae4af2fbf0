package seat

import (
	"strings"
	"testing"

	"example.com/assent/grants"
)

func TestOutsideIsNoWayRoundAStricterRule(t *testing.T) {
	policy, err := grants.Parse([]byte(`version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [claude]
    deny: {shell: ["git push --force *", "select *"]}
    ask: {shell: ["git push *", {match: "npm publish *", signers: two}]}
`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command []string
		refusal string
	}{
		{[]string{"git", "push", "origin", "main"}, ""},
		{[]string{"git", "push", "origin", "it's; npm publish"}, ""},
		{[]string{"git", "push", "origin", "--force"}, "git push --force *"},
		{[]string{"select", "x"}, "select *"},
		{[]string{"npm", "publish"}, "npm publish *"},
	} {
		err := checkLists(policy.Seats["builder"], c.command)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: got %v, want a refusal for %q", c.command, err, c.refusal)
		}
	}
}
