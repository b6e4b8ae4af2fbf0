package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempDir(t testing.TB) string {
	dir, err := Resolve(t.TempDir())
	must(t, err)
	return dir
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func TestAgreed(t *testing.T) {
	home, top := tempDir(t), tempDir(t)
	for _, repo := range []string{"shop", "shop/vendor/lib", "mono"} {
		git(t, top, "init", "-q", repo)
		git(t, top+"/"+repo, "commit", "-q", "--allow-empty", "-m", "first")
	}
	git(t, top, "clone", "-q", "--bare", "shop", "bare.git")
	git(t, top+"/bare.git", "worktree", "add", "-q", "../bare-one")
	git(t, top+"/bare.git", "worktree", "add", "-q", "../bare-two")
	git(t, top+"/shop", "worktree", "add", "-q", "../feature")
	git(t, top+"/shop", "worktree", "add", "-q", ".trees/inner")
	git(t, top+"/shop", "worktree", "add", "-q", "../before")
	git(t, top+"/mono", "worktree", "add", "-q", "../mono-tree")
	must(t, os.Rename(top+"/before", top+"/moved"))
	must(t, os.Symlink(top+"/shop/vendor", top+"/link"))
	write(t, top+"/shop/nested/"+TeamFile, "")
	write(t, top+"/shop/forged/.git", "gitdir: "+top+"/bare.git/worktrees/bare-one\n")
	must(t, MarkAsked(home, top+"/shop/nested"))
	for _, dir := range []string{"shop", "shop/own", "mono/app", "bare-one"} {
		p, err := At(top + "/" + dir)
		must(t, err)
		must(t, MarkSigned(home, p.Folder))
	}

	for _, c := range []struct{ dir, folder, checkout string }{
		{"shop", "shop", "shop"},
		{"shop/gone/deeper", "shop", "shop"},
		{"shop/vendor/lib", "shop", "shop"},
		{"shop/nested", "shop", "shop"},
		{"shop/forged", "shop", "shop"},
		{"shop/own/sub", "shop/own", "shop/own"},
		{"link/lib", "shop", "shop"},
		{"feature/sub", "shop", "feature"},
		{"feature/own", "shop/own", "feature/own"},
		{"shop/.trees/inner", "shop", "shop/.trees/inner"},
		{"moved", "shop", "shop"},
		{"mono-tree/app/sub", "mono/app", "mono-tree/app"},
		{"bare-two", "bare.git", "bare-two"},
	} {
		got, err := Find(home, top+"/"+c.dir, func(string) (bool, error) { return false, nil })
		if want := (Project{Folder: top + "/" + c.folder, Checkout: top + "/" + c.checkout}); err != nil || got != want {
			t.Errorf("%s: got %v, %v; want %v", c.dir, got, err, want)
		}
	}
	for _, dir := range []string{"", "shopping", "mono", "mono-tree"} {
		if got, err := Agreed(home, top+"/"+dir, nil); !errors.Is(err, ErrNone) {
			t.Errorf("%q belongs to %v, %v", dir, got, err)
		}
	}
}

func TestLifeOfAMarker(t *testing.T) {
	home, shop := tempDir(t), tempDir(t)
	write(t, shop+"/"+TeamFile, "")
	down := errors.New("verifier down")
	expect := func(signed bool, failure, want error) {
		t.Helper()
		_, err := Agreed(home, shop, func(string) (bool, error) { return signed, failure })
		if !errors.Is(err, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
	}
	expect(false, down, ErrNone)
	if p, err := Find(home, shop+"/sub", nil); err != nil || p.Folder != shop {
		t.Fatalf("nearest: %v, %v", p, err)
	}
	must(t, MarkAsked(home, shop))
	expect(false, nil, ErrNone)
	expect(false, down, down)
	expect(true, nil, nil)
	must(t, os.Remove(shop+"/"+TeamFile))
	must(t, MarkAsked(home, shop))
	expect(false, down, nil)
	if got, err := List(home); err != nil || !slices.Equal(got, []string{shop}) {
		t.Fatalf("list: %v, %v", got, err)
	}
	must(t, Release(home, shop))
	expect(true, nil, ErrNone)
}

func FuzzGitFile(f *testing.F) {
	for _, seed := range []string{"gitdir: ../x/.git/worktrees/a\n", "gitdir: .", "gitdir: \x00", ""} {
		f.Add(seed)
	}
	root := tempDir(f)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, root+"/.git", text)
		if tree, _ := readWorktree(root); tree.registered {
			t.Fatalf("%q passes for a worktree of %s", text, tree.main)
		}
	})
}
