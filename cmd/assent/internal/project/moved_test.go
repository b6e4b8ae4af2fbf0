package project

import (
	"errors"
	"os"
	"testing"
	"time"
)

func expectMoved(t *testing.T, home, dir, was string) {
	t.Helper()
	_, err := AgreedOrMoved(home, dir, nil)
	if moved, ok := errors.AsType[*MovedError](err); was == "" && !errors.Is(err, ErrNone) || was != "" && (!ok || moved.Was != was) {
		t.Errorf("%s: got %v, want moved from %q", dir, err, was)
	}
}

// markAsReleased writes the one file that the first release wrote.
func markAsReleased(home, folder string) error { return writeMarker(markerPath(home, folder), folder) }

func TestAMovedProjectIsKnownWithoutItsTeamFile(t *testing.T) {
	for _, mark := range []func(home, folder string) error{MarkSigned, markAsReleased} {
		home, top := tempDir(t), tempDir(t)
		shop := top + "/src/shop"
		git(t, top, "init", "-q", shop)
		git(t, shop, "commit", "-q", "--allow-empty", "-m", "first")
		git(t, shop, "worktree", "add", "-q", top+"/feature")
		write(t, shop+"/sub/nested/"+TeamFile, "")
		must(t, mark(home, shop))

		must(t, os.Rename(top+"/src", top+"/code"))
		for _, dir := range []string{"code/shop", "code/shop/sub/nested", "code/shop/new/file", "feature", "feature/sub"} {
			expectMoved(t, home, top+"/"+dir, shop)
		}
		expectMoved(t, home, top+"/code", "")
		git(t, top+"/code/shop", "worktree", "repair")
		expectMoved(t, home, top+"/feature", shop)

		// A fresh clone takes the path, and is moved in its turn.
		must(t, os.MkdirAll(shop, 0o755))
		must(t, Remember(home, shop))
		expectMoved(t, home, top+"/code/shop", shop)
		must(t, os.Rename(shop, top+"/clone"))
		expectMoved(t, home, top+"/clone", shop)

		// The rules of a project further out do not take over.
		must(t, mark(home, top+"/code"))
		expectMoved(t, home, top+"/code/shop", shop)

		must(t, Release(home, shop))
		expectMoved(t, home, top+"/clone", "")
	}
}

func TestANewFolderWithADeletedProjectsNumberIsNoProject(t *testing.T) {
	home, top := tempDir(t), tempDir(t)
	if born(top).IsZero() {
		t.Skip("this file system does not say when a folder was made")
	}
	must(t, os.Mkdir(top+"/other", 0o755))
	marker, earlier := markerPath(home, top+"/shop"), time.Now().Add(-time.Minute)
	write(t, marker, inodeOf(top+"/other")+" "+top+"/shop\n")
	expectMoved(t, home, top+"/other", top+"/shop")
	must(t, os.Chtimes(marker, earlier, earlier))
	expectMoved(t, home, top+"/other", "")
}

func BenchmarkOutsideAHundredProjects(b *testing.B) {
	home, outside := tempDir(b), tempDir(b)
	for range 100 {
		must(b, MarkSigned(home, tempDir(b)))
	}
	for b.Loop() {
		if _, err := AgreedOrMoved(home, outside, nil); !errors.Is(err, ErrNone) {
			b.Fatal(err)
		}
	}
}
