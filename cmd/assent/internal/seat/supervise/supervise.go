// Package supervise starts a seat and can end every process that it has made.
//
// Between the supervisor and the seat's program stands a shim, which is Assent
// itself. In a sandbox the shim is the first process of a PID namespace, and the
// kernel ends all others with it. Without one it adopts the seat's orphans and
// kills them one by one. Either way it ends the seat when the supervisor is gone.
package supervise

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/seat/bridge"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
)

// ShimCommand is the argument on which Assent must call Shim.
const ShimCommand = "seat-shim"

// grace is the time between SIGTERM and SIGKILL: enough to drop a lock file.
const grace = 200 * time.Millisecond

// The descriptors that the shim, and bubblewrap before it, inherit.
const (
	ordersFD = 3 + iota
	reportsFD
	sandboxInfoFD
	bridgeFD
)

// Spec says what to start.
type Spec struct {
	Command []string
	Dir     string
	Env     []string
	Sandbox *contain.Sandbox // nil for a seat that is not contained
	Bridge  *bridge.Bridge   // nil unless the sandbox's network is closed
	Streams [3]*os.File      // input, output, errors
	// Ready, if set, is called while the sandbox is being built. The program starts only if it returns nil.
	Ready func() error
}

// begin is the order to start the program.
const begin syscall.Signal = 0

// launch is the shim's first order. After [begin], each is the number of a signal to pass on.
type launch struct {
	Command  []string
	Terminal int // the stream that is the seat's terminal, or -1
	Guard    *bubblewrap.Guard
	Mounts   bool     // the Guard must be able to add mounts
	Ports    []uint16 // to hand out over the bridge
}

// A report is a line from the shim.
type report struct {
	Started   bool   `json:",omitempty"`
	Suspended bool   `json:",omitempty"`
	Fault     string `json:",omitempty"`
}

// Seat is a started seat.
type Seat struct {
	cmd      *exec.Cmd
	terminal *terminal // nil if no stream is one
	orders   *os.File
	reports  *os.File
	first    func() *os.Process // of the sandbox
	exited   chan struct{}
	ending   chan struct{}
	end      sync.Once
	signals  chan os.Signal
}

// Start starts the seat. The caller must call Wait.
func Start(spec Spec) (*Seat, error) {
	s := &Seat{exited: make(chan struct{}), ending: make(chan struct{}), signals: make(chan os.Signal, 8)}
	var err error
	if s.cmd, err = shimCommand(spec); err != nil {
		return nil, err
	}
	ordersIn, orders, err1 := os.Pipe()
	reports, reportsOut, err2 := os.Pipe()
	info, infoOut, err3 := os.Pipe()
	defer closeAll(ordersIn, reportsOut, infoOut)
	s.orders, s.reports, s.cmd.ExtraFiles = orders, reports, []*os.File{ordersIn, reportsOut}
	first := launch{Command: spec.Command}
	if spec.Sandbox != nil {
		first.Guard, s.cmd.ExtraFiles = &spec.Sandbox.Guard, append(s.cmd.ExtraFiles, infoOut)
		first.Mounts = !spec.Sandbox.Unguarded
	}
	if spec.Bridge != nil {
		defer spec.Bridge.Inner.Close()
		first.Ports, s.cmd.ExtraFiles = spec.Bridge.Ports, append(s.cmd.ExtraFiles, spec.Bridge.Inner)
	}
	if err = errors.Join(err1, err2, err3); err == nil {
		first.Terminal, err = s.connect(spec)
	}
	if err == nil {
		err = s.start()
	}
	if err != nil {
		closeAll(orders, reports, info)
		s.terminal.close(false)
		return nil, fmt.Errorf("cannot start the seat: %w", err)
	}
	s.first = sync.OnceValue(func() *os.Process {
		defer info.Close()
		return bubblewrap.FirstProcess(info)
	})
	go s.first()
	s.order(first)
	if err := s.await(spec.Ready); err != nil {
		return nil, err
	}
	// Before the program starts, or a signal meant for it could end the supervisor instead.
	signal.Notify(s.signals, Heeded(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT,
		syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGTSTP, syscall.SIGCONT, syscall.SIGWINCH)...)
	s.order(begin)
	return s, nil
}

// await takes the sandbox down again if ready fails.
func (s *Seat) await(ready func() error) error {
	if ready == nil {
		return nil
	}
	err := ready()
	if err != nil {
		s.End()
		closeAll(s.orders, s.reports)
		s.terminal.close(false)
	}
	return err
}

func shimCommand(spec Spec) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, ShimCommand)
	if box := spec.Sandbox; box != nil {
		cmd = box.Command(sandboxInfoFD, ShimCommand)
	}
	// The final environment from the start: bubblewrap's own options would show values in its command line.
	cmd.Dir, cmd.Env = spec.Dir, append([]string{}, spec.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the owner's terminal
	cmd.WaitDelay = grace
	return cmd, nil
}

// connect hands the seat its streams, with a terminal of its own in place of the owner's.
func (s *Seat) connect(spec Spec) (terminalStream int, err error) {
	streams := spec.Streams
	if s.terminal, err = openTerminal(streams); err != nil {
		return 0, err
	}
	terminalStream = -1
	for i, stream := range slices.Backward(streams[:]) {
		if isTerminal(stream) {
			streams[i], terminalStream = s.terminal.seatSide, i
		}
	}
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = streams[0], streams[1], streams[2]
	if info, err := streams[0].Stat(); err == nil && info.Mode().IsRegular() && spec.Sandbox != nil {
		// Through a pipe, or the seat could open the file again for writing.
		s.cmd.Stdin = struct{ io.Reader }{streams[0]}
	}
	return terminalStream, nil
}

func (s *Seat) start() error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // bubblewrap dies with the thread that started it
		defer runtime.UnlockOSThread()
		err := s.cmd.Start()
		started <- err
		if err == nil {
			_ = s.cmd.Wait() // Wait reads the outcome from ProcessState
			close(s.exited)
		}
	}()
	return <-started
}

func (s *Seat) order(order any) {
	_ = json.NewEncoder(s.orders).Encode(order) // a shim that is gone shows in Wait
}

// End ends the seat's whole process tree, and returns when that is done.
func (s *Seat) End() {
	s.end.Do(func() {
		close(s.ending)
		go s.order(syscall.SIGTERM)
		select {
		case <-s.exited:
			return
		case <-time.After(grace):
		}
		s.orders.Close()
		if first := s.first(); first != nil {
			_ = first.Kill() // or it has ended already
		} else {
			_ = s.cmd.Process.Signal(syscall.SIGCONT) // in case the seat has stopped its shim
		}
	})
	<-s.exited
}

// Wait relays the terminal and signals until the seat has ended. It returns the
// program's exit code, or 128 plus the signal that killed it, as a shell does.
func (s *Seat) Wait() (int, error) {
	defer signal.Stop(s.signals)
	s.terminal.relay()
	last := s.follow(s.signals)
	<-s.exited
	closeAll(s.orders, s.reports)
	forced := s.wasEnded()
	s.terminal.close(forced || last.Fault != "")
	code := exitCode(s.cmd.ProcessState.Sys().(syscall.WaitStatus))
	switch {
	case last.Fault != "":
		return code, errors.New(last.Fault)
	case !last.Started && !forced:
		return code, errors.New("the seat's sandbox did not start")
	}
	return code, nil
}

// Heeded leaves out the signals that this process was started to ignore, as by nohup.
func Heeded(signals ...os.Signal) []os.Signal { return slices.DeleteFunc(signals, signal.Ignored) }

// follow passes signals on until the shim is gone, and returns the sum of its reports.
func (s *Seat) follow(signals <-chan os.Signal) (sum report) {
	reports := make(chan report)
	go func() {
		defer close(reports)
		for lines := json.NewDecoder(s.reports); ; {
			var r report
			if lines.Decode(&r) != nil {
				return
			}
			reports <- r
		}
	}()
	var suspended bool
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case r, open := <-reports:
			if !open {
				return sum
			}
			sum.Started, sum.Fault = sum.Started || r.Started, r.Fault
			if r.Suspended && s.terminal != nil && !s.wasEnded() {
				suspended = true
				s.terminal.suspend()
			}
		case received := <-signals:
			if received == syscall.SIGWINCH {
				s.terminal.resize()
			} else if received != syscall.SIGCONT || s.terminal == nil {
				s.order(received)
			}
		case <-tick.C:
			if s.terminal.attach() && suspended {
				suspended = false
				s.order(syscall.SIGCONT)
			}
		}
	}
}

func (s *Seat) wasEnded() bool {
	select {
	case <-s.ending:
		return true
	default:
		return false
	}
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}
