// Package seat runs an agreed seat. It checks the agreement, saves the work
// folder, contains the seat, and ends it when the verifier no longer allows it.
//
// The packages below it each do one part: launch places the seat and watches the
// verifier, snapshot and undo keep the folder, contain builds the sandbox, supervise
// owns the processes, and outside runs a signed command beyond the sandbox. For a closed
// network, wayout joins the proxy (network), its questions (admission) and keys to the sandbox.
package seat

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/outside"
	"example.com/assent/cmd/assent/internal/seat/snapshot"
	"example.com/assent/grants"
)

// A Frontend speaks to the people around a run.
type Frontend interface {
	// Warn says what is weaker than the owner would expect.
	Warn(layout string, args ...any)
	// Progress says how far a slow step has come.
	Progress(sentence string)
	// Recovered says which files an interrupted undo had set aside.
	Recovered(snapshot.Outcome)
	// Starting is the last word before the seat has the terminal.
	Starting(s *Seat, runID string)
	// Connecting says, while the seat runs, that a connection waits for the owner.
	Connecting(target string, request api.Request)
	// Asker speaks to the seat's process that wants a command run outside.
	Asker(*outside.Session) Asker
}

// A Seat is agreed, and can be started on this machine.
type Seat struct {
	Name      string
	Contained bool

	frontend Frontend
	machine  *client.Client
	project  project.Project
	team     approve.AgreedTeam
	spec     contain.Spec
	command  []string // the launch command, with this run's arguments
}

// Team is the name of the seat's team.
func (s *Seat) Team() string { return s.team.Policy.Team }

// Folder is where the seat works.
func (s *Seat) Folder() string { return s.spec.Folder }

// StateFolder is $ASSENT_HOME with its links resolved, as runs and snapshots name it.
func StateFolder() (string, error) {
	state, err := home.Dir()
	if err != nil {
		return "", err
	}
	return project.Resolve(state)
}

// Find checks the agreement of the current project, and that this machine can start the seat as agreed, with args added.
func Find(ctx context.Context, name string, args []string, frontend Frontend) (*Seat, error) {
	state, err := StateFolder()
	if err != nil {
		return nil, err
	}
	s := &Seat{frontend: frontend}
	if s.project, err = projects.Enclosing(); err != nil {
		return nil, err
	}
	if s.machine, err = caller.Machine(ctx, s.project, "run"); err != nil {
		return nil, err
	}
	if s.team, err = projects.Verify(ctx, s.machine, s.project); err != nil {
		return nil, err
	}
	policy := s.team.Policy
	if s.Name, err = named(policy, name); err != nil {
		return nil, err
	}
	if s.command, err = launch.Command(policy.Seats[s.Name], args); err != nil {
		return nil, exit.Usagef("Put other arguments into `launch` in the team file, and run `assent agree`.", "%s cannot be started so: %v", s.Name, err)
	}
	s.Contained = policy.Seats[s.Name].Contain
	if s.spec, err = launch.Place(state, s.project, policy, s.Name); err != nil {
		return nil, approve.Denied.Refuse("Correct the folder, or the team file.", "%v", err)
	}
	if err := launch.DistrustPath(s.spec.Written); err != nil {
		return nil, err
	}
	if err := s.checkContainment(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// named finds the seat of this name, or else the only one that launches a program of this name.
func named(policy grants.Policy, name string) (string, error) {
	lower := strings.ToLower(name)
	if _, known := policy.Seats[lower]; known {
		return lower, nil
	}
	launching := slices.DeleteFunc(policy.SeatNames(), func(seat string) bool {
		command := policy.Seats[seat].Launch
		program, _ := contain.ProgramIn(command)
		return lower == "" || program != lower && filepath.Base(command[0]) != name
	})
	switch len(launching) {
	case 0:
		return "", approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %q", policy.Team, name)
	case 1:
		return launching[0], nil
	}
	return "", approve.UnknownSeat.Refuse("Name one of them: "+strings.Join(launching, ", "), "%d seats of the team %s launch %s", len(launching), policy.Team, name)
}

func (s *Seat) checkContainment(ctx context.Context) error {
	if !s.Contained {
		return nil
	}
	support := contain.Rehearsed(ctx, s.spec.StateFolder)
	if support.Problem != "" {
		return approve.Denied.Refuse(support.Next+" Or give the seat `contain: false`, and agree again.", "%s is agreed to run contained, and %s", s.Name, support.Problem)
	}
	if s.spec.Unguarded = support.Unguarded; support.Unguarded {
		s.frontend.Warn("%s %s", contain.UnguardedWhy, contain.UnguardedNext)
	}
	if !support.AbstractSockets {
		s.frontend.Warn("This kernel cannot keep a seat from abstract sockets, such as X11's. Linux 6.12 can.")
	}
	return nil
}
