package supervise

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	getTermios        = unix.TCGETS
	setTermios        = unix.TCSETS
	setTermiosAndDrop = unix.TCSETSF
)

func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// parents maps each process to its parent.
func parents() map[int]int {
	table := map[int]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// "PID (name) state parent ...", where the name may hold anything.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			table[pid], _ = strconv.Atoi(string(fields[1]))
		}
	}
	return table
}
