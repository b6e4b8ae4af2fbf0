package promises_test

import (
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
