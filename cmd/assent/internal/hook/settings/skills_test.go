package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/hook"
)

func TestInstallClosesTheSkillShellAndUninstallPutsItBack(t *testing.T) {
	for text, openBefore := range map[string]bool{
		`{"model":"opus"}`:                           true,
		`{"disableSkillShellExecution":false,"a":1}`: true,
		`{"disableSkillShellExecution":true}`:        false,
	} {
		dir := t.TempDir()
		t.Setenv("CLAUDE_CONFIG_DIR", dir)
		f := File{hook.Claude, User, filepath.Join(dir, "settings.json")}
		isOpen := func() bool { return len(Installed{File: f}.openSkillShell(dir)) > 0 }
		write(t, f.Path, text)
		if isOpen() != openBefore {
			t.Errorf("%s: open is %v", text, !openBefore)
		}
		for range 2 {
			_, err := f.Install(ours)
			must(t, err)
		}
		if isOpen() || strings.Count(content(t, f), " was ") > 1 {
			t.Errorf("%s became %s", text, content(t, f))
		}
		_, err := f.Uninstall()
		must(t, err)
		if got := content(t, f); got != text {
			t.Errorf("%s came back as %s", text, got)
		}
	}
}

func TestUninstallKeepsALaterChoiceAboutTheSkillShell(t *testing.T) {
	f := File{hook.Claude, User, filepath.Join(t.TempDir(), "settings.json")}
	_, err := f.Install(ours)
	must(t, err)
	write(t, f.Path, strings.Replace(content(t, f), `Execution": true`, `Execution": false`, 1))
	_, err = f.Uninstall()
	must(t, err)
	if got := content(t, f); !strings.Contains(got, `Execution": false`) {
		t.Error(got)
	}
}

func TestOnlyALocalFileReopensTheSkillShell(t *testing.T) {
	for name, want := range map[string]bool{"settings.json": false, "settings.local.json": true} {
		dir, own := t.TempDir(), t.TempDir()
		t.Setenv("CLAUDE_CONFIG_DIR", own)
		f := File{hook.Claude, User, filepath.Join(own, "settings.json")}
		_, err := f.Install(ours)
		must(t, err)
		write(t, filepath.Join(dir, ".claude", name), `{"disableSkillShellExecution":false}`)
		if got := (Installed{File: f}).openSkillShell(dir); (len(got) > 0) != want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
