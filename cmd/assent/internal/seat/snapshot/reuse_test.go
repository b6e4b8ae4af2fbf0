package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/seat/snapshot/objects"
	"example.com/assent/cmd/assent/internal/seattest"
)

// many makes enough files for a pack, with names that git's trees sort unlike plain names.
const many = `mkdir a a.b; for i in $(seq 210); do echo "file $i" >a/$i; done; echo 1 >a.b/c; echo 2 >a-; echo 3 >a0; `

func take(t *testing.T, store *Store, id string) Snapshot {
	t.Helper()
	snap, err := store.Take(t.Context(), id, "")
	seattest.Must(t, err)
	return snap
}

func wantSound(t *testing.T, store *Store) {
	t.Helper()
	_, err := store.git.Output(t.Context(), "fsck", "--full", "--strict")
	seattest.Must(t, err)
}

func TestASnapshotBelievesNothingInTheRepository(t *testing.T) {
	const object = `object() { echo .git/objects/$(git rev-parse :$1 | sed 's|..|&/|'); }; `
	for name, setUp := range map[string]string{
		"no repository":    many,
		"packed":           "git init -q; " + many + "git add -A; git commit -qm one; git gc -q",
		"other hash":       "git init -q --object-format=sha256; " + many + "git add -A",
		"line ends":        "git init -q; " + many + `echo '* text' >.gitattributes; printf 'x\r\n' >a/1; git add -A 2>&1`,
		"forged index":     "git init -q; " + many + "git add -A; git update-index --assume-unchanged a/1; echo hidden >a/1",
		"forged object":    "git init -q; " + many + "git add -A; " + object + "cp -f $(object a0) $(object a/1); echo 4 >a0",
		"a missing object": "git init -q; " + many + "git add -A; " + object + "rm -f $(object a/1)",
	} {
		t.Run(name, func(t *testing.T) {
			store, folder := open(t, setUp)
			const contents = "cksum a/* a.b/c a- a0"
			before := seattest.Shell(t, folder, contents)
			first := take(t, store, "run")
			wantSound(t, store)
			seattest.Shell(t, folder, "for pack in .git/objects/pack/*.pack; do [ ! -f $pack ] || { chmod +w $pack; : >$pack; }; done; rm -rf .git a a0")
			clear(store.trees)
			restore(t, store, first, "undo")
			if got := seattest.Shell(t, folder, contents); got != before {
				t.Errorf("got:\n%s\nwant:\n%s", got, before)
			}
		})
	}
}

func TestAStoreWithLongerNamesForObjects(t *testing.T) {
	t.Setenv("GIT_DEFAULT_HASH", "sha256")
	store, folder, plan := afterRun(t, many, "rm a/7")
	_, err := store.Apply(t.Context(), plan, "undo")
	seattest.Must(t, err)
	wantSound(t, store)
	if wantShell(t, folder, "cat a/7", "file 7"); len(plan.Target.Tree) != 64 {
		t.Errorf("the tree is %s", plan.Target.Tree)
	}
}

func TestStampsSpareReadingAndMissNoChange(t *testing.T) {
	store, folder := open(t, "echo old | tee same disguised; touch -t 200001010000 disguised")
	time.Sleep(longestTick)
	seattest.Write(t, folder, "fresh", "new")
	first := take(t, store, "run")
	if known := store.readStamps(); len(known) < 2 {
		t.Fatalf("%d stamps", len(known))
	}
	seattest.Shell(t, folder, "echo new >disguised; touch -t 200001010000 disguised; printf NEW >fresh")
	if plan := restore(t, store, first, "undo"); len(plan.Changes) != 2 {
		t.Errorf("changes: %v", plan.Changes)
	}
	for _, id := range []string{"run", "undo"} {
		seattest.Must(t, store.drop(t.Context(), id))
	}
	_, err := store.git.Output(t.Context(), "prune", "--expire=now")
	seattest.Must(t, err)
	take(t, store, "after")
	wantSound(t, store)
}

func TestPruneFreesWhatIsPacked(t *testing.T) {
	store, folder := open(t, many)
	take(t, store, "first")
	seattest.Shell(t, folder, "rm a/1*")
	last := take(t, store, "last")
	for i := range Keep - 1 {
		_, err := store.keep(t.Context(), last, fmt.Sprint(i), "")
		seattest.Must(t, err)
	}
	seattest.Must(t, store.Prune(t.Context()))
	wantSound(t, store)
	dropped := store.objects.Name(objects.Blob, []byte("file 1\n"))
	if missing, err := store.objects.Missing(t.Context(), []objects.ID{dropped}); !missing[dropped] {
		t.Errorf("a dropped file is still stored: %v", err)
	}
}

func TestADamagedCopyDoesNotStopTheOthers(t *testing.T) {
	store, folder, plan := afterRun(t, "echo a >a; echo b >b", "rm a b")
	id := plan.Changes[0].entry.object.String()
	seattest.Must(t, os.Truncate(filepath.Join(store.git.Dir, "objects", id[:2], id[2:]), 20))
	if _, err := store.Apply(t.Context(), plan, "undo"); err == nil {
		t.Error("the damage went unnoticed")
	}
	wantShell(t, folder, "ls; cat b", "b b")
}

func TestSlowWorkIsReported(t *testing.T) {
	var store Store
	store.progress.begin(3)
	store.progress.step()
	said := make(chan string, 100)
	defer store.Report("Saving", func(sentence string) { said <- sentence })()
	if got := <-said; got != "Saving: 1 of 3 files…" {
		t.Error(got)
	}
}

func TestAWriteThroughAMappingIsNotMissed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells who has a file open")
	}
	store, folder := open(t, "printf 0 >table")
	table, err := os.OpenFile(filepath.Join(folder, "table"), os.O_RDWR, 0)
	seattest.Must(t, err)
	mapped, err := unix.Mmap(int(table.Fd()), 0, 1, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	seattest.Must(t, errors.Join(err, table.Close()))
	mapped[0] = '1'
	time.Sleep(longestTick)
	take(t, store, "first")
	mapped[0] = '2' // which changes none of its times
	seattest.Must(t, unix.Munmap(mapped))
	second := take(t, store, "second")
	seattest.Write(t, folder, "table", "3")
	restore(t, store, second, "undo")
	wantShell(t, folder, "cat table", "2")
}
