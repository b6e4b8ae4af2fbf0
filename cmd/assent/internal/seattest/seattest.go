// Package seattest helps tests of seats: an unprivileged user, a home with decoys, a terminal.
package seattest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const (
	nobody   = 65534
	patience = time.Minute
)

// NeedSandbox skips the test where no sandbox can start, except in CI.
func NeedSandbox(t *testing.T) {
	t.Helper()
	if problem := contain.Probe(t.Context()).Problem; problem != "" {
		if os.Getenv("CI") == "true" {
			t.Fatal(problem)
		}
		t.Skip(problem)
	}
}

// RanAsUser does nothing for an ordinary user. For root it runs this top-level test
// again as nobody, with env added, and returns true: the caller should then return.
func RanAsUser(t *testing.T, env ...string) bool {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that start seats")
	}
	if os.Getuid() != 0 {
		return false
	}
	dir := ShortDir(t)
	self, err := os.Executable()
	Must(t, err)
	program := filepath.Join(dir, filepath.Base(self))
	Run(t, dir, "cp", self, program)
	Must(t, os.Chown(dir, nobody, nobody))
	cmd := exec.CommandContext(t.Context(), program, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Dir = dir
	cmd.Env = append([]string{"PATH=" + publicPath(), "HOME=" + dir, "TMPDIR=" + dir, "CI=" + os.Getenv("CI")}, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil && bytes.Contains(out, []byte("--- SKIP: "+t.Name()+" ")):
		t.Skipf("as nobody:\n%s", out)
	case err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")):
		t.Fatalf("as nobody: %v\n%s", err, out)
	}
	t.Logf("as nobody:\n%s", out)
	return true
}

func publicPath() string {
	var public []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !pathrules.Within(os.Getenv("HOME"), dir) && !pathrules.Within(os.TempDir(), dir) {
			public = append(public, dir)
		}
	}
	return strings.Join(public, ":")
}

// ShortDir is a temporary folder whose path, with links resolved, is short enough for sockets.
func ShortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "s")
	Must(t, err)
	t.Cleanup(func() {
		_ = exec.Command("chmod", "-R", "u+w", dir).Run() // Go's module cache is read-only
		os.RemoveAll(dir)
	})
	dir, err = filepath.EvalSymlinks(dir)
	Must(t, err)
	return dir
}

// Home makes a fresh home with a git identity, and makes it this test's.
func Home(t *testing.T) string {
	t.Helper()
	home := filepath.Join(ShortDir(t), "home")
	Write(t, home, ".gitconfig", "[user]\nname = Owner\nemail = owner@example.com\n[init]\ndefaultBranch = main\n")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

// Must stops the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write writes files below dir, given as name, content, name, content.
func Write(t *testing.T, dir string, files ...string) {
	t.Helper()
	for ; len(files) > 0; files = files[2:] {
		path := filepath.Join(dir, files[0])
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(files[1]), 0o644))
	}
}

// Run runs a command that must succeed, and returns its trimmed output.
func Run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Shell is Run for a script, which stops at its first failure.
func Shell(t *testing.T, dir, script string) string {
	t.Helper()
	return Run(t, dir, "sh", "-ec", script)
}

// Eventually waits until done reports true.
func Eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// Exists reports whether there is anything at the path.
func Exists(elements ...string) bool {
	_, err := os.Lstat(filepath.Join(elements...))
	return err == nil
}

// Terminal is a terminal window with a program in it.
type Terminal struct {
	*os.File
	t      *testing.T
	mutex  sync.Mutex
	unread string
}

// OpenTerminal starts cmd in a new terminal of 24 by 80.
func OpenTerminal(t *testing.T, cmd *exec.Cmd) *Terminal {
	t.Helper()
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	Must(t, err)
	window := &Terminal{File: file, t: t}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		file.Close()
		if t.Failed() {
			t.Logf("left on the terminal:\n%s", window.take(""))
		}
	})
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := file.Read(buffer)
			window.mutex.Lock()
			window.unread += string(buffer[:n])
			window.mutex.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return window
}

// Type types keys.
func (w *Terminal) Type(keys string) {
	w.t.Helper()
	_, err := w.WriteString(keys)
	Must(w.t, err)
}

// Expect waits for text to appear, and returns all that appeared up to its end.
func (w *Terminal) Expect(text string) (shown string) {
	w.t.Helper()
	Eventually(w.t, "the terminal to show "+text, func() bool {
		shown = w.take(text)
		return shown != ""
	})
	return shown
}

func (w *Terminal) take(through string) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	before, after, found := strings.Cut(w.unread, through)
	switch {
	case through == "":
		return w.unread
	case !found:
		return ""
	}
	w.unread = after
	return before + through
}
