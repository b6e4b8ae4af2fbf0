// Package outside runs a contained seat's command with the owner's credentials.
//
// The command never runs in the seat's folder, where hooks, scripts and settings
// could be the seat's own. What is to leave is first copied to a private folder and
// described; the owner signs that description; the command then runs on the copy.
package outside

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/grants/secrets"
)

// Limits of a Request.
const (
	MaxBytes = 100 << 20
	MaxFiles = 100
	maxShown = 64 << 10 // of a text file that the owner reads whole
)

// Request is what a seat hands over. The supervisor reads no file at the seat's word.
type Request struct {
	Command []string
	// Files holds the files that the arguments name, by their paths relative to the seat's current folder.
	Files map[string][]byte
	// Package is the packed file that `npm publish` is to send.
	Package []byte
	// GitDir is the repository in which `git push` was typed.
	GitDir string
}

// Seat is what the supervisor knows of the seat that asks.
type Seat struct {
	Repository *gitcmd.Repository
	Writable   []string // by any seat of the team
	Scratch    string   // a folder of the owner's, out of the seat's sight
}

func (s Seat) writes(path string) bool {
	return slices.ContainsFunc(s.Writable, func(folder string) bool { return pathrules.Within(folder, path) })
}

// Fact is one thing that the signature is bound to.
type Fact struct{ Label, Value string }

// Job is a command that is ready to run on a private copy. Close it afterwards.
type Job struct {
	Facts []Fact
	// Texts are longer things to read: a list of commits, a file.
	Texts []Fact
	// Tracking maps the seat's remote-tracking references to their values after a push; empty means deleted.
	Tracking map[string]string

	dir     string
	push    *cleanPush // nil for other commands
	command func(context.Context) *exec.Cmd
}

// Prepare copies what is to leave and describes it. An error says why the command cannot be bound.
func Prepare(ctx context.Context, seat Seat, request Request) (*Job, error) {
	if len(request.Command) == 0 {
		return nil, errors.New("there is no command")
	}
	// Not in the shared temporary folder: npm and git look for settings in every folder above.
	dir, err := os.MkdirTemp(seat.Scratch, "outside-")
	if err != nil {
		return nil, err
	}
	job := &Job{dir: dir}
	switch {
	case filepath.Base(request.Command[0]) == "git":
		err = errorWithoutCredentials(job.preparePush(ctx, seat, request))
	case publishesToNpm(request.Command):
		err = job.preparePackage(ctx, seat, request)
	default:
		err = job.prepareOther(seat, request)
	}
	if err != nil {
		job.Close()
		return nil, err
	}
	return job, nil
}

// Command returns the job's command, without a terminal. When ctx ends, so does its process group.
func (j *Job) Command(ctx context.Context) *exec.Cmd { return detach(j.command(ctx)) }

// Run runs the job's command. What a push prints is passed on at its end, without the credentials that an address may hold.
func (j *Job) Run(cmd *exec.Cmd, stdout, stderr io.Writer) error {
	if j.push == nil {
		cmd.Stdout, cmd.Stderr = stdout, stderr
		return cmd.Run()
	}
	printed, said := &complaint{address: j.push.address}, &complaint{address: j.push.address}
	cmd.Stdout, cmd.Stderr = printed, said
	err := cmd.Run()
	printed.keepsPaths, said.keepsPaths = err == nil, err == nil
	_, _ = io.WriteString(stdout, printed.String()) // the outcome is told apart from these
	_, _ = io.WriteString(stderr, said.String())
	return err
}

func detach(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

// Close removes the copy.
func (j *Job) Close() { os.RemoveAll(j.dir) }

func (j *Job) fact(label, format string, args ...any) {
	j.Facts = append(j.Facts, Fact{label, fmt.Sprintf(format, args...)})
}

func (j *Job) run(program string, args []string) {
	j.command = func(ctx context.Context) *exec.Cmd {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = j.dir
		return cmd
	}
}

// prepareOther binds a command that Assent knows nothing about: its arguments, and the files that they name.
func (j *Job) prepareOther(seat Seat, request Request) error {
	program, err := findProgram(seat, request.Command[0])
	if err != nil {
		return err
	}
	for _, arg := range request.Command[1:] {
		if leadsToSeat(seat, arg) {
			return fmt.Errorf("%q leads to files that the seat could change after the signature; name files by paths below the current folder", arg)
		}
	}
	if len(request.Files) > MaxFiles {
		return fmt.Errorf("the command names more than %d files", MaxFiles)
	}
	if len(request.Files) > 0 && runsScripts(request.Command[0]) {
		return fmt.Errorf("%s would run a file that the seat could have written; put the command that needs credentials on the list itself", request.Command[0])
	}
	if len(request.Files) == 0 && slices.Contains(request.Command, "publish") {
		return errors.New("this publishes a folder, whose build scripts the seat could have written; pack it first and name the packed file")
	}
	j.fact("Program", "%s", program)
	j.fact("Bound to", "the arguments, and the files listed here. It runs in an otherwise empty folder; Assent does not know what else it reads or sends.")
	named := namedFiles(request.Command[1:])
	for _, name := range named {
		if content, sent := request.Files[name]; sent {
			if err := j.copyFile(name, content); err != nil {
				return err
			}
		}
	}
	for _, name := range named {
		// Given an empty or partial folder, a program that mirrors it would delete the rest.
		if info, err := os.Stat(filepath.Join(j.dir, name)); err == nil && info.IsDir() {
			return fmt.Errorf("%q is a folder, and only the files that the arguments name are copied; name them, or pack the folder first", name)
		}
	}
	j.run(program, request.Command[1:])
	return nil
}

func (j *Job) copyFile(name string, content []byte) error {
	if strings.HasPrefix(name, ".") { // such as .git/config or .npmrc, which programs find by themselves
		return fmt.Errorf("the program could take %s for its settings; copy it to a name that does not start with a dot", name)
	}
	path := filepath.Join(j.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	j.fact("File", "%s, %s", name, describe(content))
	if len(content) <= maxShown && isShowable(content) && !secrets.IsSecretFile(name) {
		j.Texts = append(j.Texts, Fact{name, new(secrets.Hider).Text(string(content))})
	}
	return os.WriteFile(path, content, 0o600)
}

func isShowable(content []byte) bool {
	_, _, holdsSecret := secrets.Find(content)
	return utf8.Valid(content) && !slices.Contains(content, 0) && !holdsSecret
}

func describe(content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%d bytes, SHA-256 %s", len(content), hex.EncodeToString(sum[:]))
}

func findProgram(seat Seat, name string) (string, error) {
	mine := fmt.Errorf("%s is a program that the seat could have written; only installed programs run outside", name)
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		return "", mine
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%q is not installed outside the sandbox", name)
	}
	if leadsToSeat(seat, path) {
		return "", mine
	}
	return path, nil
}

// leadsToSeat reports whether an argument is, or holds, a path into the seat's writable files.
func leadsToSeat(seat Seat, arg string) bool {
	spellings := arg + "/ " + filepath.Clean(arg) + "/"
	if slices.ContainsFunc(seat.Writable, func(folder string) bool { return strings.Contains(spellings, folder+"/") }) {
		return true
	}
	return slices.ContainsFunc(pathsIn(arg), func(path string) bool {
		if !filepath.IsAbs(path) {
			return path != "" && !filepath.IsLocal(path)
		}
		for path = filepath.Clean(path); path != "/"; path = filepath.Dir(path) {
			if target, err := filepath.EvalSymlinks(path); err == nil && seat.writes(target) {
				return true
			}
		}
		return false
	})
}

// pathsIn lists the ways an argument may name a file: FILE, --option=FILE, @FILE.
func pathsIn(arg string) []string {
	_, value, _ := strings.Cut(arg, "=")
	return []string{arg, strings.TrimPrefix(arg, "@"), strings.TrimPrefix(value, "@")}
}

func namedFiles(args []string) []string {
	var names []string
	for _, arg := range args {
		for _, path := range pathsIn(arg) {
			if filepath.IsLocal(path) {
				names = append(names, filepath.Clean(path))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func runsScripts(program string) bool {
	const runners = "sh bash dash zsh ksh fish env python node deno bun npx tsx ruby perl php lua make just go java uv"
	return slices.Contains(strings.Fields(runners), strings.TrimRight(filepath.Base(program), "0123456789."))
}
