package grants_test

import (
	"testing"
	"testing/fstest"

	"example.com/assent/grants"
)

func TestLikelyTasksLeaveNothingToWant(t *testing.T) {
	policy, err := grants.Parse([]byte("{version: 1, team: t, seats: {s: {lab: l, launch: [x], use: [everyday, node], deny: {shell: [frob]}}}}"))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"shop/web/package.json": {}}
	scripts := map[string]string{"test": "npm run lint && vitest", "lint": "eslint .", "check": "npm run bad", "bad": "frob; npm run check"}
	for line, want := range map[string]grants.Outcome{"cd web && npm test | tail": grants.Allow, "npm run check": grants.Refuse} {
		seen := grants.Observe(grants.Place{Project: "/shop", Root: "/shop"}, files, grants.Action{Kind: grants.KindShell, Target: line, Dir: "/shop"})
		seen.LearnLikelyTasks(files, func(look grants.Look) grants.Finding {
			return grants.Finding{Tasks: []grants.TaskText{{File: look.Dir + "/package.json", Dir: look.Dir, Text: scripts[look.Args[len(look.Args)-1]]}}}
		})
		if got := grants.NewGate(policy).Judge("s", seen, grants.Situation{}); got.Outcome != want || len(got.Wanted) > 0 {
			t.Errorf("%s: want %s, got %+v", line, want, got)
		}
	}
}
