package gitcmd

import (
	"os"
	"path/filepath"
	"slices"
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

func TestTheEnvironmentDoesNotChangeWhatAPathspecMeans(t *testing.T) {
	git := Git{Dir: t.TempDir()}
	if _, err := git.Output(t.Context(), "init"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(git.Dir, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, mode := range []string{"LITERAL", "ICASE", "GLOB", "NOGLOB"} {
		t.Setenv("GIT_"+mode+"_PATHSPECS", "1")
	}
	got, err := git.List(t.Context(), "status", "--porcelain", "-z", "--", ":/", ":(exclude,literal)FILE")
	if err != nil || !slices.Equal(got, []string{"?? file"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
