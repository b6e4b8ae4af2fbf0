package client

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

func TestADamagedHeadFileIsRefused(t *testing.T) {
	m := memory{home: t.TempDir()}
	sound := api.FormatHead(approve.ID{1}, approve.Head{Size: 7, Root: approve.Digest{2}})
	for text, accepted := range map[string]bool{
		sound + "\r\n":                           true,
		strings.Replace(sound, " 7 ", " -7 ", 1): false,
		strings.Replace(sound, " 7 ", " 0 ", 1):  false,
		sound[:len(sound)-1]:                     false,
		sound[1:]:                                false,
		sound + " more":                          false,
	} {
		if err := os.WriteFile(filepath.Join(m.home, headFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := m.storedHead(); accepted != (err == nil) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheFurthestHeadIsRememberedInAnyOrder(t *testing.T) {
	home, furthest := t.TempDir(), approve.Head{Epoch: 1, Size: 3}
	var processes sync.WaitGroup
	for _, head := range []approve.Head{{Size: 2}, furthest, {Size: 9}, {Epoch: 1, Size: 2}, {Size: 1}} {
		processes.Go(func() {
			if err := (&memory{home: home}).remember(new(approve.Authority), head, false); err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	if known, err := (&memory{home: home}).storedHead(); err != nil || known.Head != furthest {
		t.Errorf("got %v, %v", known.Head, err)
	}
}

func FuzzParseHead(f *testing.F) {
	f.Add(api.FormatHead(approve.ID{1}, approve.Head{Epoch: 1, Size: 7, Root: approve.Digest{2}}))
	f.Add("x 0 0x7 y")
	f.Fuzz(func(t *testing.T, text string) {
		if known, ok := parseHead(text); ok && (!(knownHead{}).before(known.Head) || !strings.HasSuffix(text, known.Root.String())) {
			t.Errorf("%q was read as %v", text, known.Head)
		}
	})
}
