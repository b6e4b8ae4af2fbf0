package snapshot

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

// everything prints each file's type, permissions, name and content.
const everything = `find . -name .git -prune -o ! -type d -print | LC_ALL=C sort | while IFS= read -r f; do
	ls -ld "$f" | cut -c1-10; echo "$f"; readlink "$f" || cksum <"$f"; done`

func open(t *testing.T, setUp string) (store *Store, folder string) {
	home := seattest.Home(t)
	folder = filepath.Join(home, "shop")
	seattest.Shell(t, home, "mkdir shop; cd shop; "+setUp)
	store, err := Open(t.Context(), filepath.Join(home, "state"), folder)
	seattest.Must(t, err)
	t.Cleanup(store.Close)
	return store, folder
}

func restore(t *testing.T, store *Store, target Snapshot, id string) Plan {
	t.Helper()
	plan, err := store.Plan(t.Context(), target.ID, false)
	seattest.Must(t, err)
	_, err = store.Apply(t.Context(), plan, id)
	seattest.Must(t, errors.Join(err, store.Finish()))
	plan.Now.ID = id
	return plan
}

func TestRestoreAndUndoIt(t *testing.T) {
	const files = `mkdir -p src/deep lib; echo a >src/deep/a; echo b >lib/b; echo c >c; printf 'x\r\n' >crlf.txt
		echo '* text=auto eol=lf' >.gitattributes; echo k >private; chmod 600 private; echo s >run.sh; chmod 755 run.sh
		ln -s c link; echo odd >'-odd "name" *'; `
	for name, setUp := range map[string]string{
		"no repository":     files,
		"no commit yet":     "git init -q; " + files,
		"uncommitted":       "git init -q; " + files + "git add -A 2>&1; git commit -qm one; echo edit >>c; echo new >untracked",
		"inner repository":  "git init -q; " + files + "cd lib; git init -q; git add b; git commit -qm one; echo more >more",
		"in a repository":   "git init -q ..; " + files + "git add c",
		"ignored by a home": "git init -q ..; echo '*' >../.gitignore; " + files,
	} {
		t.Run(name, func(t *testing.T) {
			store, folder := open(t, setUp)
			before := seattest.Shell(t, folder, everything)
			first, err := store.Take(t.Context(), "run", "before builder")
			seattest.Must(t, err)
			seattest.Shell(t, folder, `mkdir ../outside; rm -rf src c link untracked lib/more ./-odd*; ln -s ../outside src; mkdir c; echo z >c/z
				echo changed >lib/b; chmod 644 run.sh private; echo y >crlf.txt; mkdir -p new/deep; echo n >new/deep/n`)
			after := seattest.Shell(t, folder, everything)

			plan := restore(t, store, first, "undo")
			if got := seattest.Shell(t, folder, everything); got != before {
				t.Errorf("after undo:\n%s\nwant:\n%s", got, before)
			}
			if seattest.Exists(folder, "new") || seattest.Exists(folder, "../outside/deep") {
				t.Error("undo left a new folder, or wrote through a link")
			}
			restore(t, store, plan.Now, "redo")
			if got := seattest.Shell(t, folder, everything); got != after {
				t.Errorf("after undoing the undo:\n%s\nwant:\n%s", got, after)
			}
		})
	}
}

func TestChangedIgnoreRulesLoseNothing(t *testing.T) {
	store, folder := open(t, `git init -q; printf '.env\nbuild/\n*.log\n' >.gitignore; mkdir build; echo 1 | tee .env build/out notes kept.log; git add -f kept.log`)
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, folder, `echo notes >.gitignore; echo 2 | tee notes kept.log`)
	plan := restore(t, store, first, "undo")
	if got := seattest.Shell(t, folder, "cat .env build/out notes kept.log"); got != "1\n1\n1\n1" {
		t.Errorf("got %q after %v", got, plan.Changes)
	}
	restore(t, store, plan.Now, "redo")
	if got := seattest.Shell(t, folder, "cat notes"); got != "2" {
		t.Errorf("the newly ignored file was not saved before it was reverted: %q", got)
	}
}

func TestNothingConfiguredInTheFolderRuns(t *testing.T) {
	store, folder := open(t, `for repo in inner .; do mkdir -p $repo; (cd $repo; git init -q; echo 1 >file; git add -A 2>&1; git commit -qm one); done
		for repo in inner .; do (cd $repo; echo '* filter=x diff=x' >.gitattributes
			for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv; do git config $key "touch $HOME/ran; cat"; done
			for hook in post-index-change reference-transaction; do printf '#!/bin/sh\ntouch ~/ran\n' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done); done`)
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Write(t, folder, "file", "2", "inner/file", "2")
	if plan := restore(t, store, first, "undo"); len(plan.Changes) != 2 {
		t.Errorf("changes: %v", plan.Changes)
	}
	if seattest.Exists(folder, "../ran") {
		t.Fatal("a program from the folder's settings ran")
	}
	if seattest.Shell(t, folder, "git status </dev/null"); !seattest.Exists(folder, "../ran") {
		t.Fatal("the decoy does not run under plain git either")
	}
}

func TestLargeFilesAreLeftAlone(t *testing.T) {
	grow := fmt.Sprintf("dd if=/dev/null bs=1 seek=%d of=", MaxFileSize+1)
	store, folder := open(t, grow+"large; echo 1 >grows")
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, folder, "sleep 0.05; echo small >large; "+grow+"grows")
	plan := restore(t, store, first, "undo")
	if len(plan.Changes) != 0 || strings.Join(first.Skipped, " ") != "large" || strings.Join(plan.Left, " ") != "grows large" {
		t.Errorf("skipped %q, left %q, changes %v", first.Skipped, plan.Left, plan.Changes)
	}
}

func TestPruneKeepsTheNewest(t *testing.T) {
	store, _ := open(t, "echo 1 >file")
	first, err := store.Take(t.Context(), "0", "")
	seattest.Must(t, err)
	for i := range Keep {
		_, err := store.keep(t.Context(), first, fmt.Sprint(i+1), "")
		seattest.Must(t, err)
	}
	seattest.Must(t, store.Prune(t.Context()))
	all, err := List(store.folder.state)
	if err != nil || len(all) != Keep || all[Keep-1].ID != "1" {
		t.Errorf("%d snapshots are left: %v", len(all), err)
	}
}

func TestAFolderThatBecameALinkIsNotFollowed(t *testing.T) {
	store, folder := open(t, "echo planted >authorized_keys")
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, filepath.Dir(folder), "rm -r shop; mkdir keys; echo decoy >keys/id; ln -s keys shop")
	if plan, err := store.Plan(t.Context(), first.ID, true); err == nil || !strings.Contains(err.Error(), "is now a link") {
		t.Errorf("undo would make %v in another folder: %v", plan.Changes, err)
	}
}

func TestNewFilesThatStayAreNamed(t *testing.T) {
	store, folder := open(t, "git init -q; echo .env >.gitignore; touch .env notes")
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, folder, `mkdir -p .git/info tools; printf 'conftest.py\nnotes\n' >.git/info/exclude; touch conftest.py; echo '*' >tools/.gitignore`)
	if plan := restore(t, store, first, "undo"); strings.Join(plan.Left, " ") != "conftest.py tools/.gitignore" {
		t.Errorf("left %q after %v", plan.Left, plan.Changes)
	}
}

func TestAnIgnoredFileThatWasOverwrittenIsNamed(t *testing.T) {
	store, folder := open(t, "git init -q; echo '.env*' >.gitignore; echo real >.env; touch .env.test")
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	seattest.Shell(t, folder, "sleep 0.05; echo example >.env") // file times lag the clock
	if plan := restore(t, store, first, "undo"); strings.Join(plan.Left, " ") != ".env" {
		t.Errorf("left %q", plan.Left)
	}
}

func TestWhatAPlanRemovesLeavesAndMisses(t *testing.T) {
	store, folder := open(t, `git init -q; printf '/data/\n*.pyc\n' >.gitignore; mkdir -p data plugins/cache; touch data/db plugins/cache/a.pyc Readme
		git add -A; git commit -qm one`)
	first, err := store.Take(t.Context(), "run", "")
	seattest.Must(t, err)
	// The hard link stands in for a disk that ignores letter case.
	seattest.Shell(t, folder, "mv data moved; touch plugins/new.py; git worktree add -q trees/y; touch trees/y/wip; ln Readme README")
	plan := restore(t, store, first, "undo")
	var steps []string
	for _, change := range plan.Changes {
		steps = append(steps, change.Action+" "+change.Path)
	}
	const want = "[remove README restore Readme remove moved/db remove plugins/new.py] [trees/y/] [data/]"
	if got := fmt.Sprint(steps, plan.Left, plan.Gone); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
