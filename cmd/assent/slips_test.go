package main

import (
	"os"
	"testing"
)

func TestASlipLosesNothingAndGetsANextStep(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	notes := w.Write("AGENTS.md", "Be careful.\n")
	w.Write("assent.yaml", oneSeatTeam+"  lead: {lab: xai, launch: [sh], from: [AGENTS.md]}\n")
	w.Signed("agree")

	w.Run("audit", "export", "AGENTS.md").Exits(exitUsage).Says("replaces only an earlier bundle")
	if text, _ := os.ReadFile(notes); string(text) != "Be careful.\n" {
		t.Errorf("the file now holds %.40q", text)
	}
	w.Run("audit", "export", "audit.jsonl").Yes()
	w.Run("audit", "export", "audit.jsonl").Yes()
	w.Write("trust.json", w.Run("trust", "export").Yes().Stdout)
	w.Run(words("audit verify trust.json --trust audit.jsonl")...).Exits(exitUsage).Says("The bundle comes first")

	w.Run("verify", "AGENTS.md").Refused("unsigned").Says("only as part of the team shop")
	w.Run("verify", "AGENTS.md", "echo", "hi").Exits(exitUsage).Says("verify AGENTS.md -- echo")
	w.Run("revoke").Exits(exitUsage).Says("assent revoke FILE|ID")
	w.Run("revoke", "shop").Refused("unsigned").Says("name its assent.yaml")
	w.In(w.Root+"/home").Run("hook", "uninstall", "claude", "--project").Exits(exitUsage).Says("is no project")
}
