package harness

import (
	"bytes"
	"encoding/json"
	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/words"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"
)

// A Process is a command that is running, or has ended.
type Process struct {
	t              T
	command        *exec.Cmd
	stdout, stderr buffer
	ended          chan struct{}
}

type buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// Command prepares assent to run in this world, for a test that sets more of it.
func (w *World) Command(args ...string) *exec.Cmd {
	command := exec.Command(w.Program, args...)
	command.Dir, command.Env = w.Dir, w.Env
	return command
}

// Start starts assent. It is killed when the test ends.
func (w *World) Start(args ...string) *Process {
	w.t.Helper()
	return Launch(w.t, w.Command(args...))
}

// crash finds what would otherwise show only as a verifier that does not answer, or not at all.
var crash = regexp.MustCompile(`(?m)DATA RACE|^(panic|fatal error): `)

// Launch starts any command and collects its output.
func Launch(t T, command *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, command: command, ended: make(chan struct{})}
	command.Stdout, command.Stderr, command.WaitDelay = &p.stdout, &p.stderr, time.Second
	must(t, command.Start())
	go func() {
		_ = command.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Signal(os.Kill)
		<-p.ended
		if crash.MatchString(p.stderr.String()) {
			t.Fatalf("%s", p.stderr.String())
		}
	})
	return p
}

// PID returns the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Signal signals the process, if it still runs.
func (p *Process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Ended reports whether the process has ended.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Output returns all that the process has written so far, standard error first.
func (p *Process) Output() string { return p.stderr.String() + p.stdout.String() }

// Await waits until the output matches, and returns the last match.
func (p *Process) Await(pattern string) string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(Patience); ; time.Sleep(5 * time.Millisecond) {
		ended := p.Ended()
		if matches := expression.FindAllString(p.Output(), -1); matches != nil {
			return matches[len(matches)-1]
		}
		if ended || time.Now().After(deadline) {
			p.t.Fatalf("%v did not write %s:\n%s", p.command.Args[1:], pattern, p.Output())
		}
	}
}

// LinkPattern matches a request's link.
const LinkPattern = `https?://[^\s"]+/(?:r/[0-9a-f]{12}#|#[\w-]{43}\.[0-9a-f]{12}\.)[\w-]{22}`

// Link waits for the link of the request that the process opens.
func (p *Process) Link() string {
	p.t.Helper()
	return p.Await(LinkPattern)
}

// Wait waits for the end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(Patience):
		p.t.Fatalf("%v did not end:\n%s", p.command.Args[1:], p.Output())
	}
	return Result{p.t, p.command.Args[1:], p.command.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

// A Result is how a command ended.
type Result struct {
	t              T
	Args           []string
	Code           int
	Stdout, Stderr string
}

func (r Result) String() string {
	return fmt.Sprintf("assent %q: exit code %d\n[stdout]\n%s[stderr]\n%s", r.Args, r.Code, r.Stdout, r.Stderr)
}

// Exits expects an exit code.
func (r Result) Exits(code int) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want exit code %d\n%s", code, r)
	}
	return r
}

// Yes expects exit code 0.
func (r Result) Yes() Result {
	r.t.Helper()
	return r.Exits(0)
}

// Refused expects exit code 3 with this reason, in words or in JSON.
func (r Result) Refused(reason string) Result {
	r.t.Helper()
	if r.Exits(3); !strings.Contains(r.Stderr, "Refused ("+words.Reason(approve.Reason(reason))+")") && !strings.Contains(r.Stdout, `"reason":"`+reason+`"`) {
		r.t.Fatalf("want the reason %s\n%s", reason, r)
	}
	return r
}

// Says expects each text on either stream.
func (r Result) Says(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Stdout+r.Stderr, text) {
			r.t.Fatalf("want %q\n%s", text, r)
		}
	}
	return r
}

// Link returns the link of the request that the command left open.
func (r Result) Link() string {
	r.t.Helper()
	link := regexp.MustCompile(LinkPattern).FindString(r.Stdout + r.Stderr)
	if link == "" {
		r.t.Fatalf("want a link\n%s", r)
	}
	return link
}

// JSON returns the last line of standard output.
func (r Result) JSON() map[string]any {
	r.t.Helper()
	lines := strings.Split(strings.TrimSpace(r.Stdout), "\n")
	var last map[string]any
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil {
		r.t.Fatalf("want a JSON line: %v\n%s", err, r)
	}
	return last
}
