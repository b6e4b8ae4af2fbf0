package objects

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// borrowLimit ends the wait for a repository that a named pipe blocks.
const borrowLimit = 2 * time.Minute

// Borrow copies what it can of the wanted objects from the folder's repository, where they are compressed already.
// Nothing is shared or believed: the store names each copy by its content, so a forged object just stays missing.
// That is also all that comes of a failure.
func (db *DB) Borrow(ctx context.Context, wanted map[ID]bool, spare int64) {
	ctx, cancel := context.WithTimeout(ctx, borrowLimit)
	defer cancel()
	theirs := gitcmd.Git{Dir: db.folder}
	staged, _ := theirs.List(ctx, "ls-files", "-z", "--stage")
	var ids []ID
	for _, line := range staged {
		_, rest, _ := strings.Cut(line, " ")
		if id, _, _ := strings.Cut(rest, " "); wanted[ParseID(id)] {
			ids = append(ids, ParseID(id))
		}
	}
	room, _, err := db.Room()
	if room -= spare + int64(indexedSize*len(ids)); err != nil || room <= 0 || len(ids) < WorthAPack {
		return
	}
	send := theirs.Command(ctx, "pack-objects", "--stdout", "--quiet", "--window=0", "--delta-base-offset", "--compression=1", "--missing=allow-any")
	receive := db.git.Command(ctx, "index-pack", "--stdin", fmt.Sprint("--max-input-size=", room))
	send.Stdin = strings.NewReader(lines(ids))
	if receive.Stdin, err = send.StdoutPipe(); err != nil || send.Start() != nil {
		return
	}
	before := db.packFiles()
	if receive.Run() != nil {
		db.removePacksBut(before)
	}
	cancel()
	_ = send.Wait()
}

func (db *DB) packFolder() string { return filepath.Join(db.git.Dir, "objects", "pack") }

// packFiles is nil if the folder cannot be read.
func (db *DB) packFiles() []fs.DirEntry {
	files, err := os.ReadDir(db.packFolder())
	if err != nil {
		return nil
	}
	return append([]fs.DirEntry{}, files...)
}

// removePacksBut removes the packs, whole or not, that have come since kept was listed.
func (db *DB) removePacksBut(kept []fs.DirEntry) {
	for _, file := range db.packFiles() {
		if kept != nil && !slices.ContainsFunc(kept, func(old fs.DirEntry) bool { return old.Name() == file.Name() }) {
			_ = os.Remove(filepath.Join(db.packFolder(), file.Name()))
		}
	}
}

// Repack frees what only dropped snapshots had in packs. It copies all the rest, so it waits until a pack
// is older than a dropped snapshot, which is once in many runs, and until there is room.
func (db *DB) Repack(ctx context.Context, dropped time.Time) error {
	if !slices.ContainsFunc(db.packFiles(), func(file fs.DirEntry) bool {
		info, err := file.Info()
		return err == nil && strings.HasSuffix(file.Name(), ".pack") && info.ModTime().Before(dropped)
	}) {
		return nil
	}
	var size int64
	err := filepath.WalkDir(filepath.Dir(db.packFolder()), func(full string, _ fs.DirEntry, err error) error {
		if info, err := os.Lstat(full); err == nil {
			size += info.Size()
		}
		return err
	})
	if err != nil {
		return err
	}
	// Twice, since an object that was stored as a difference from a dropped one grows.
	if room, _, err := db.Room(); err != nil || room < 2*size {
		return err
	}
	_, err = db.git.Output(ctx, "-c", "repack.writeBitmaps=false", "repack", "-a", "-d", "-n", "-q", "--window=0")
	return err
}
