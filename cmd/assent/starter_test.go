package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/grants"
)

func TestAnEarlierStarterMovesToPresetsOnlyBySignature(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	allow, ask, _, _ := grants.StarterRules([]string{"go"})
	list := func(rules []grants.Rule) (lines string) {
		for _, rule := range rules {
			quoted, _ := json.Marshal(rule.Match)
			lines += fmt.Sprintf("        - %s\n", quoted)
		}
		return lines
	}
	long := "version: 1\nteam: shop\nseats:\n  builder:\n    lab: anthropic\n    launch: [claude]\n    allow:\n      shell:\n        - frob  # ours\n" +
		list(allow[grants.KindShell]) + "    ask:\n      shell:\n" + list(ask[grants.KindShell])
	w.Write("go.mod", "module shop\n")
	w.Write("assent.yaml", long)
	onDisk := func() string {
		text, err := os.ReadFile(filepath.Join(w.Dir, "assent.yaml"))
		noError(t, err)
		return string(text)
	}
	w.Signed("init").Says("assent init --presets")

	declined := w.Start("init", "--presets")
	noError(t, w.Owner.Decline(declined.Link()))
	declined.Wait().Refused("declined")
	if onDisk() != long {
		t.Fatalf("a declined move left:\n%s", onDisk())
	}
	w.Run("check", "--seat", "builder", "shell", "pkill node").Yes()

	w.Signed("init", "--presets").Says("Asks first")
	if moved := onDisk(); len(moved) > 1200 || !strings.Contains(moved, "- frob  # ours") {
		t.Errorf("moved to:\n%s", moved)
	}
	w.Run("check", "--seat", "builder", "shell", "frob").Yes()
	w.Run("explain", "--seat", "builder", "shell", "pkill node").Exits(4)
}
