package home

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDir(t *testing.T) {
	work := t.TempDir()
	t.Chdir(work)
	for _, c := range []struct{ name, assentHome, state, wantPrefix string }{
		{"ASSENT_HOME wins", "/srv/assent", "/state", "/srv/assent"},
		{"relative ASSENT_HOME", "here", "", filepath.Join(work, "here")},
		{"state folder", "", "/state", "/state/assent"},
		{"relative state folder is ignored", "", "state", "/home/owner/"},
	} {
		t.Setenv("ASSENT_HOME", c.assentHome)
		t.Setenv("XDG_STATE_HOME", c.state)
		t.Setenv("HOME", "/home/owner")
		if got, err := Dir(); err != nil || !strings.HasPrefix(got, c.wantPrefix) {
			t.Errorf("%s: got %q, %v; want %s", c.name, got, err, c.wantPrefix)
		}
	}
}

func TestDirWithoutAnyHome(t *testing.T) {
	for _, name := range []string{"ASSENT_HOME", "XDG_STATE_HOME", "HOME"} {
		t.Setenv(name, "")
	}
	if _, err := Dir(); err == nil || !strings.Contains(err.Error(), "set ASSENT_HOME") {
		t.Errorf("got %v, want advice to set ASSENT_HOME", err)
	}
}
