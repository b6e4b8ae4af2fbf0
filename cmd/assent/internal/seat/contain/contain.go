// Package contain builds the sandbox that a seat runs in.
//
// The sandbox starts empty. A survey of the machine lists what is needed (the system,
// toolchains, the work folder, what must stay read-only or out of sight), package
// pathrules resolves that into a plan, and package bubblewrap carries the plan out.
package contain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/seat/contain/aside"
	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
	"example.com/assent/grants"
)

// Places inside every sandbox.
const (
	insideFolder = "/run/assent"
	// Executable is where the sandbox has Assent itself.
	Executable = insideFolder + "/bin/assent"
	// VerifierFolder stands for the folder of the verifier's socket.
	VerifierFolder = insideFolder + "/verifier"
	// SupervisorFolder stands for Spec.RunFolder.
	SupervisorFolder = insideFolder + "/supervisor"
)

// Spec describes one seat's sandbox. Paths are absolute.
type Spec struct {
	Folder   string // the work folder, with links resolved
	ReadOnly bool   // the seat writes neither its folder nor the repository
	Checkout string // the project's folder, which the seat may read
	Launch   []string
	Lab      string

	Read, Write []string // further paths that the owner signed
	Protect     []string // files that the seat reads and must not write
	Hidden      []string
	Written     []string // folders in which any seat of the team may have left a link or a program
	Unreadable  grants.Unreadable
	Denied      []string // where the rules of Unreadable start

	Fetches   bool // the supervisor fetches from the owner's remotes
	Unguarded bool // see [Support]

	Environ []string // the owner's variables
	Inherit []string // names of those that the seat gets; a trailing * makes a prefix

	Closed        bool           // the sandbox has a network of its own, with nothing in it
	Variables     []string       // set for the seat, whatever the owner's are
	Npmrc         []byte         // the seat's ~/.npmrc, if it gets one
	CodexSettings map[string]any // take the place of the owner's

	StateFolder  string // $ASSENT_HOME, which is hidden
	SeatFolder   string // keeps the seat's caches and its program's state between runs
	RunFolder    string // an empty folder that lasts for this run; read-only inside
	SocketFolder string // holds the verifier's socket; empty for a verifier elsewhere
}

// Sandbox is ready to be started. Close it once the seat has ended.
type Sandbox struct {
	Env        []string // the seat's whole environment
	Guard      bubblewrap.Guard
	Unguarded  bool               // else the plan relies on the Guard to add mounts
	Repository *gitcmd.Repository // nil outside git
	Writable   []string           // the machine's paths that the seat can write
	Remotes    map[string]string  // addresses by name, of those that the owner configured
	Warnings   []string

	backEnd      bubblewrap.Program
	plan         pathrules.Plan
	folder       string
	closed       bool
	placeholders []*placeholder
	later        *laterFiles  // nil unless a rule denies reading
	aside        *aside.Files // nil unless the seat writes a repository
}

// Prepare surveys the machine and plans the sandbox.
func Prepare(ctx context.Context, spec Spec) (*Sandbox, error) {
	backEnd, err := bubblewrap.Find()
	if err != nil {
		return nil, err
	}
	s, err := newSurvey(spec, backEnd)
	if err != nil {
		return nil, err
	}
	box := s.box
	if err := s.run(ctx); err != nil {
		box.Close()
		return nil, err
	}
	box.plan = pathrules.Resolve(s.needs)
	if box.Guard, err = s.guard(box.plan); err != nil {
		box.Close()
		return nil, err
	}
	box.plan = s.withoutYielding(box.plan)
	for _, rule := range box.plan.With(pathrules.Writable) {
		box.Writable = append(box.Writable, rule.Source)
	}
	box.Env = environment(spec.Environ, spec.Inherit, s.variables)
	return box, nil
}

// Command runs Assent itself in the sandbox, with these arguments. See [bubblewrap.Program.Command] for infoFD.
func (b *Sandbox) Command(infoFD int, args ...string) *exec.Cmd {
	return b.backEnd.Command(b.plan, b.closed, b.folder, infoFD, append([]string{Executable}, args...)...)
}

// Close removes the empty files and folders that stood in for missing protected ones.
func (b *Sandbox) Close() {
	b.removeWorktreeLinks()
	for _, p := range slices.Backward(b.placeholders) {
		p.release()
	}
	b.placeholders = nil
}

func newSurvey(spec Spec, backEnd bubblewrap.Program) (*survey, error) {
	s := &survey{site: site{Spec: spec}, box: &Sandbox{Unguarded: spec.Unguarded, backEnd: backEnd, folder: spec.Folder, closed: spec.Closed}, variables: slices.Clone(spec.Variables)}
	s.home = s.getenv("HOME")
	if !filepath.IsAbs(s.home) {
		return nil, errors.New("HOME is not set to an absolute path, so the credentials in it cannot be hidden")
	}
	s.home = resolve(s.home)
	if s.home == "/" {
		return nil, errors.New("HOME is /, so the credentials in it cannot be hidden")
	}
	var err error
	if s.executable, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("cannot find this program's own file: %w", err)
	}
	return s, nil
}
