package main

import (
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestRunSaysWhenTheSeatHasNoHook(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", "version: 1\nteam: shop\nseats: {builder: {lab: anthropic, launch: [echo, claude], contain: false}}\n")
	w.Signed("agree")
	w.Run("run", "builder", "--no-snapshot").Yes().Says("Claude Code has no hook", "assent hook install claude")
	w.Run("hook", "install", "claude").Yes()
	if said := w.Run("run", "builder", "--no-snapshot").Yes().Stderr; strings.Contains(said, "hook") {
		t.Errorf("the hook is installed, and run said: %s", said)
	}
}
