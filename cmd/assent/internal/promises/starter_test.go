package promises_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

// The released program does not say which repository it is in, so it gets no work folder.
func TestTheReleasedProgramWorksBelowAFolderWithOneTeam(t *testing.T) {
	t.Parallel()
	released, w := releasedProgram(t), harness.Paired(t)
	w.Signed("init", "--under", ".")
	shell(t, w, "git init -q mill; git init -q barn")
	mill := w.In(filepath.Join(w.Dir, "mill"))
	mill.Program = released
	check(mill, "shell", "go test ./...").Yes()
	wantHookToPass(t, mill, "git status")
	check(mill, "write", "../barn/a").Exits(4)
	check(mill, "read", "~/.ssh/id_rsa").Refused("denied")

	mill.Write("assent.yaml", teamFile)
	mill.Write("AGENTS.md", "Run the tests.\n")
	mill.Signed("agree")
	check(mill, "write", "a").Yes()
	check(mill, "shell", "curl localhost").Refused("denied")
}

func TestTheReleasedStarterMovesToPresets(t *testing.T) {
	t.Parallel()
	released, w := releasedProgram(t), harness.Paired(t)
	w.Program = released
	w.Signed("init")
	w.Program = harness.Binary()
	check(w, "shell", "pkill node").Yes()
	w.Signed("init", "--presets").Says("Asks first")
	check(w, "shell", "pkill node").Exits(4)
	moved, err := os.ReadFile(filepath.Join(w.Dir, "assent.yaml"))
	noError(t, err)
	if len(moved) > 1200 {
		t.Errorf("the long lists are still there:\n%s", moved)
	}
	t.Logf("%s", moved)
}
