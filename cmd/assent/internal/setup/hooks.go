package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/setup/selfinstall"
)

// CheckoutHere returns the folder of the nearest team file, or else the current one.
func CheckoutHere() (string, error) {
	p, err := project.Nearest(".")
	if errors.Is(err, project.ErrNone) {
		return project.Resolve(".")
	}
	return p.Checkout, err
}

// HookCommand is how settings of this scope call the hook.
func HookCommand(scope settings.Scope, seat string) (settings.Command, error) {
	binary, err := lastingPath()
	if err != nil {
		return settings.Command{}, err
	}
	command := settings.Command{Binary: binary, Seat: seat}
	// Managed settings serve every account, and each has its own state folder.
	if scope != settings.Managed && os.Getenv("ASSENT_HOME")+os.Getenv("XDG_STATE_HOME") != "" {
		command.Home, err = home.Dir()
	}
	return command, err
}

// lastingPath prefers the name on PATH, since a package manager's link outlasts
// the versioned file behind it.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if selfinstall.Temporary(self) {
		return "", exit.Usagef("Install it with `go install ./cmd/assent`, and run that copy.",
			"this copy was built by `go run` and will be deleted, and a hook that is missing refuses every call")
	}
	if found, err := exec.LookPath("assent"); err == nil && filepath.IsAbs(found) {
		ours, _ := os.Stat(self)
		if theirs, err := os.Stat(found); err == nil && os.SameFile(ours, theirs) {
			return found, nil
		}
	}
	return self, nil
}

// ProgramsFound lists the agent programs that are on PATH or have a folder in the user's home.
func ProgramsFound() []hook.Program {
	return slices.DeleteFunc(hook.Programs(), func(program hook.Program) bool {
		if files.IsOnPath(string(program)) {
			return false
		}
		dir, _ := settings.UserDir(program)
		_, err := os.Stat(dir)
		return err != nil
	})
}
