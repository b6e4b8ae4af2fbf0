package selfinstall

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTemporary(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/assent":                    true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/assent": true,
		"/home/me/go/bin/assent":                              false,
		"/home/me/exe/assent":                                 false,
		"/home/me/go-build-d/assent":                          false,
	} {
		if got := Temporary(path); got != want {
			t.Errorf("Temporary(%q) = %v", path, got)
		}
	}
}

func TestDestination(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	t.Setenv("GOBIN", "")
	for _, c := range []struct {
		searched, want string
		onPath         bool
	}{
		{"/usr/bin::.", "/home/me/.local/bin/assent", false},
		{"/usr/bin:/home/me/go/bin/", "/home/me/go/bin/assent", true},
		{"/home/me/go/bin:/home/me/.local/bin", "/home/me/.local/bin/assent", true},
	} {
		t.Setenv("PATH", c.searched)
		if got, onPath, err := Destination(); got != c.want || onPath != c.onPath || err != nil {
			t.Errorf("PATH=%s: got %q, %v, %v", c.searched, got, onPath, err)
		}
	}
}

func TestCopyReplacesOnlyItself(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	to := filepath.Join(t.TempDir(), "bin", "assent")
	for range 2 {
		if err := Copy(self, to); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(to, []byte("someone's script"), 0o755); err != nil {
		t.Fatal(err)
	}
	err = Copy(self, to)
	if kept, _ := os.ReadFile(to); err == nil || string(kept) != "someone's script" {
		t.Errorf("another program was replaced: %v", err)
	}
}
