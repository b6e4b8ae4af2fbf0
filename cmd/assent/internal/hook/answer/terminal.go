package answer

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"example.com/assent/ui"
)

// showWait keeps a request's link at the foot of the agent program's terminal until hide is
// called. No program shows what a hook prints before the hook has ended.
func showWait(link string) (hide func()) {
	terminal := programTerminal()
	if terminal == nil {
		return func() {}
	}
	done, hidden := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(hidden)
		defer terminal.Close()
		for waiting := true; waiting; {
			width, height, err := term.GetSize(int(terminal.Fd()))
			if err != nil || width == 0 {
				return
			}
			draw, erase := banner("Assent waits for your signature: "+ui.Line(link), width, height)
			_, _ = terminal.WriteString(draw) // the wait goes on without it
			select {
			case <-time.After(time.Second): // the program may have painted over it
			case <-done:
				_, _ = terminal.WriteString(erase)
				waiting = false
			}
		}
	}()
	return func() {
		close(done)
		select {
		case <-hidden:
		case <-time.After(time.Second): // a terminal that takes no output must not hold up the answer
		}
	}
}

// banner fills the last rows and puts the cursor back, so that the program's own layout does not move.
func banner(text string, width, height int) (draw, erase string) {
	first := max(1, height-(len(text)-1)/width)
	erase = fmt.Sprintf("\x1b7\x1b[%d;1H\x1b[0m\x1b[J", first)
	return erase + "\x1b[7m" + text + "\x1b[0m\x1b8", erase + "\x1b8"
}

// programTerminal opens the terminal of the program that sent the payload, if it has one. Programs
// start a hook apart from their terminal, and behind shells that share the hook's input. It needs Linux's /proc.
func programTerminal() *os.File {
	input, err := os.Readlink("/proc/self/fd/0")
	for pid := strconv.Itoa(os.Getppid()); err == nil; pid, err = parentOf(pid) {
		if theirs, _ := os.Readlink("/proc/" + pid + "/fd/0"); theirs == input {
			continue
		}
		if name, _ := os.Readlink("/proc/" + pid + "/fd/1"); strings.HasPrefix(name, "/dev/pts/") || strings.HasPrefix(name, "/dev/tty") {
			terminal, _ := os.OpenFile("/proc/"+pid+"/fd/1", os.O_WRONLY|syscall.O_NOCTTY, 0)
			return terminal
		}
		break
	}
	return nil
}

func parentOf(pid string) (string, error) {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := bytes.Cut(status, []byte("\nPPid:\t"))
	parent, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(parent), err
}
