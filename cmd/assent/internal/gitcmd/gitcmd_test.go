package gitcmd

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestANamedPipeDoesNotHoldGitForEver(t *testing.T) {
	git := Git{Dir: t.TempDir()}
	if _, err := git.Output(t.Context(), "init"); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mkfifo(filepath.Join(git.Dir, ".gitignore"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := git.within(t.Context(), 300*time.Millisecond, "", []string{"ls-files", "--others", "--exclude-standard"})
	if err == nil || !strings.Contains(err.Error(), "named pipe") {
		t.Errorf("got %v", err)
	}
}
