package main

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func randomTeamFile(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	rules := func() string {
		return fmt.Sprintf("{shell: [%q], fetch: [%q]}", pick("make *", "git push *", "go test *", "*"), pick("go.dev", "*.example.org"))
	}
	text := "version: 1\nteam: shop\nseats:\n"
	for _, seat := range []string{"builder", pick("tester", "extra")} {
		text += fmt.Sprintf("  %s: {lab: anthropic, launch: [sh], mode: %s, allow: %s, %s: %s, may: [%s]}\n",
			seat, pick("read-only", "workspace-write", "prompt", "danger-full-access"), rules(), pick("ask", "deny"), rules(), pick("", "stop", "all"))
	}
	return text
}

// Whatever is written in place of the agreed file, every verdict stays as it was.
func TestNoUnsignedEditChangesAVerdict(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	w := harness.Paired(t)
	actions := [][]string{{"shell", "make all"}, {"shell", "git push"}, {"write", "main.go"}, {"fetch", "https://go.dev/"}, {"team", "stop"}}
	verdicts := func() (codes []int) {
		for _, seat := range []string{"builder", "extra"} {
			for _, action := range actions {
				codes = append(codes, w.Run("explain", "--seat", seat, action[0], action[1]).Code)
			}
		}
		return codes
	}
	seen := map[string]bool{}
	for range 4 {
		w.Write("assent.yaml", randomTeamFile(random))
		w.Signed("agree")
		agreed := fmt.Sprint(verdicts())
		seen[agreed] = true
		for range 3 {
			edit := randomTeamFile(random)
			w.Write("assent.yaml", edit)
			if got := fmt.Sprint(verdicts()); got != agreed {
				t.Fatalf("the exit codes went from %s to %s after this edit:\n%s", agreed, got, edit)
			}
			w.Run("verify").Refused("changed")
		}
	}
	if len(seen) < 2 {
		t.Fatal("signing never changed a verdict either, so the edits show nothing")
	}
}
