package snapshot

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// keepAccessTime spares the disk a write for each file that is read.
const keepAccessTime = unix.O_NOATIME

// born is when the file was made, or zero if the file system does not say.
func born(path string) time.Time {
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) == nil && disk.Type == unix.OVERLAYFS_SUPER_MAGIC {
		return time.Time{} // an overlay makes a file anew at the first write
	}
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}

// hasWriter reports whether a program has the file open for writing.
func hasWriter(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	return isOpenForWriting(int(file.Fd()))
}

// isOpenForWriting goes by a lease, which Linux does not give on such a file.
func isOpenForWriting(fd int) bool {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK) // or closing the file does that
	}
	return errors.Is(err, unix.EAGAIN)
}
