package supervise

import "golang.org/x/sys/unix"

const (
	getTermios        = unix.TIOCGETA
	setTermios        = unix.TIOCSETA
	setTermiosAndDrop = unix.TIOCSETAF
)

// adoptOrphans does nothing: macOS gives every orphan to launchd, so a daemon outlives its seat.
func adoptOrphans() error { return nil }

// parents maps each process to its parent.
func parents() map[int]int {
	table := map[int]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, process := range processes {
		table[int(process.Proc.P_pid)] = int(process.Eproc.Ppid)
	}
	return table
}
