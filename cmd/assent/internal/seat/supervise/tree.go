package supervise

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// killLimit bounds the hunt for processes that cannot be killed, such as those started through sudo.
const killLimit = 5 * time.Second

// killDescendants kills everything below this process, until no child is left.
func killDescendants(group int) {
	for deadline := time.Now().Add(killLimit); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		for _, pid := range descendants(parents(), os.Getpid()) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // the next round finds what is left
		}
		if group != 0 {
			_ = syscall.Kill(-group, syscall.SIGKILL) // for orphans that the system gave to init
			group = 0
		}
		if !hasChildren() {
			return
		}
	}
}

func hasChildren() bool {
	for {
		if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); pid <= 0 {
			return !errors.Is(err, syscall.ECHILD)
		}
	}
}

// descendants lists the processes below root, parents first, given each process's parent.
func descendants(parents map[int]int, root int) []int {
	children := map[int][]int{}
	for pid, parent := range parents {
		children[parent] = append(children[parent], pid)
	}
	found := []int{root}
	for i := 0; i < len(found); i++ {
		next := children[found[i]]
		delete(children, found[i]) // the table is not read at one instant, so it may hold a cycle
		found = append(found, next...)
	}
	return found[1:]
}
