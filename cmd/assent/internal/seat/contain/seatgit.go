package contain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/cmd/assent/internal/seat/contain/aside"
	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
)

// GitCommand is the argument on which Assent must call [RunGit].
const GitCommand = "seat-git"

const (
	// checkingOut are git's commands that bring files from a commit to the work folder.
	checkingOut = "checkout|switch|restore|reset|merge|pull|rebase|cherry-pick|revert|stash|bisect"
	// comparing are the others that would take a masked file for changed.
	comparing = "status|add|stage|commit|diff|diff-files|diff-index|describe|grep|am"
)

// RunGit runs a git command in the sandbox, and returns its exit code. The signed files yield
// to it, and it passes over the other files that the seat cannot write.
func RunGit(ctx context.Context, command []string) (int, error) {
	// The marks come off after an interrupt too.
	ctx = context.WithoutCancel(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	code := 0
	run := func(options []string) (err error) {
		code, err = runWith(signals, command[0], slices.Concat(options, command[1:]))
		return err
	}
	var passed aside.Files
	text, err := os.ReadFile(asideFile)
	if err := errors.Join(err, json.Unmarshal(text, &passed)); err != nil {
		return 0, err
	}
	among := func(names string) bool { return slices.Contains(strings.Split(names, "|"), subcommand(command[1:])) }
	switch {
	case among(checkingOut):
		err = bubblewrap.TakeTurn(turnFile, yieldingFiles(), func() error { return checkOut(ctx, passed, run) })
	case among(comparing) && len(passed.Names) > 0:
		err = passed.Look(ctx, func() error { return run(nil) })
	default:
		err = run(nil)
	}
	return code, err
}

func checkOut(ctx context.Context, passed aside.Files, run func(options []string) error) error {
	if len(passed.Names) == 0 {
		return run(nil)
	}
	left, err := passed.CheckOut(ctx, run)
	if len(left) > 0 {
		fmt.Fprintf(os.Stderr, "Assent: the work folder keeps its version of %s, which a seat may not write. Git passes over the difference, and the owner is told.\n", someOf(left))
	}
	return err
}

// yieldingFiles is empty outside a sandbox.
func yieldingFiles() []string {
	list, _ := os.ReadFile(turnFile)
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

func subcommand(args []string) string {
	for i := 0; i < len(args); i++ {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return ""
}

func runWith(signals <-chan os.Signal, program string, args []string) (code int, err error) {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for next := range signals {
			_ = cmd.Process.Signal(next) // or it has just ended
		}
	}()
	err = cmd.Wait()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := failed.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal()), nil
		}
		return failed.ExitCode(), nil
	}
	return 0, err
}

func someOf(names []string) string {
	const most = 5
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.200q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
