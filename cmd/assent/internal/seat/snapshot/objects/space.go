package objects

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// maxReserve stays free for the verifier, which refuses everything on a full disk. A small disk keeps an eighth.
	maxReserve = 64 << 20
	// Block is what the smallest file takes on disk.
	Block = 4096
)

// ErrNoRoom is in the error of what did not fit on the disk.
var ErrNoRoom = errors.New("the disk is too full")

// Room is how many bytes may still be written to the state folder's disk.
func (db *DB) Room() (room, reserve int64, err error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(db.dir, &disk); err != nil {
		return 0, 0, err
	}
	if disk.Blocks == 0 { // it states no size
		return 1 << 62, 0, nil
	}
	unit := uint64(disk.Bsize)
	reserve = min(maxReserve, int64(disk.Blocks*unit/8))
	return int64(disk.Bavail*unit) - reserve, reserve, nil
}

// checkFits refuses to store size bytes for name if they would reach into the reserve.
func (db *DB) checkFits(name string, size int64) error {
	room, reserve, err := db.Room()
	if err == nil && room < size+2*Block {
		return fmt.Errorf("%w to save %q and leave %.1f MiB for the verifier", ErrNoRoom, name, float64(reserve)/(1<<20))
	}
	return err
}

// CheckRoom keeps a file that is put back out of the reserve, if it shares the verifier's disk.
func (db *DB) CheckRoom(dir string, size int) error {
	if Device(dir) != Device(db.dir) {
		return nil
	}
	room, _, err := db.Room()
	if err == nil && room < int64(size) {
		return fmt.Errorf("%w to write it and leave room for the verifier", ErrNoRoom)
	}
	return err
}

// Device is zero for what does not exist.
func Device(path string) int64 {
	var stat unix.Stat_t
	_ = unix.Lstat(path, &stat)
	return int64(stat.Dev) //nolint:unconvert // its type differs between systems
}

// NoRoom marks the error of a full disk, be it the system's or git's.
func NoRoom(err error) error {
	if err == nil || errors.Is(err, ErrNoRoom) {
		return err
	}
	for _, words := range []string{"no space left", "out of diskspace", "quota exceeded"} {
		if strings.Contains(strings.ToLower(err.Error()), words) {
			return fmt.Errorf("%w: %w", ErrNoRoom, err)
		}
	}
	return err
}

// AllOrNothing runs save, and if that fails gives back the space that it took.
func (db *DB) AllOrNothing(ctx context.Context, save func() error) error {
	packs := db.packFiles()
	err := NoRoom(save())
	if err == nil {
		return nil
	}
	db.removePacksBut(packs)
	_, pruning := db.git.Output(context.WithoutCancel(ctx), "prune", "--expire=now")
	if errors.Is(err, ErrNoRoom) {
		err = fmt.Errorf("%w\nFree some space, or have git ignore large files. This folder's earlier snapshots are in %s", err, db.dir)
	}
	return errors.Join(err, pruning)
}
