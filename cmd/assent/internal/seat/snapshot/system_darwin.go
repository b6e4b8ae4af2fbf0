package snapshot

import (
	"time"

	"golang.org/x/sys/unix"
)

// keepAccessTime is a flag that only Linux has.
const keepAccessTime = 0

// born is when the file was made, or zero if the file system does not say.
func born(path string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil || stat.Btim.Sec <= 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btim.Unix())
}

// hasWriter is never true here, since macOS has no leases to tell by.
func hasWriter(string) bool { return false }

func isOpenForWriting(int) bool { return false }
