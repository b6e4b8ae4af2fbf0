package files

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsBoundHoweverItIsSpelled(t *testing.T) {
	script := filepath.Join(t.TempDir(), "deploy.sh")
	if err := os.WriteFile(script, []byte("true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for arg, want := range map[string]int{script: 1, "--run=" + script: 1, "/dev/.." + script: 1, "/dev/stdin": 0, "/proc/self/status": 0} {
		if command, err := Command([]string{"sh", arg}); err != nil || len(command.Files) != want {
			t.Errorf("%s binds %d files, not %d: %v", arg, len(command.Files), want, err)
		}
	}
}
