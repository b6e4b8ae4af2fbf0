package memoryfiles

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/assent/grants/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oneEntry() []memory.View {
	entry := memory.Entry{ID: "0123456789ab", State: memory.Accepted, Proposal: memory.Proposal{Level: memory.Project}}
	return []memory.View{{Entry: entry, Words: memory.Note{Text: "Use tabs.", Source: "a review"}}}
}

func TestWhateverStandsInAFilesPlaceIsAnEditAndCanBeRestored(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, os.WriteFile(outside, []byte("mine"), 0o600))
	for name, plant := range map[string]func(string) error{
		"text": func(path string) error { return os.WriteFile(path, []byte("Use spaces."), 0o600) },
		"pipe": func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"link": func(path string) error { return os.Symlink(outside, path) },
	} {
		dir, views := t.TempDir(), oneEntry()
		must(t, os.MkdirAll(filepath.Join(dir, Folder), 0o700))
		must(t, plant(filepath.Join(dir, Folder, views[0].FileName())))
		for _, restore := range []bool{false, true} {
			must(t, Update(dir, views, restore))
			if edited, err := Edited(dir, views); err != nil || (len(edited) == 0) != restore {
				t.Errorf("%s, restore %v: %v, %v", name, restore, edited, err)
			}
		}
	}
	if text, _ := os.ReadFile(outside); string(text) != "mine" {
		t.Fatalf("a file outside the project became %q", text)
	}
}

func TestNothingIsWrittenThroughALinkedFolder(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(dir, ".assent")))
	err := Update(dir, oneEntry(), true)
	if found, _ := os.ReadDir(outside); err == nil || len(found) > 0 {
		t.Fatalf("%v, %v", found, err)
	}
}
