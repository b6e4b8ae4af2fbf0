package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPathTakesTheCaseThatIsOnDisk(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "Code/Shop"), 0o755); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{"code/shop": "Code/Shop", "Code/Shop": "Code/Shop", "CODE/other": "Code/other"} {
		if got := asSpelledOnDisk(filepath.Join(root, typed)); got != filepath.Join(root, want) {
			t.Errorf("%s became %s", typed, got)
		}
	}
}
