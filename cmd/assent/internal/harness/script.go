package harness

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A ScriptCommand is a command for scripts.
type ScriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// Scripts runs the .txtar files of a folder, each in a world of its own. Beside
// testscript's commands and the extra ones, a script has:
//
//	paired                       start the verifier and pair an owner
//	verifier start|stop|kill     start takes the flags of serve
//	exits CODE PROGRAM ARG...    run, and expect this exit code
//	refused REASON PROGRAM ARG... run, and expect exit code 3 with this reason
//	signed [-LABEL] PROGRAM ARG... run, approve the request that it opens, and expect a yes
//	phone read|approve [LABEL]   act on $LINK, the last link that one of the above printed
//	phone decline
//	phone revoke TEXT            revoke the newest grant whose title has TEXT
//	phone stop                   stop everything
//	phone list                   print the start page
func Scripts(t *testing.T, dir string, extra map[string]ScriptCommand) {
	skipIfShort(t)
	commands := map[string]ScriptCommand{
		"paired": scriptPaired, "verifier": scriptVerifier, "exits": scriptExits, "refused": scriptRefused, "signed": scriptSigned, "phone": scriptPhone,
	}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: commands, Setup: setUpScript, RequireExplicitExec: true})
}

type scriptT struct {
	env *testscript.Env
	ts  *testscript.TestScript
}

func (s *scriptT) Helper()          {}
func (s *scriptT) Cleanup(f func()) { s.env.Defer(f) }
func (s *scriptT) Fatalf(format string, args ...any) {
	if s.ts == nil {
		s.env.T().Fatal(fmt.Sprintf(format, args...))
	}
	s.ts.Fatalf(format, args...)
}

type worldKey struct{}

func setUpScript(env *testscript.Env) error {
	w := New(&scriptT{env: env})
	env.Values[worldKey{}] = w
	for _, variable := range w.Env {
		name, value, _ := strings.Cut(variable, "=")
		env.Setenv(name, value)
	}
	env.Setenv("ORIGIN", w.Origin)
	env.Setenv("PORT", strconv.Itoa(w.Port))
	return os.RemoveAll(filepath.Join(env.WorkDir, ".tmp"))
}

// WorldOf returns a script's world, with the script's current folder.
func WorldOf(ts *testscript.TestScript) *World {
	w := ts.Value(worldKey{}).(*World)
	w.t.(*scriptT).ts, w.Dir = ts, ts.MkAbs(".")
	return w
}

func scriptPaired(ts *testscript.TestScript, _ bool, _ []string) {
	w := WorldOf(ts)
	w.Serve()
	w.Pair()
}

func scriptVerifier(ts *testscript.TestScript, _ bool, args []string) {
	switch w := WorldOf(ts); args[0] {
	case "start":
		w.Serve(args[1:]...)
	case "stop":
		w.Stop()
	case "kill":
		w.Kill()
	default:
		ts.Fatalf("usage: verifier start|stop|kill")
	}
}

// execute runs a command with the script's own environment and input.
func execute(ts *testscript.TestScript, args []string) Result {
	result := Result{t: WorldOf(ts).t, Args: args}
	if err := ts.Exec(args[0], args[1:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int }) //nolint:errorlint // Exec does not wrap it
		if !ok {
			ts.Fatalf("%v", err)
		}
		result.Code = exit.ExitCode()
	}
	result.Stdout, result.Stderr = ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if link := regexp.MustCompile(LinkPattern).FindString(result.Stdout + result.Stderr); link != "" {
		ts.Setenv("LINK", link)
	}
	return result
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := strconv.Atoi(args[0])
	ts.Check(err)
	execute(ts, args[1:]).Exits(code)
}

func scriptRefused(ts *testscript.TestScript, _ bool, args []string) {
	execute(ts, args[1:]).Refused(args[0])
}

func scriptSigned(ts *testscript.TestScript, _ bool, args []string) {
	var label []string
	if choice, given := strings.CutPrefix(args[0], "-"); given {
		label, args = []string{choice}, args[1:]
	}
	if args[0] != "assent" {
		ts.Fatalf("usage: signed [-LABEL] assent ARG...")
	}
	w := WorldOf(ts)
	for _, name := range []string{"PATH", "ASSENT_HOME", "ASSENT_SEAT_TOKEN", "ASSENT_VERIFIER", "NO_COLOR"} {
		w = w.With(name + "=" + ts.Getenv(name))
	}
	p := w.Start(args[1:]...)
	ts.Setenv("LINK", p.Link())
	ts.Check(w.Owner.Approve(p.Link(), label...))
	result := p.Wait().Yes()
	fmt.Fprint(ts.Stdout(), result.Stdout)
	fmt.Fprint(ts.Stderr(), result.Stderr)
}

func scriptPhone(ts *testscript.TestScript, negated bool, args []string) {
	phone, link := WorldOf(ts).Owner, ts.Getenv("LINK")
	var err error
	switch args[0] {
	case "read":
		fmt.Fprint(ts.Stdout(), phone.Text(link, args[1:]...))
	case "approve":
		err = phone.Approve(link, args[1:]...)
	case "decline":
		err = phone.Decline(link)
	case "revoke":
		err = phone.Revoke(args[1])
	case "stop":
		err = phone.StopEverything()
	case "list":
		overview := phone.Overview()
		for _, waiting := range overview.Waiting {
			fmt.Fprintln(ts.Stdout(), "waiting:", waiting.Title)
		}
		for _, grant := range overview.InForce {
			fmt.Fprintln(ts.Stdout(), "in force:", grant.Title)
		}
		for _, line := range overview.History {
			fmt.Fprintf(ts.Stdout(), "history: %s (%s, %s)\n", line.Title, line.By, line.How)
		}
	default:
		ts.Fatalf("unknown: phone %s", args[0])
	}
	if err != nil {
		fmt.Fprintln(ts.Stderr(), err)
	}
	if negated != (err != nil) {
		ts.Fatalf("phone %s: %v", args[0], err)
	}
}
