package project

import (
	"time"

	"golang.org/x/sys/unix"
)

// born is when a folder was made, or the zero time if its file system does not say.
func born(folder string) time.Time {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, folder, 0, unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}
