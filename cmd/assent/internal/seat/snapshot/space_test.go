package snapshot

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

func unmountLater(t *testing.T, dir string) {
	t.Cleanup(func() { _ = exec.Command("umount", "-l", dir).Run() })
}

func TestASnapshotThatDoesNotFitTakesNoSpace(t *testing.T) {
	if seattest.RanWithMounts(t) {
		return
	}
	store, folder := open(t, "mkdir ../state; mount -t tmpfs -o size=8m tmpfs ../state; echo old >notes")
	unmountLater(t, store.folder.state)
	first, err := store.Take(t.Context(), "first", "")
	seattest.Must(t, err)
	before, reserve, err := store.objects.Room()
	seattest.Must(t, err)
	// These would fit on the disk, but only by using the reserve.
	seattest.Shell(t, folder, "for i in $(seq 15); do head -c 500000 /dev/urandom >big$i; done")
	_, err = store.Take(t.Context(), "second", "")
	if after, _, _ := store.objects.Room(); !errors.Is(err, ErrNoRoom) || after != before || reserve != 1<<20 {
		t.Fatalf("room went from %d to %d, with %d in reserve: %v", before, after, reserve, err)
	}
	// These are larger than the disk, and fit once compressed.
	seattest.Shell(t, folder, "for i in $(seq 15); do yes $i | head -c 1000000 >big$i; done; echo run >notes")
	restore(t, store, first, "undo")
	wantShell(t, folder, "ls -A; cat notes", "notes old")
}

func TestAnUndoOutlastsAFullDiskMountedInTheFolder(t *testing.T) {
	if seattest.RanWithMounts(t) {
		return
	}
	store, folder, plan := afterRun(t, "echo filler >.gitignore; mkdir disk; mount -t tmpfs -o size=1m tmpfs disk; echo old >a; yes | head -c 600000 >disk/big",
		"echo run | tee a disk/big; head -c 900000 /dev/zero >disk/filler")
	unmountLater(t, filepath.Join(folder, "disk"))
	if _, err := store.Apply(t.Context(), plan, "first"); !errors.Is(err, ErrNoRoom) {
		t.Fatal(err)
	}
	wantShell(t, folder, "cat a disk/big; ls -A disk; rm disk/filler", "old run big filler")
	if plan := restore(t, store, plan.Target, "second"); !plan.Resumes() {
		t.Error("the second attempt was a new undo")
	}
	wantShell(t, folder, "wc -c <disk/big; ls -A disk", "600000 big")
}
