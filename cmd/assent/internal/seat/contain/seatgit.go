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
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// GitCommand is the argument on which Assent must call [RunGit].
const GitCommand = "seat-git"

const (
	// checkingOut are git's commands that bring files from a commit to the work folder.
	checkingOut = "checkout|switch|restore|reset|merge|pull|rebase|cherry-pick|revert|stash|bisect"
	// comparing are the others that would take a masked file for changed.
	comparing = "status|add|stage|commit|diff|diff-files|diff-index|describe|grep|am"
	// keptFile lists the folders whose contents outlast the run.
	keptFile = insideFolder + "/kept"
)

func (s *survey) addKept(context.Context) error {
	plan := pathrules.Resolve(s.needs)
	var folders []string
	for _, rule := range plan.With(pathrules.Writable) {
		folders = append(folders, rule.Path)
	}
	return s.addFile(keptFile, strings.Join(folders, "\x00"))
}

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
	git, args := splitOptions(command)
	among := func(names string) bool { return len(args) > 0 && slices.Contains(strings.Split(names, "|"), args[0]) }
	// Any other repository, such as one that a test has made, must meet a plain git.
	gitDir, common, _ := strings.Cut(git.ask(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"), "\n")
	ours := resolve(common) == passed.Repository.Common
	if ours && among("pull") {
		command = slices.Concat(git, git.upstream(ctx), args)
	}
	switch {
	case ours && among("worktree") && slices.Contains(args, "add"):
		err = git.addWorktree(ctx, passed.Repository.Top, func() error { return run(nil) })
	case resolve(gitDir) != passed.Repository.GitDir:
		err = run(nil)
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

// A calledGit is git with the options that stand before a command's subcommand.
type calledGit []string

func splitOptions(command []string) (git calledGit, args []string) {
	for i := 1; i < len(command); i++ {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}, command[i]) {
			i++
		} else if !strings.HasPrefix(command[i], "-") {
			return command[:i], command[i:]
		}
	}
	return command, nil
}

// ask returns nothing if git fails. The command itself then says why.
func (g calledGit) ask(ctx context.Context, args ...string) string {
	out, err := exec.CommandContext(ctx, g[0], slices.Concat(g[1:], args)...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// upstream returns options that have a branch follow its namesake at a remote, which the seat cannot write in git's settings.
func (g calledGit) upstream(ctx context.Context) []string {
	branch := g.ask(ctx, "branch", "--show-current")
	if branch == "" || strings.Contains(branch, "=") || g.ask(ctx, "config", "branch."+branch+".merge") != "" {
		return nil
	}
	namesakes := strings.Fields(g.ask(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes/*/"+branch))
	if len(namesakes) != 1 {
		return nil
	}
	remote, _, _ := strings.Cut(namesakes[0], "/")
	return []string{"-c", "branch." + branch + ".remote=" + remote, "-c", "branch." + branch + ".merge=refs/heads/" + branch}
}

// addWorktree warns of a worktree in the seat's own home or temporary folder, which looks like any other until it is gone.
func (g calledGit) addWorktree(ctx context.Context, top string, add func() error) error {
	list := func() []string { return strings.Split(g.ask(ctx, "worktree", "list", "--porcelain"), "\n") }
	before := list()
	err := add()
	kept, _ := os.ReadFile(keptFile)
	for _, line := range list() {
		if folder, ok := strings.CutPrefix(line, "worktree "); ok && !slices.Contains(before, line) && !pathrules.WithinAny(strings.Split(string(kept), "\x00"), folder) {
			fmt.Fprintf(os.Stderr, "Assent: %q exists only in the sandbox. What is not committed there is lost when this run ends. A worktree in %q stays.\n", folder, top)
		}
	}
	return err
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
