// Package projects holds what this machine and the verifier together know of a project.
package projects

import (
	"context"
	"errors"
	"os"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
)

// Nearest is the project of the nearest team file, or the agreed one whose file is gone.
func Nearest() (project.Project, error) {
	p, err := project.Nearest(".")
	if errors.Is(err, project.ErrNone) {
		return Enclosing()
	}
	return p, err
}

// Enclosing is the project whose agreement holds in the current folder.
func Enclosing() (project.Project, error) {
	state, _ := home.Dir() // a contained seat has none
	find := func(dir string) (project.Project, error) { return project.Find(state, dir, nil) }
	if state == "" {
		find = project.Nearest
	}
	p, err := find(".")
	if errors.Is(err, project.ErrNone) {
		return p, errors.Join(err, exit.Usagef("Run this in a project, or name what you mean; `assent init` writes a team file.", "there is %v", err))
	}
	return p, RefuseIfMoved(err)
}

// RefuseIfMoved keeps the renaming of a folder from standing in for a release.
func RefuseIfMoved(err error) error {
	if moved, ok := errors.AsType[*project.MovedError](err); ok {
		return approve.Unsigned.Refuse("Ask the owner to do this: "+moved.Next(), "%v", moved)
	}
	return err
}

func IsHomeOrRoot(dir string) bool {
	userHome, err := os.UserHomeDir()
	if err == nil {
		userHome, err = project.Resolve(userHome)
	}
	return dir == "/" || err == nil && dir == userHome
}

// Gating is the project whose team decides on an action in dir.
func Gating(ctx context.Context, dir string) (project.Project, error) {
	if os.Getenv(caller.SeatTokenVariable) != "" {
		// The verifier takes the project from the token.
		return project.Project{Folder: dir, Checkout: dir}, nil
	}
	state, err := home.Dir()
	if err != nil {
		return project.Project{}, err
	}
	p, err := project.Find(state, dir, Confirm(ctx, state))
	if errors.Is(err, project.ErrNone) {
		return p, approve.Unsigned.Refuse("Go to a project, or run `assent init` to start one here.", "there is %v", err)
	}
	return p, RefuseIfMoved(err)
}
