//go:build !linux

package project

import (
	"time"

	"golang.org/x/sys/unix"
)

// born is when a folder was made, or the zero time if that cannot be read.
func born(folder string) time.Time {
	var stat unix.Stat_t
	if unix.Stat(folder, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Btim.Unix())
}
