//go:build agents

package main

import (
	"os"
	"testing"

	"example.com/assent/cmd/assent/internal/agenttest"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestAgentsWriteWhatTheDiffShowed(t *testing.T) {
	eachAgent(t, func(t *testing.T, w *harness.World, a *agenttest.Agent) {
		w.Write("assent.yaml", carefulTeam)
		w.Signed("agree")
		w.Run("hook", "install", a.Program).Yes()
		file := w.Write("a.txt", "one\ntwo\nthree\n")
		edit := map[string]any{"file_path": file, "old_string": "two", "new_string": ""}
		calls, shown, after := []agenttest.Call{{Tool: "Read", Input: map[string]any{"file_path": file}}, {Tool: "Edit", Input: edit}}, " one\n-two\n three\n", "one\nthree\n"
		switch a.Program {
		case "gemini":
			edit["instruction"] = "Drop it"
			calls, shown, after = []agenttest.Call{{Tool: "replace", Input: edit}}, " one\n-two\n+\n three\n", "one\n\nthree\n"
		case "codex":
			calls, shown, after = []agenttest.Call{a.Write(file)}, "-one\n-two\n-three\n+x\n", "x\n"
		}
		wait := a.Start(t, w.Dir, calls...)
		if a.Program == "codex" {
			// A patch in a here-document comes to the hook twice: as a command, then as a patch.
			approveLink(t, w, awaitRequest(t, w))
		}
		link := awaitRequest(t, w)
		expectShown(t, w.Owner.Text(link), shown)
		approveLink(t, w, link)
		told := wait()
		if got, _ := os.ReadFile(file); string(got) != after {
			t.Errorf("the file holds %q, not %q. The model was told: …%s", got, after, around(told, "a.txt"))
		}
	})
}
