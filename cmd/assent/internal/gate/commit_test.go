package gate

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestFindingTheCleanCommitRunsNoFilter(t *testing.T) {
	dir := t.TempDir()
	prepare := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q; echo a >a; echo '* filter=spy' >.gitattributes; git add -A
		git -c user.name=a -c user.email=a@example.org commit -qm start
		git config filter.spy.clean 'touch ran; cat'; touch -t 200001010000 a`)
	prepare.Dir = dir
	if out, err := prepare.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if cleanCommit(t.Context(), dir, nil) == "" {
		t.Error("no clean commit was found")
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("git ran the repository's filter")
	}
}
