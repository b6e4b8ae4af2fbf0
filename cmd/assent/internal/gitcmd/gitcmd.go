// Package gitcmd runs git as the owner near files that a seat could have written.
//
// A repository's settings can name programs for git to run. Callers therefore
// either work in a repository of their own, or keep to commands that only read
// settings, names and the index, with the switches set here.
package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/assent/grants"
)

// waitDelay bounds the wait for git's own children, which a named pipe in the seat's repository can block for ever.
const waitDelay = 10 * time.Second

// Git waits for ever on a named pipe where it expects a file such as .gitignore.
const (
	listLimit = time.Minute
	runLimit  = 10 * time.Minute
)

// Git says where and how git runs.
type Git struct {
	Dir string
	// Env is added to the environment, from which git's variables that choose a repository or paths are removed.
	Env []string
	// Warnings, if set, gets what a command that succeeds prints on its standard error.
	Warnings *strings.Builder
	// Lock, if set, is open in git too, so that it stays locked if git outlives this process.
	Lock *os.File
}

// Own returns a Git for a repository that Assent made. It reads no settings but that repository's.
func Own(gitDir string) Git {
	return Git{Dir: gitDir, Env: []string{"GIT_DIR=" + gitDir, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}
}

// With returns g with more variables.
func (g Git) With(env ...string) Git {
	g.Env = slices.Concat(g.Env, env)
	return g
}

// Command prepares git with hooks, file monitors, replaced objects and every transport switched off.
func (g Git) Command(ctx context.Context, args ...string) *exec.Cmd {
	inert := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "maintenance.auto=false"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(inert, args)...)
	cmd.Dir = g.Dir
	cmd.WaitDelay = waitDelay
	if g.Lock != nil {
		cmd.ExtraFiles = []*os.File{g.Lock}
	}
	cmd.Env = slices.Concat(
		slices.DeleteFunc(os.Environ(), redirectsGit),
		[]string{"GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"},
		g.Env)
	return cmd
}

// Output runs git and returns what it printed, without the last newline.
func (g Git) Output(ctx context.Context, args ...string) (string, error) {
	return g.Feed(ctx, "", args...)
}

// Feed is Output with input.
func (g Git) Feed(ctx context.Context, input string, args ...string) (string, error) {
	return g.within(ctx, runLimit, input, args)
}

func (g Git) within(ctx context.Context, limit time.Duration, input string, args []string) (string, error) {
	tooLong := fmt.Errorf("git %s did not end within %s; look for a named pipe in %s, with `find . -type p`", args[0], grants.DurationInWords(limit), g.Dir)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooLong)
	defer cancel()
	var complaint bytes.Buffer
	cmd := g.Command(ctx, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if err != nil && errors.Is(context.Cause(ctx), tooLong) {
		return "", tooLong
	}
	if exit := new(exec.ExitError); errors.As(err, &exit) && complaint.Len() > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(complaint.String()))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	if g.Warnings != nil {
		g.Warnings.Write(complaint.Bytes())
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// List runs a command whose output is separated by NUL bytes.
func (g Git) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.within(ctx, listLimit, "", args)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// redirectsGit is true of a variable that makes git look at another repository, or at other paths than it is given.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_CONFIG", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
		"GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS":
		return true
	}
	return false
}
