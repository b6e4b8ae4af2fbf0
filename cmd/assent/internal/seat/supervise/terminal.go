package supervise

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// resetScreen undoes what a full-screen program that was killed leaves on: the alternate
// screen, a hidden cursor, colours, mouse and focus reports, bracketed paste, key protocols.
const resetScreen = "\x1b7\x1b[?1047l\x1b8\x1b[?25h\x1b[0m\x1b[?1000;1002;1003;1004;1006;2004l\x1b[<u\x1b[>4m"

// A terminal relays between the owner's terminal and one made for the seat, which
// so never holds the owner's and cannot type into it. A nil terminal does nothing.
type terminal struct {
	keyboard *os.File // nil unless the input is a terminal
	screen   *os.File
	outputs  bool // the seat's output goes to the screen, not to a pipe that leads there

	ourSide, seatSide *os.File
	drained           chan struct{}

	mutex  sync.Mutex
	cooked *unix.Termios // the owner's settings, while the keyboard is raw
	closed bool
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func openTerminal(streams [3]*os.File) (t *terminal, err error) {
	candidates := []*os.File{streams[1], streams[2], streams[0]}
	screen := slices.IndexFunc(candidates, isTerminal)
	if screen < 0 {
		return nil, nil
	}
	t = &terminal{screen: candidates[screen], outputs: screen == 0}
	if isTerminal(streams[0]) {
		t.keyboard = streams[0]
	}
	if t.ourSide, t.seatSide, err = pty.Open(); err != nil {
		return nil, err
	}
	if settings, err := unix.IoctlGetTermios(int(t.screen.Fd()), getTermios); err == nil && t.inForeground() {
		if t.keyboard == nil || !t.outputs {
			settings.Oflag &^= unix.OPOST // the owner's terminal goes on doing this
		}
		_ = unix.IoctlSetTermios(int(t.seatSide.Fd()), setTermios, settings) // else the defaults serve
	}
	t.resize()
	return t, nil
}

func (t *terminal) resize() {
	if t != nil {
		_ = pty.InheritSize(t.screen, t.ourSide) // a terminal may have no size
	}
}

func (t *terminal) inForeground() bool {
	group, err := unix.IoctlGetInt(int(t.screen.Fd()), unix.TIOCGPGRP)
	return err != nil || group == syscall.Getpgrp() // an error means no job control
}

func (t *terminal) relay() {
	if t == nil {
		return
	}
	// A supervisor that is stopped for touching the terminal would miss a revocation.
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
	t.attach()
	t.seatSide.Close()
	t.drained = make(chan struct{})
	go func() {
		defer close(t.drained)
		if _, err := io.Copy(t.screen, t.ourSide); err != nil {
			_, _ = io.Copy(io.Discard, t.ourSide) // a screen that is gone must not block the seat
		}
	}()
	if t.keyboard != nil {
		go t.relayKeys()
	}
}

func (t *terminal) relayKeys() {
	keys := make([]byte, 4096)
	for {
		t.mutex.Lock()
		attached, closed := t.cooked != nil, t.closed
		t.mutex.Unlock()
		switch {
		case closed:
			return
		case !attached || !t.inForeground():
			time.Sleep(50 * time.Millisecond)
		case keysWaiting(t.keyboard):
			n, _ := t.keyboard.Read(keys)
			if n == 0 {
				time.Sleep(50 * time.Millisecond)
			}
			_, _ = t.ourSide.Write(keys[:n]) // fails only when the seat has ended
		}
	}
}

// keysWaiting waits briefly for input, so that no read is left to take a key meant for the shell.
func keysWaiting(keyboard *os.File) bool {
	var set unix.FdSet
	fd := int(keyboard.Fd())
	set.Set(fd)
	n, _ := unix.Select(fd+1, &set, nil, nil, &unix.Timeval{Usec: 50_000})
	return n > 0
}

// attach makes the keyboard raw if this job is in the foreground, and reports whether it is.
func (t *terminal) attach() bool {
	if t == nil || !t.inForeground() {
		return false
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.keyboard == nil || t.cooked != nil {
		return true
	}
	fd := int(t.keyboard.Fd())
	cooked, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return true
	}
	t.cooked = cooked
	_, _ = term.MakeRaw(fd) // on failure, input comes a line at a time
	if raw, err := unix.IoctlGetTermios(fd, getTermios); err == nil && !t.outputs {
		raw.Oflag = cooked.Oflag
		_ = unix.IoctlSetTermios(fd, setTermios, raw)
	}
	t.resize()
	return true
}

// detach gives the keyboard back. It drops unread input, which could be the
// terminal's answer to something that the seat printed.
func (t *terminal) detach() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.cooked != nil {
		_ = unix.IoctlSetTermios(int(t.keyboard.Fd()), setTermiosAndDrop, t.cooked) // or the terminal is gone
		t.cooked = nil
	}
}

// suspend hands the terminal back to the owner's shell, as Ctrl-Z should. The supervisor
// stops only for as long as the shell needs to notice, then keeps watch in the background.
func (t *terminal) suspend() {
	if !t.inForeground() {
		return
	}
	alarm := exec.Command("/bin/sh", "-c", `sleep 0.3; while kill -CONT "$PPID"; do sleep 0.1; done`)
	alarm.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	alarm.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if alarm.Start() != nil {
		return
	}
	t.detach()
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	<-continued
	_ = alarm.Process.Kill()
	_ = alarm.Wait()
}

func (t *terminal) close(reset bool) {
	if t == nil {
		return
	}
	if t.drained != nil {
		select {
		case <-t.drained:
		case <-time.After(time.Second): // a process that escaped still holds the terminal
		}
	}
	if reset && t.inForeground() && os.Getenv("TERM") != "dumb" {
		_, _ = t.screen.WriteString(resetScreen)
	}
	t.detach()
	t.mutex.Lock()
	t.closed = true
	t.mutex.Unlock()
	closeAll(t.ourSide, t.seatSide)
}
