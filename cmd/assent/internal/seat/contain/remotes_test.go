package contain

import (
	"maps"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

func TestARemoteFromAFileThatASeatCouldWriteIsLeftOut(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	earlier := &survey{site: site{Spec: Spec{StateFolder: in("state"), Folder: in("work")}}, box: &Sandbox{}}
	if err := earlier.recordExposures(); err != nil {
		t.Fatal(err)
	}
	s := &survey{
		site: site{Spec: Spec{StateFolder: in("state"), RunFolder: t.TempDir(), Folder: in("work/made"), Checkout: in("work/made"), Fetches: true}, home: in("home")},
		box:  &Sandbox{Repository: &gitcmd.Repository{Top: in("work/made"), Common: in("work/made/.git")}},
	}
	_, err := s.addRemotes([]gitEntry{
		{"global", in("home/.gitconfig"), "assent.remote", "https://git.example/shop"},
		{"local", in("work/made/.git/config"), "remote.origin.url", "https://git.example/shop"},
		{"local", in("home/sign-in"), "remote.included.url", "https://git.example/secret"},
		{"worktree", in("home/sign-in"), "assent.remote", "https://git.example/secret"},
		{"global", in("work/included"), "remote.exposed.url", "https://git.example/secret"},
		{"global", in("state/seats/builder/config"), "remote.kept.url", "https://git.example/secret"},
	})
	if err != nil || !maps.Equal(s.box.Remotes, map[string]string{"origin": "https://git.example/shop"}) {
		t.Error(s.box.Remotes, err)
	}
}
