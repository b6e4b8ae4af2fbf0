package teamfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestShortIsRelativeOnlyBelowAndAboveTheCurrentFolder(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	here := filepath.Join(top, "shop", "src")
	if err := os.MkdirAll(here, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(here)
	for name, want := range map[string]string{
		"shop/src/assent.yaml": "assent.yaml",
		"shop/src/a/AGENTS.md": "a/AGENTS.md",
		"shop/assent.yaml":     "../assent.yaml",
		"shop":                 "..",
		"assent.yaml":          "../../assent.yaml",
		"mill/assent.yaml":     filepath.Join(top, "mill/assent.yaml"),
	} {
		if got := Short(filepath.Join(top, name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
