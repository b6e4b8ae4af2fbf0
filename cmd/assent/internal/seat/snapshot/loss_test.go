package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/seattest"
)

// afterRun saves a folder as "run", lets a script work in it, and plans the way back.
func afterRun(t *testing.T, setUp, run string) (store *Store, folder string, plan Plan) {
	t.Helper()
	store, folder = open(t, setUp)
	_, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, folder, run)
	plan, err = store.Plan(t.Context(), "run", false)
	seattest.Must(t, err)
	return store, folder, plan
}

func wantShell(t *testing.T, folder, script, want string) {
	t.Helper()
	if got := strings.Join(strings.Fields(seattest.Shell(t, folder, script)), " "); got != want {
		t.Errorf("%s: got %q, want %q", script, got, want)
	}
}

func TestWhatIsSavedDuringAnUndoIsKept(t *testing.T) {
	store, folder, plan := afterRun(t, "echo old | tee a b c d", "echo run | tee a b c new; rm d")
	seattest.Shell(t, folder, "echo late | tee new d; chmod 600 d")
	t.Setenv("PATH", seattest.BeforeGit(t, seattest.AtEachRestore(`mkdir ~/once 2>/dev/null && (cd ~/shop; echo late >b; echo late >t; mv t c)`)))
	outcome, err := store.Apply(t.Context(), plan, "undo")
	seattest.Must(t, errors.Join(err, store.Finish()))
	if got := fmt.Sprint(outcome.Late); got != "[{b undo} {c undo} {d undo} {new undo}]" {
		t.Errorf("named as late: %s", got)
	}
	wantShell(t, folder, "ls -A; cat *", "a b c d old old old old")
	for i := range Keep + 1 {
		_, err := store.keep(t.Context(), plan.Now, fmt.Sprint(i), "")
		seattest.Must(t, err)
	}
	seattest.Must(t, store.Prune(t.Context()))
	restore(t, store, Snapshot{ID: "undo"}, "redo")
	wantShell(t, folder, "cat a b c d new; ls -l d | cut -c1-10", "run late late late late -rw-------")
}

func TestAFileThatCannotBeLetGoIsHeld(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open")
	}
	store, folder, plan := afterRun(t, "echo old >log", "echo run | tee log grows")
	seattest.Must(t, os.Truncate(filepath.Join(folder, "grows"), MaxFileSize+1))
	log, err := os.OpenFile(filepath.Join(folder, "log"), os.O_WRONLY|os.O_APPEND, 0)
	seattest.Must(t, err)
	outcome, err := store.Apply(t.Context(), plan, "undo")
	seattest.Must(t, errors.Join(err, store.Finish()))
	_, err = log.WriteString("afterwards\n")
	seattest.Must(t, errors.Join(err, log.Close()))
	if len(outcome.Held) != 2 {
		t.Fatalf("held: %q", outcome.Held)
	}
	restore(t, store, plan.Target, "again")
	wantShell(t, folder, "cat log "+outcome.Held[1]+"; wc -c <"+outcome.Held[0], fmt.Sprint("old run afterwards ", MaxFileSize+1))
}

func TestAFailedUndoIsFinishedAndKeepsEveryVersion(t *testing.T) {
	store, folder, plan := afterRun(t, "echo old | tee a b", "echo run | tee a; rm b; mkdir -p new/deep; echo run >new/deep/n")
	path := os.Getenv("PATH")
	// From the second file on git fails, so that what was taken stays in the hold.
	t.Setenv("PATH", seattest.BeforeGit(t, `[ -d ~/broken ] && exit 1; `+seattest.AtEachRestore(`mkdir ~/first || { mkdir ~/broken; exit 1; }`)))
	if outcome, err := store.Apply(t.Context(), plan, "first"); err == nil || outcome.Before != "first" {
		t.Fatalf("%+v, %v", outcome, err)
	}
	t.Setenv("PATH", path)
	if target, err := Unfinished(store.folder.state, Snapshot{ID: "first", Folder: folder}); target != "run" {
		t.Errorf("unfinished: %q, %v", target, err)
	}
	seattest.Shell(t, folder, "echo between >a")
	plan, err := store.Plan(t.Context(), "run", false)
	seattest.Must(t, err)
	outcome, err := store.Apply(t.Context(), plan, "second")
	seattest.Must(t, errors.Join(err, store.Finish()))
	if got := fmt.Sprint(outcome.Before, outcome.Late); got != "first[{a second}]" {
		t.Error(got)
	}
	wantShell(t, folder, "ls -A; cat *", "a b old old")
	restore(t, store, Snapshot{ID: "second"}, "3")
	wantShell(t, folder, "cat a", "between")
	restore(t, store, Snapshot{ID: "first"}, "4")
	wantShell(t, folder, "ls -A; cat a new/deep/n", "a new run run")
}

func TestAnotherFolderIsRefused(t *testing.T) {
	for script, want := range map[string]error{
		"mv shop other":                   ErrFolderGone,
		"rm -r shop":                      ErrFolderGone,
		"mv shop other; cp -r other shop": ErrFolderReplaced,
		"mv shop other; mkdir shop":       ErrFolderReplaced,
	} {
		t.Run(script, func(t *testing.T) {
			store, folder, plan := afterRun(t, "mkdir src; echo 1 | tee src/a git~1", "rm git~1")
			home := filepath.Dir(folder)
			const tree = "find . -name state -prune -o -print | sort"
			before := seattest.Shell(t, home, script+"; "+tree)
			_, planning := store.Plan(t.Context(), "run", false)
			_, applying := store.Apply(t.Context(), plan, "undo")
			if !errors.Is(planning, want) || applying == nil || seattest.Shell(t, home, tree) != before {
				t.Fatalf("planning: %v; applying: %v", planning, applying)
			}
			seattest.Shell(t, home, "mkdir -p shop")
			plan, err := store.Plan(t.Context(), "run", true)
			seattest.Must(t, err)
			_, err = store.Apply(t.Context(), plan, "undo")
			seattest.Must(t, err)
			wantShell(t, folder, "cat src/a git~1", "1 1")
		})
	}
}

func TestOnlyCopiesAreNamed(t *testing.T) {
	_, _, plan := afterRun(t, `printf 'data/\n.env\n' >.gitignore; mkdir data; for f in data/a data/b data/c data/stays .env config tracked ../outside; do echo $f >$f; done`,
		"mv data/a moved; cp data/b b; rm data/b; mv data/c config; mv .env env; mv ../outside .; mv tracked renamed; echo made >made; touch -t 209901010000 made b")
	only := strings.Replace(fmt.Sprint(plan.OnlyCopies), " made", "", 1) // a file's birth is dated by a coarser clock
	if got := fmt.Sprint(only, plan.Gone); got != "[b config env moved outside][.env data/a data/b data/c]" {
		t.Error(got)
	}
}

func TestAReleasedStoreOpens(t *testing.T) {
	archive, err := filepath.Abs("testdata/released-store.tar.gz")
	seattest.Must(t, err)
	home := seattest.Home(t)
	state, folder := filepath.Join(home, "state"), filepath.Join(home, "shop")
	dir := storeDir(state, folder)
	seattest.Shell(t, home, fmt.Sprintf("mkdir -p shop %[1]s; echo run >shop/notes; tar -xzof '%s' -C %[1]s", dir, archive))
	store, err := Open(t.Context(), state, folder)
	seattest.Must(t, err)
	defer store.Close()
	all, err := List(state)
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}
	old := all[0]
	old.Time = time.Now().Add(-time.Hour)
	if err := store.folder.checkFolder(old); !born(folder).IsZero() && !errors.Is(err, ErrFolderReplaced) {
		t.Errorf("a folder made after the snapshot: %v", err)
	}
	old.Time = time.Now() // as if it had been taken of this folder
	seattest.Must(t, store.writeRecord(old))
	if plan := restore(t, store, old, "undo"); fmt.Sprint(plan.Gone) != "[data/]" {
		t.Errorf("gone: %q", plan.Gone)
	}
	wantShell(t, folder, "cat .gitignore link; ls -l notes | cut -c1-10", "data/ released -rw-------")
}

func TestAFolderThatTheIndexTakesForASubmoduleIsSaved(t *testing.T) {
	store, folder, plan := afterRun(t, `git init -q; mkdir -p lib/deep; echo work >lib/deep/a
		git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,lib`, "rm -r lib")
	_, err := store.Apply(t.Context(), plan, "undo")
	seattest.Must(t, err)
	wantShell(t, folder, "cat lib/deep/a", "work")
}

func TestNamesThatAreNotUTF8KeepTheirModeAndStayIgnored(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the disk refuses such names")
	}
	store, folder, plan := afterRun(t, `e=$(printf '\351'); echo k >key$e; chmod 600 key$e; echo d >data$e; echo 'data*' >.gitignore`, "rm key* .gitignore")
	_, err := store.Apply(t.Context(), plan, "undo")
	seattest.Must(t, err)
	wantShell(t, folder, "ls -l key* | cut -c1-10; cat data*", "-rw------- d")
}

func TestAFileThatCouldNotBeLookedAtIsNotTakenForNew(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can look at everything")
	}
	_, _, plan := afterRun(t, "mkdir shut; echo old >shut/a; chmod 600 shut", "chmod 700 shut")
	if len(plan.Changes) != 0 || !slices.Equal(plan.Target.Skipped, []string{"shut/a"}) {
		t.Errorf("changes %v, skipped %q", plan.Changes, plan.Target.Skipped)
	}
}

func TestTheLastSnapshotIsTheNewestAfterTheClockWasSetBack(t *testing.T) {
	store, _ := open(t, "echo a >a")
	early := take(t, store, "first")
	early.Time = early.Time.Add(time.Hour)
	seattest.Must(t, store.writeRecord(early))
	take(t, store, "second")
	take(t, store, "third")
	all, err := readAll(store.dir)
	if seattest.Must(t, err); all[0].ID != "third" || all[1].ID != "second" || all[0].Time.After(time.Now()) {
		t.Errorf("the order is %v", all)
	}
}

func TestOtherBytesUnderAnObjectsNameAreNotPutBack(t *testing.T) {
	store, folder, plan := afterRun(t, "echo a >a; echo b >b", "echo new >a; rm b")
	object := func(i int) string {
		id := plan.Changes[i].entry.object.String()
		return filepath.Join(store.git.Dir, "objects", id[:2], id[2:])
	}
	seattest.Must(t, errors.Join(os.Remove(object(0)), os.Link(object(1), object(0))))
	if _, err := store.Apply(t.Context(), plan, "undo"); err == nil {
		t.Error("the damage went unnoticed")
	}
	wantShell(t, folder, "cat a b", "new b")
}

func TestASandboxsPlaceholdersAreNotMissed(t *testing.T) {
	_, _, plan := afterRun(t, "printf '.claude\\nbuild\\n' >.gitignore; mkdir -p .claude/inner build/empty build/full; echo x >build/full/x", "rm -r .claude build")
	if !slices.Equal(plan.Gone, []string{"build/"}) {
		t.Errorf("gone: %q", plan.Gone)
	}
}
