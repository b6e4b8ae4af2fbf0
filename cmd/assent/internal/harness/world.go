package harness

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"example.com/assent/approve/client"
)

// Patience is how long a test waits for anything before it gives up.
const Patience = 90 * time.Second

// T is the part of testing.TB that the harness needs, which a script has too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// A World is one machine: an empty home, a state folder and a project folder.
type World struct {
	t T
	// Root holds the other folders.
	Root string
	// Home is $ASSENT_HOME, and Dir is where commands run.
	Home, Dir string
	// Env is the whole environment of every command. Later entries win.
	Env []string
	// Port and Origin are where the verifier listens by default.
	Port   int
	Origin string
	// Owner is set by Pair.
	Owner *Phone
	// Verifier is set by Serve.
	Verifier *Process
	// Program is the assent that commands run.
	Program string
}

// New returns a world in which nothing has happened yet.
func New(t T) *World {
	t.Helper()
	skipIfShort(t)
	root, err := os.MkdirTemp("", "assent-")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	w := &World{t: t, Root: root, Home: filepath.Join(root, "state"), Dir: filepath.Join(root, "shop"), Port: FreePort(t), Program: binary}
	w.Origin = fmt.Sprintf("http://localhost:%d", w.Port)
	for _, dir := range []string{"shop", "home", "tmp"} {
		must(t, os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	w.Env = []string{
		"PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + filepath.Join(root, "home"), "TMPDIR=" + filepath.Join(root, "tmp"), "ASSENT_HOME=" + w.Home,
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
	return w
}

// Paired returns a world with a running verifier and an owner called Ada.
func Paired(t T) *World {
	t.Helper()
	w := New(t)
	w.Serve()
	w.Pair()
	return w
}

var portsGiven sync.Map

// FreePort returns a loopback port below those that the system hands out itself,
// so that it is still free after a restart.
func FreePort(t T) int {
	t.Helper()
	for range 1000 {
		port := 12000 + rand.IntN(20000)
		if _, given := portsGiven.LoadOrStore(port, true); given {
			continue
		}
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			must(t, listener.Close())
			return port
		}
	}
	t.Fatalf("no free port")
	return 0
}

// Serve starts the verifier on the world's port, and waits until it answers.
func (w *World) Serve(flags ...string) {
	w.t.Helper()
	w.Verifier = w.Start(append([]string{"serve", "--listen", fmt.Sprintf("127.0.0.1:%d", w.Port)}, flags...)...)
	c, err := client.New(client.Config{Verifier: "unix:" + client.SocketPath(w.Home)})
	must(w.t, err)
	Eventually(w.t, "the verifier answers", func() bool {
		if w.Verifier.Ended() {
			w.t.Fatalf("the verifier ended: %s", w.Verifier.Wait())
		}
		_, err := c.Health(context.Background())
		return err == nil
	})
}

// Stop ends the verifier as a service manager would.
func (w *World) Stop() { w.end(syscall.SIGTERM) }

// Kill ends the verifier with no warning.
func (w *World) Kill() { w.end(syscall.SIGKILL) }

func (w *World) end(signal syscall.Signal) {
	w.t.Helper()
	w.Verifier.Signal(signal)
	if result := w.Verifier.Wait(); strings.Contains(result.Stderr, "DATA RACE") {
		w.t.Fatalf("%s", result)
	}
}

// Pair makes the first owner.
func (w *World) Pair() {
	w.t.Helper()
	pair := w.Start("pair", "--json")
	w.Owner = Enrol(w.t, pair.Link(), "Ada")
	pair.Wait().Yes()
}

// Write writes a file under Dir, and returns its path.
func (w *World) Write(name, text string) string {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A parallel test's fork would inherit the open file, and running it then fails with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(w.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// With returns the same world with more variables, such as a seat's token.
func (w *World) With(variables ...string) *World {
	other := *w
	other.Env = append(append([]string{}, w.Env...), variables...)
	return &other
}

// In returns the same world with commands running in another folder.
func (w *World) In(dir string) *World {
	other := *w
	other.Dir = dir
	return &other
}

// Run runs assent to its end.
func (w *World) Run(args ...string) Result {
	w.t.Helper()
	return w.Start(args...).Wait()
}

// Signed runs assent, has the owner approve the request that it opens, and
// expects a yes.
func (w *World) Signed(args ...string) Result {
	w.t.Helper()
	p := w.Start(args...)
	must(w.t, w.Owner.Approve(p.Link()))
	return p.Wait().Yes()
}

// Eventually waits until a condition holds.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
