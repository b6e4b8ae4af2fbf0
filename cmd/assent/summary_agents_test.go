//go:build agents

package main

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
)

// The page has no command to catch up for it, so what the last call did must come from the hook.
func TestAgentsReportTheirWorkWhenTheyFinish(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		if out, err := exec.Command("git", "init", w.Dir).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		w.Run("hook", "install", a.Program).Yes()
		a.Run(t, w.Dir, a.Shell("touch listed"))
		c, err := client.New(client.Config{Home: w.Home})
		if err != nil {
			t.Fatal(err)
		}
		summary, err := c.Summary(t.Context(), api.SummaryQuery{Since: time.Now().Add(-time.Hour)})
		if err != nil || len(summary.Projects) != 1 || len(summary.Projects[0].Sessions) != 1 {
			t.Fatalf("got %+v, %v; want one session", summary, err)
		}
		session := summary.Projects[0].Sessions[0]
		if session.Program != a.Program || session.Totals.Allowed != 1 || !slices.Contains(session.Files, "listed") {
			t.Errorf("got %+v", session)
		}
		// The scripted model counts tokens only for Claude Code: one in and one out for each of two turns.
		if a.Program == "claude" && session.Totals.TotalTokens != 4 {
			t.Errorf("got %d tokens, want 4", session.Totals.TotalTokens)
		}
	})
}
