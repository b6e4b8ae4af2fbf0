package supervise

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/seat/bridge"
	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
)

const guardInterval = 50 * time.Millisecond

type shim struct {
	orders  *json.Decoder
	reports *json.Encoder
	program int // its process, and its process group
	check   func() error
}

// Shim runs between Start and the seat's program, and returns that program's exit code.
func Shim() int {
	s := shim{
		orders:  json.NewDecoder(os.NewFile(ordersFD, "orders")),
		reports: json.NewEncoder(os.NewFile(reportsFD, "reports")),
		check:   func() error { return nil },
	}
	var first launch
	if err := s.orders.Decode(&first); err != nil || len(first.Command) == 0 {
		fmt.Fprintln(os.Stderr, "assent: this command is started by `assent run`")
		return 2
	}
	children := make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	// Caught and dropped, not ignored, which the program would inherit.
	signal.Notify(make(chan os.Signal, 1), Heeded(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)...)
	code, err := 1, s.prepare(first)
	if err == nil {
		code, err = s.serve(first, children)
	}
	if first.Guard == nil && s.program != 0 {
		killDescendants(s.program)
	}
	if err != nil {
		s.report(report{Fault: err.Error()})
	}
	return code
}

func (s *shim) report(r report) {
	_ = s.reports.Encode(r) // a supervisor that is gone shows in the orders
}

func (s *shim) prepare(first launch) (err error) {
	if first.Guard != nil {
		s.check, err = first.Guard.Enter()
	} else {
		err = adoptOrphans()
	}
	if first.Mounts && !bubblewrap.CanMount() {
		err = errors.New("the system no longer lets a sandbox add mounts, so the seat was not started; run it again")
	}
	if err == nil && len(first.Ports) > 0 {
		err = bridge.Open(os.NewFile(bridgeFD, "bridge"), first.Ports)
	}
	return errors.Join(err, withholdDescriptors())
}

func (s *shim) start(first launch) (code int, err error) {
	if err := s.check(); err != nil { // the wait may have been long
		return 1, err
	}
	_, _ = unix.Setsid() // outside a sandbox the shim leads a session already
	// A group of its own, or Ctrl-Z could not stop it.
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if first.Terminal >= 0 {
		if err := unix.IoctlSetInt(first.Terminal, unix.TIOCSCTTY, 0); err != nil {
			return 1, fmt.Errorf("cannot give the seat its terminal: %w", err)
		}
		attributes.Foreground, attributes.Ctty = true, first.Terminal
	}
	path, err := exec.LookPath(first.Command[0])
	if err == nil {
		s.program, err = syscall.ForkExec(path, first.Command, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: attributes})
	}
	if err != nil {
		return launchFailure(first, err)
	}
	s.report(report{Started: true})
	return 0, nil
}

func launchFailure(first launch, err error) (int, error) {
	switch {
	case !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist):
		return 126, fmt.Errorf("cannot start %q: %w", first.Command[0], err)
	case first.Guard != nil:
		return 127, fmt.Errorf("%q was not found in the sandbox; if it is installed, add its folder to the seat's `paths: {read: [...]}`", first.Command[0])
	}
	return 127, fmt.Errorf("%q was not found", first.Command[0])
}

// withholdDescriptors keeps from the seat whatever the owner's shell left open.
func withholdDescriptors() error {
	open, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer open.Close()
	names, err := open.Readdirnames(0)
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

func (s *shim) serve(first launch, children <-chan os.Signal) (int, error) {
	signals := make(chan syscall.Signal)
	go func() {
		defer close(signals)
		for next := syscall.Signal(0); s.orders.Decode(&next) == nil; {
			signals <- next
		}
	}()
	tick := time.NewTicker(guardInterval)
	defer tick.Stop()
	for {
		select {
		case next, open := <-signals:
			switch {
			case !open || s.program == 0 && next != begin:
				return 128 + int(syscall.SIGKILL), nil
			case s.program != 0:
				_ = syscall.Kill(-s.program, next) // or it has just ended
			default:
				if code, err := s.start(first); err != nil {
					return code, err
				}
			}
		case <-children:
			if code, ended := s.reap(); ended {
				return code, nil
			}
		case <-tick.C:
			if err := s.check(); err != nil {
				return 1, fmt.Errorf("the seat was ended: %w", err)
			}
		}
	}
}

// reap collects every child that has ended, orphans included, and reports whether the program has.
func (s *shim) reap() (code int, ended bool) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG|syscall.WUNTRACED, nil)
		switch {
		case err != nil || pid <= 0:
			return 0, false
		case pid != s.program:
		case status.Stopped():
			s.report(report{Suspended: true})
		default:
			return exitCode(status), true
		}
	}
}
