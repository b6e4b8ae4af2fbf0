package launch

import (
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seattest"
)

func TestSettingsAreRefusedIfASeatCouldTurnAnyLinkOnTheWay(t *testing.T) {
	home := seattest.Home(t)
	seattest.Shell(t, home, `mkdir -p shop dotfiles/deep; printf owner >dotfiles/rc; printf seat >shop/rc
		ln -s dotfiles/rc one; ln -s "$PWD/one" two; ln -s dotfiles/deep deep; ln -s deep/../rc up; ln -s loop loop
		ln -s ../dotfiles/rc shop/file; ln -s ../dotfiles shop/folder
		ln -s shop/rc into; ln -s shop/file through; ln -s through further; ln -s shop/folder/rc across; ln -s shop/folder folder`)
	spec := contain.Spec{Folder: filepath.Join(home, "shop")}
	for name, want := range map[string]string{"dotfiles/rc": "owner", "one": "owner", "two": "owner", "up": "owner", "missing": "", "loop": ""} {
		if text, err := OwnersFile(spec, filepath.Join(home, name)); err != nil || string(text) != want {
			t.Errorf("%s reads as %q, %v; want %q", name, text, err, want)
		}
	}
	for _, name := range []string{"shop/rc", "shop/file", "into", "through", "further", "across", "folder/rc"} {
		if text, err := OwnersFile(spec, filepath.Join(home, name)); err == nil {
			t.Errorf("%s reads as %q, want a refusal", name, text)
		}
	}
}
