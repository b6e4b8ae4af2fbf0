package supervise

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seattest"
)

// The test binary is also the shim, and a bare supervisor: `supervise contained|open SCRIPT`.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 2 && os.Args[1] == ShimCommand:
		os.Exit(Shim())
	case len(os.Args) == 4 && os.Args[1] == "supervise":
		code, err := supervise(os.Args[2] == "contained", os.Args[3])
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(code)
	}
	os.Exit(m.Run())
}

func supervise(contained bool, script string) (int, error) {
	folder, _ := os.Getwd()
	spec := Spec{Command: []string{"sh", "-c", script}, Dir: folder, Env: os.Environ(), Streams: [3]*os.File{os.Stdin, os.Stdout, os.Stderr}}
	if contained {
		state := filepath.Join(os.Getenv("HOME"), "state")
		err := os.MkdirAll(state+"/run", 0o700)
		if err != nil {
			return 1, err
		}
		spec.Sandbox, err = contain.Prepare(context.Background(), contain.Spec{
			Folder: folder, Checkout: folder, Launch: spec.Command, Environ: os.Environ(), Protect: []string{folder + "/RULES.md"},
			StateFolder: state, SeatFolder: state + "/seat", RunFolder: state + "/run",
		})
		if err != nil {
			return 1, err
		}
		defer spec.Sandbox.Close()
		spec.Env = spec.Sandbox.Env
	}
	seat, err := Start(spec)
	if err != nil {
		return 1, err
	}
	return seat.Wait()
}

func newFolder(t *testing.T, how string) string {
	if how == "contained" {
		seattest.NeedSandbox(t)
	}
	folder := filepath.Join(seattest.Home(t), "shop")
	seattest.Write(t, folder, "RULES.md", "rules\n")
	return folder
}

func TestNothingStartsUnlessItIsReady(t *testing.T) {
	folder, refusal := t.TempDir(), errors.New("not ready")
	_, err := Start(Spec{
		Command: []string{"/bin/sh", "-c", ": >ran"}, Dir: folder, Streams: [3]*os.File{os.Stdin, os.Stdout, os.Stderr},
		Ready: func() error { return refusal },
	})
	if !errors.Is(err, refusal) || seattest.Exists(folder, "ran") {
		t.Errorf("it was started: %v", err)
	}
}

func bothWays(t *testing.T, test func(t *testing.T, how, folder string)) {
	if seattest.RanAsUser(t) {
		return
	}
	for _, how := range []string{"contained", "open"} {
		t.Run(how, func(t *testing.T) { test(t, how, newFolder(t, how)) })
	}
}

func supervisor(t *testing.T, how, folder, script string) *exec.Cmd {
	self, err := os.Executable()
	seattest.Must(t, err)
	cmd := exec.CommandContext(t.Context(), self, "supervise", how, script)
	cmd.Dir = folder
	return cmd
}

func TestStreamsSignalsAndExitCodes(t *testing.T) {
	bothWays(t, func(t *testing.T, how, folder string) {
		for script, want := range map[string]string{
			"cat; echo err >&2; exit 7": "in\nerr\n7",
			"kill -KILL $$":             "137",
			"sleep 1000 & echo left":    "left\n0",
			"! { true >&9; } 2>&-":      "0",
		} {
			cmd := supervisor(t, how, folder, script)
			cmd.Stdin, cmd.ExtraFiles = strings.NewReader("in\n"), []*os.File{6: os.Stderr}
			out, _ := cmd.CombinedOutput()
			if got := fmt.Sprint(string(out), cmd.ProcessState.ExitCode()); got != want {
				t.Errorf("%s: got %q, want %q", script, got, want)
			}
		}
		cmd := supervisor(t, how, folder, "trap 'exit 9' TERM; touch ready; sleep 1000 & wait")
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `trap '' HUP; exec "$@"`, "nohup"}, cmd.Args...)
		seattest.Must(t, cmd.Start())
		seattest.Eventually(t, "the seat", func() bool { return seattest.Exists(folder, "ready") })
		seattest.Must(t, cmd.Process.Signal(syscall.SIGHUP))
		seattest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 9 {
			t.Errorf("after SIGTERM: %v", err)
		}
	})
}

func TestSeatEndsWithItsSupervisor(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("daemons outlive a seat here")
	}
	bothWays(t, func(t *testing.T, how, folder string) {
		cmd := supervisor(t, how, folder, `trap '' TERM HUP; (setsid sh -c 'touch ready; exec sleep 1000' &); sleep 1000`)
		out, err := cmd.StdoutPipe()
		seattest.Must(t, err)
		seattest.Must(t, cmd.Start())
		seattest.Eventually(t, "the daemon", func() bool { return seattest.Exists(folder, "ready") })
		seattest.Must(t, cmd.Process.Kill())
		_, err = io.ReadAll(out) // ends when no process holds the pipe
		seattest.Must(t, err)
		_ = cmd.Wait()
	})
}

func TestTerminalWorksAsUsual(t *testing.T) {
	bothWays(t, func(t *testing.T, how, folder string) {
		seattest.Write(t, folder, "seat.sh", `trap 'echo "inter""rupted"' INT; trap 'stty size' WINCH; stty size
			while :; do read -r line || continue; [ "$line" = bye ] && exit 5; echo "got $line"; done`)
		shell := exec.Command("bash", "--norc", "-i")
		shell.Dir, shell.Env = folder, append(os.Environ(), "PS1=owner> ", "TERM=dumb")
		window := seattest.OpenTerminal(t, shell)
		window.Type(supervisor(t, how, folder, "").Path + " supervise " + how + " 'exec sh seat.sh'\n")
		window.Expect("24 80")
		window.Type("one\r")
		window.Expect("got one")
		seattest.Must(t, pty.Setsize(window.File, &pty.Winsize{Rows: 30, Cols: 100}))
		window.Expect("30 100")
		window.Type("\x03")
		window.Expect("interrupted")
		window.Type("\x1a")
		window.Expect("Stopped")
		window.Type("until jobs | grep -q Running; do sleep 0.1; done; echo still' 'watching\n")
		window.Expect("still watching")
		window.Type("fg\n")
		window.Expect("seat.sh'")
		window.Type("two\n")
		window.Expect("got two")
		window.Type("bye\r")
		window.Expect("owner> ")
		window.Type("echo code=$? $(stty -a | grep -o -e '-*isig')\n")
		window.Expect("code=5 isig")
	})
}

func TestReplacedFileIsProtectedAgain(t *testing.T) {
	if seattest.RanAsUser(t) {
		return
	}
	folder := newFolder(t, "contained")
	seattest.Write(t, folder, ".mcp.json", "{}")
	cmd := supervisor(t, "contained", folder, `touch ready
		until grep -q edited RULES.md && ! test -w RULES.md && test -d .claude && ! test -w .claude; do sleep 0.02; done 2>&-
		touch protected; sleep 60`)
	var out strings.Builder
	cmd.Stderr = &out
	seattest.Must(t, cmd.Start())
	seattest.Eventually(t, "the seat", func() bool { return seattest.Exists(folder, "ready") })
	seattest.Shell(t, folder, "rmdir .claude; echo edited >new; mv new RULES.md")
	seattest.Eventually(t, "the new file to be read-only", func() bool { return seattest.Exists(folder, "protected") })
	seattest.Shell(t, folder, "rm .mcp.json") // a signed file may be missing, as on another branch
	if err := cmd.Wait(); err == nil || !strings.Contains(out.String(), ".mcp.json was removed") {
		t.Errorf("%v: %s", err, &out)
	}
}
