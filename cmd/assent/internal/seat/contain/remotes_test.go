package contain

import (
	"maps"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

func TestARemoteFromAFileThatAnotherTeamCouldWriteIsLeftOut(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	earlier := &survey{Spec: Spec{StateFolder: in("state"), Folder: in("work")}, box: &Sandbox{}}
	if err := earlier.recordExposures(); err != nil {
		t.Fatal(err)
	}
	s := &survey{
		Spec: Spec{StateFolder: in("state"), RunFolder: t.TempDir(), Folder: in("work/made"), Checkout: in("work/made"), Fetches: true},
		box:  &Sandbox{Repository: &gitcmd.Repository{Top: in("work/made"), Common: in("work/made/.git")}}, home: in("home"),
	}
	_, err := s.addRemotes([]gitEntry{
		{in("home/.gitconfig"), "assent.remote", "https://git.example/shop"},
		{in("work/made/.git/config"), "remote.origin.url", "https://git.example/shop"},
		{in("work/included"), "remote.chosen.url", "https://git.example/secret"},
		{in("work/included"), "assent.remote", "https://git.example/secret"},
	})
	if err != nil || !maps.Equal(s.box.Remotes, map[string]string{"origin": "https://git.example/shop"}) {
		t.Error(s.box.Remotes, err)
	}
}
