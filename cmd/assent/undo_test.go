package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/cmd/assent/internal/seattest"
)

const folderState = `find . -name .git -prune -o -print | sort; grep -r --exclude-dir=.git '' . | sort`

func TestRepeatingAnInterruptedUndoFinishesIt(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	before := w.shell("echo old | tee a b >/dev/null; " + folderState)
	w.start("open", "echo run >a; rm b; mkdir new; echo run >new/n").Wait().Yes()
	after := w.shell(folderState)
	run := w.Run("undo", "--dry-run", "--json").Yes().JSON()["id"].(string)
	// The signal comes at the nth call of that git command, or as the nth file is fetched.
	for _, at := range []string{"KILL update-ref 1", "KILL file 1", "KILL file 2", "KILL batch-check 1", "TERM file 2", "INT file 1"} {
		part := strings.Fields(at)
		signal := fmt.Sprintf(`echo >>"$0.calls"; [ $(wc -l <"$0.calls") = %s ] && kill -%s $PPID && exit 1`, part[2], part[0])
		script := fmt.Sprintf(`case "$*" in *%s*) %s;; esac`, part[1], signal)
		switch part[1] {
		case "file":
			script = seattest.AtEachRestore(signal)
		case "batch-check": // once the hold has files, so while they are being stored
			script = fmt.Sprintf(`[ -f %s/.assent-undo-*/files/a ] && %s`, w.Dir, script)
		}
		path := seattest.BeforeGit(t, script)
		cut := w.With("PATH="+path).Run("undo", run, "--yes")
		if cut.Code == 0 || strings.Contains(cut.String(), "Put back") {
			t.Fatalf("%s: %s", at, cut)
		}
		if part[0] != "KILL" {
			cut.Says("incomplete", "`assent undo "+run+"` to finish")
		}
		again := []string{"undo", "--yes", "--json"}
		if part[1] == "update-ref" { // nothing has begun
			again = append(again, run)
		}
		redo := w.Run(again...).Yes().JSON()["undo"].(string)
		if got := w.shell(folderState); got != before {
			t.Fatalf("%s, repeated:\n%s\nwant:\n%s", at, got, before)
		}
		if w.Run("undo", "--yes").Yes().Says(redo); w.shell(folderState) != after {
			t.Fatalf("%s: undoing the undo gave:\n%s", at, w.shell(folderState))
		}
	}
}

func TestUndoNamesWhatCouldBeLostAndRefusesAnotherFolder(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.shell("echo data/ >.gitignore; mkdir data; echo rows >data/db; touch data/other notes")
	w.start("open", "mv data/db shop.db; echo run >notes").Wait().Yes()
	run := w.Run("undo", "--dry-run", "--json").Yes().JSON()["id"].(string)
	w.Run("undo", "--dry-run").Yes().Says("gone    data/db", "only copy shop.db")

	outside := w.in(".")
	outside.shell("mv " + w.Dir + " renamed")
	w.in("renamed").Run("undo", "--yes").Refused("changed").Says("It is now", "/renamed")
	outside.Run("undo", run, "--yes").Refused("changed").Says("renamed, moved or deleted")
	outside.shell("mkdir " + w.Dir)
	outside.Run("undo", run, "--yes").Refused("changed").Says("taken its place", "--this-folder")
	outside.Run("undo", run, "--dry-run", "--this-folder").Yes().Says("restore notes")
	outside.shell("rmdir " + w.Dir + "; mv renamed " + w.Dir)

	saving := seattest.BeforeGit(t, seattest.AtEachRestore("echo mine >"+w.Dir+"/notes"))
	w.With("PATH="+saving).Run("undo", "--yes").Yes().Says("notes was saved after the undo began", "except for what stays or is gone")
	w.Run("undo", "--yes").Yes()
	if got := w.shell("cat notes shop.db"); got != "mine\nrows" {
		t.Errorf("got %q", got)
	}
}

func TestRunAndUndoOnASmallDisk(t *testing.T) {
	t.Parallel()
	seattest.NeedMounts(t)
	w := newWorkshop(t)
	command := exec.Command("unshare", "-Urm", "sh", "-ec", `mkdir -p "$1" disk; mount -t tmpfs -o size=8m tmpfs "$1"; mount -t tmpfs -o size=1m tmpfs disk
		for i in $(seq 10); do head -c 1000000 /dev/urandom >big$i; done
		SCRIPT='touch ran' assent run open || echo "run=$?"
		test ! -e ran; test $(du -sk "$1" | cut -f1) -lt 100; rm big*
		echo filler >.gitignore; yes | head -c 600000 >disk/data
		SCRIPT='rm disk/data; head -c 900000 /dev/zero >disk/filler' assent run open
		assent undo --yes || echo "undo=$?"
		rm disk/filler; assent undo --yes; echo size=$(wc -c <disk/data)`, "sh", w.Home+"/snapshots")
	command.Dir, command.Env = w.Dir, w.Env
	harness.Launch(t, command).Wait().Yes().Says("run=1", "for the verifier", "Free some space", "--no-snapshot", "undo=1", "to finish it", "the rest of it", "size=600000")
}
