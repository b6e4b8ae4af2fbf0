package settings

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFolderOfRulesThatCannotBeListedMayAsk(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	t.Setenv("CODEX_HOME", home)
	if CodexAsksAboutCommand(project, "git commit") {
		t.Fatal("a rule may ask though there is none")
	}
	// A link to itself fails for root too.
	if err := os.Symlink("rules", filepath.Join(home, "rules")); err != nil {
		t.Fatal(err)
	}
	if !CodexAsksAboutCommand(project, "git commit") {
		t.Error("a folder that could not be listed was taken for an empty one")
	}
}
