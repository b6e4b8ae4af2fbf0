// Package bubblewrap is the Linux back end of containment. It turns a plan of
// path rules into mounts, and its [Guard] keeps them in place from inside.
package bubblewrap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// A Program is the path of bwrap.
type Program string

// Find looks for bwrap on the PATH.
func Find() (Program, error) {
	path, err := exec.LookPath("bwrap")
	if err != nil || runtime.GOOS != "linux" {
		return "", errors.New("bubblewrap (bwrap) is not installed")
	}
	return Program(path), nil
}

// Try starts an empty sandbox, to see whether that works.
func (p Program) Try(ctx context.Context) error {
	args := slices.Concat(namespaces(), []string{"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", string(p), "--version"})
	if out, err := exec.CommandContext(ctx, string(p), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("bubblewrap cannot start a sandbox (%w): %s", err, strings.Join(strings.Fields(string(out)), " "))
	}
	return nil
}

// CanCopyOnWrite reports whether a folder can have that access. It takes
// bubblewrap 0.11 and a file system that allows overlays.
func (p Program) CanCopyOnWrite(ctx context.Context, folder string) bool {
	overlay := mount(pathrules.Rule{Access: pathrules.CopyOnWrite, Path: folder, Source: folder})
	args := slices.Concat([]string{"--unshare-user", "--ro-bind", "/", "/"}, overlay, []string{string(p), "--version"})
	return exec.CommandContext(ctx, string(p), args...).Run() == nil
}

// Command runs a command in the planned sandbox, in the folder dir. A closed one has
// no network but its own loopback. Bubblewrap writes to the descriptor infoFD what [FirstProcess] reads.
func (p Program) Command(plan pathrules.Plan, closed bool, dir string, infoFD int, command ...string) *exec.Cmd {
	args := namespaces()
	if closed {
		args = append(args, "--unshare-net")
	}
	return exec.Command(string(p), slices.Concat(args, mounts(plan), []string{"--chdir", dir, "--info-fd", strconv.Itoa(infoFD), "--"}, command)...)
}

// FirstProcess returns the first process of a started sandbox, or nil if there is none.
func FirstProcess(info io.Reader) *os.Process {
	var sandbox struct {
		PID int `json:"child-pid"`
	}
	if json.NewDecoder(info).Decode(&sandbox) != nil || sandbox.PID <= 1 {
		return nil
	}
	process, _ := os.FindProcess(sandbox.PID)
	return process
}

// namespaces leaves the first process two capabilities, inside the sandbox's
// own user namespace, for the Guard. Enter keeps them from the seat.
func namespaces() []string {
	return []string{
		"--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
		"--as-pid-1", "--die-with-parent",
		"--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_SETPCAP",
	}
}
