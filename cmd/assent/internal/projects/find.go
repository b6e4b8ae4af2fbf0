// Package projects holds what this machine and the verifier together know of a project.
package projects

import (
	"errors"
	"os"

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
	return p, err
}

func IsHomeOrRoot(dir string) bool {
	userHome, err := os.UserHomeDir()
	if err == nil {
		userHome, err = project.Resolve(userHome)
	}
	return dir == "/" || err == nil && dir == userHome
}
