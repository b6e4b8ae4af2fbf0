// Package service runs the verifier in the background: as a detached process,
// or under systemd or launchd.
package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"example.com/assent/grants"
)

const (
	pollInterval = 20 * time.Millisecond
	// patience is how long a start or a stop may take.
	patience = time.Minute
	// grace is how long a verifier has to end by itself. All that it acknowledged is on disk, so it can be killed.
	grace = 5 * time.Second
	// A log larger than maxLogBytes is set aside at the next start.
	maxLogBytes   = 8 << 20
	maxQuoteBytes = 4 << 10
)

// LogPath is where a verifier in the background writes, unless systemd runs it.
func LogPath(home string) string { return filepath.Join(home, "verifier.log") }

func lockPath(home string) string { return filepath.Join(home, "verifier.lock") }

// Claim makes this process the one verifier of home, until it closes the result
// or ends. The kernel keeps the lock and names its holder, so unlike a pid file
// it cannot outlive a crash and point at some other process.
func Claim(home string) (*os.File, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(lockPath(home), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
	if err == nil {
		return file, nil
	}
	file.Close()
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		return nil, fmt.Errorf("a verifier is already running for %s; end it with `assent service stop`", home)
	}
	return nil, fmt.Errorf("cannot lock %s: %w", file.Name(), err)
}

// AwaitRemoval returns true once the claimed file is no longer where Claim found it,
// and false if ctx ends first. Nothing could then find this process to stop it.
func AwaitRemoval(ctx context.Context, claim *os.File) bool {
	held, err := claim.Stat()
	for err == nil {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(time.Second):
		}
		if now, err := os.Stat(claim.Name()); errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, now) {
			return true
		}
	}
	return false
}

// Running reports whether another process has claimed home, and which. The
// holder itself must not call it: closing the file would drop its lock.
func Running(home string) (pid int, running bool, err error) {
	file, err := os.Open(lockPath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	}
	if err != nil {
		return 0, false, err
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock); err != nil {
		return 0, false, err
	}
	return int(lock.Pid), lock.Type != syscall.F_UNLCK, nil
}

// detach starts `program serve` apart from this terminal, and waits until ready
// says that it answers. If it ends first, the error quotes its log.
func detach(ctx context.Context, home, program string, ready func() bool) error {
	logFile, logStart, err := openLog(home)
	if err != nil {
		return err
	}
	defer logFile.Close()
	cmd := exec.Command(program, "serve")
	cmd.Dir, cmd.Env = "/", detachedEnvironment(home)
	cmd.Stdout, cmd.Stderr = logFile, logFile
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		exit := cmd.Wait()
		// If it lost to one started by other means, the caller still gets a verifier.
		if _, another, _ := Running(home); !another {
			cancel(fmt.Errorf("it ended (%w): %s", exit, quoteLog(home, logStart)))
		}
	}()
	if err := waitUntil(ctx, ready); errors.Is(err, errGaveUp) {
		// Killing it would leave a long record that can never be started.
		return fmt.Errorf("the verifier is still starting, as it may with a very long record; `assent service status` says when it answers, and its log is %s", LogPath(home))
	} else if err != nil {
		_ = cmd.Process.Signal(syscall.SIGTERM) // It has usually ended already.
		return fmt.Errorf("the verifier did not start: %w", err)
	}
	return nil
}

// Stop ends the verifier of home and waits for it. It reports whether one was running.
func Stop(ctx context.Context, home string) (bool, error) {
	pid, running, err := Running(home)
	if err != nil || !running {
		return false, err
	}
	if pid <= 0 {
		return true, errors.New("the verifier runs in another container or on another machine; stop it there")
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil && !errors.Is(err, syscall.ESRCH) {
		return true, fmt.Errorf("cannot stop the verifier (process %d): %w", pid, err)
	}
	_ = syscall.Kill(pid, syscall.SIGCONT) // a suspended process would not see the other
	deadline := time.Now().Add(grace)
	err = waitUntil(ctx, func() bool {
		holder, running, err := Running(home)
		if running && holder == pid && time.Now().After(deadline) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // the wait tells whether it worked
		}
		return err == nil && (!running || holder != pid)
	})
	if err != nil {
		return true, fmt.Errorf("the verifier (process %d) did not stop: %w", pid, err)
	}
	return true, nil
}

var errGaveUp = errors.New("gave up after " + grants.DurationInWords(patience))

func waitUntil(ctx context.Context, done func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errGaveUp)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func openLog(home string) (file *os.File, size int64, err error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, 0, err
	}
	path := LogPath(home)
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	if size > maxLogBytes && os.Rename(path, path+".old") == nil {
		size = 0
	}
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return file, size, err
}

func quoteLog(home string, from int64) string {
	file, err := os.Open(LogPath(home))
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, from, maxQuoteBytes))
	return strings.TrimPrefix(strings.TrimSpace(string(text)), "Error: ")
}
