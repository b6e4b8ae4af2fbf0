package promises_test

import (
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestTheReleasedUndoTakesNoCopyForAWholeSnapshot(t *testing.T) {
	t.Parallel()
	released, w := releasedProgram(t), harness.Paired(t)
	w.Signed("init")
	shell(t, w, "git init -q; echo a >idea.md; echo b >other.md")
	check(w, "shell", "rm idea.md").Yes()
	shell(t, w, "rm idea.md")

	w.Program = released
	w.Run("undo", "--yes")
	shell(t, w, "test -f other.md")
	w.Program = harness.Binary()
	w.Run("undo", "--yes").Yes()
	shell(t, w, "test -f idea.md; test -f other.md")
}
