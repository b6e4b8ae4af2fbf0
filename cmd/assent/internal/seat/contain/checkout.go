package contain

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// GitCommand is the argument on which Assent must call [RunGit].
const GitCommand = "seat-git"

const (
	// turnFile lists the yielding files, and is the lock by which git asks for them.
	turnFile = insideFolder + "/yielding"
	// checkingOut are git's commands that bring files from a commit to the work folder.
	checkingOut = "checkout|switch|restore|reset|merge|pull|rebase|cherry-pick|revert|stash|bisect"
)

// addCheckouts lets git replace the signed files, which a mount would not. The next run
// still starts only from what was signed. Settings that run programs never yield.
func (s *survey) addCheckouts(context.Context) error {
	git, err := exec.LookPath("git")
	if s.box.Repository == nil || s.ReadOnly || s.Unguarded || err != nil {
		return nil //nolint:nilerr // without git nothing is checked out
	}
	protected := pathrules.Resolve(s.needs).Protected
	for _, path := range s.Protect {
		if info, err := os.Lstat(path); err == nil && slices.Contains(protected, resolve(path)) && s.onlySigned(resolve(path)) {
			s.yielding = append(s.yielding, resolve(path))
			if info.Mode()&fs.ModeSymlink != 0 && s.seatWrites(path) {
				s.yielding = append(s.yielding, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)))
			}
		}
	}
	script := "for word; do case $word in " + checkingOut + ") exec " + Executable + " " + GitCommand + " " + shellQuoted(git) + ` "$@";; esac; done` +
		"\nexec " + shellQuoted(git) + ` "$@"`
	return errors.Join(s.addFile(turnFile, strings.Join(s.yielding, "\x00")), s.addScript("git", script))
}

// onlySigned reports whether a file is protected for no other reason than that it is signed.
func (s *survey) onlySigned(path string) bool {
	reasons := 0
	for _, need := range s.needs {
		if need.Purpose == pathrules.Protect && pathrules.Within(need.Path, path) {
			reasons++
		}
	}
	for _, signed := range s.Protect {
		if resolve(signed) == path {
			reasons--
		}
	}
	return reasons == 0
}

// RunGit runs a git command in the sandbox while the signed files yield, and returns its exit code.
func RunGit(command []string) (int, error) {
	list, err := os.ReadFile(turnFile)
	if err != nil {
		return 0, err
	}
	git := exec.Command(command[0], command[1:]...)
	git.Stdin, git.Stdout, git.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	err = bubblewrap.TakeTurn(turnFile, strings.Split(string(list), "\x00"), func() error {
		if err := git.Start(); err != nil {
			return err
		}
		go func() {
			for next := range signals {
				_ = git.Process.Signal(next) // or it has just ended
			}
		}()
		return git.Wait()
	})
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := failed.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal()), nil
		}
		return failed.ExitCode(), nil
	}
	return 0, err
}

// removeWorktreeLinks takes links from among git's records of worktrees. To prune one, git would empty the folder that it leads to.
func (b *Sandbox) removeWorktreeLinks() {
	entries, _ := os.ReadDir(b.Guard.Worktrees) // none if the seat could not write there
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			_ = os.Remove(filepath.Join(b.Guard.Worktrees, entry.Name()))
		}
	}
}
