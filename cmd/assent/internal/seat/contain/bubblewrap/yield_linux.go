package bubblewrap

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// yieldLimit is how long git waits for the Guard.
const yieldLimit = 2 * time.Second

// renewYielding keeps the yielding files read-only, except while someone holds the turn.
func (g Guard) renewYielding() error {
	if len(g.Yielding) == 0 {
		return nil
	}
	turn, err := os.Open(g.Turn)
	if err != nil {
		return err
	}
	defer turn.Close()
	taken := unix.Flock(int(turn.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil
	for _, path := range g.Yielding {
		if taken {
			_ = unix.Unmount(path, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW) // or that is done already
		} else if err := pin(path); err != nil && !errors.Is(err, fs.ErrNotExist) { // a branch may lack it
			return fmt.Errorf("%s can no longer be kept read-only: %w", path, err)
		}
	}
	return nil
}

// TakeTurn has the Guard lift its mounts from the yielding files, for as long as work runs.
func TakeTurn(turn string, yielding []string, work func() error) error {
	lock, err := os.Open(turn)
	if err != nil {
		return err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_SH); err != nil {
		return errors.Join(err, lock.Close())
	}
	awaitAll(yielding, false)
	err = work()
	// After another holder, such as the git that started this one, the files stay as they are.
	last := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
	if lock.Close(); last {
		awaitAll(yielding, true)
	}
	return err
}

// IsReadOnly reports whether path lies on a read-only mount.
func IsReadOnly(path string) bool {
	var system unix.Statfs_t
	return unix.Statfs(path, &system) == nil && system.Flags&unix.ST_RDONLY != 0
}

func awaitAll(paths []string, readOnly bool) {
	lags := func(path string) bool {
		return unix.Access(path, unix.F_OK) == nil && IsReadOnly(path) != readOnly
	}
	for start := time.Now(); slices.ContainsFunc(paths, lags) && time.Since(start) < yieldLimit; {
		time.Sleep(2 * time.Millisecond)
	}
}
