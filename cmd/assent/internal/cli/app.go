// Package cli is what all commands share: their output, common flags, and the wait for a signature.
package cli

import (
	"errors"
	"fmt"
	"os"

	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/words"
)

// App is what every command shares.
type App struct {
	Stdout, Stderr *os.File
	JSON           bool
	// Started is set once flags and arguments have been accepted.
	Started bool
}

// Exit reports how a command ended, and returns its exit code.
func (a *App) Exit(err error) int {
	if err == nil {
		return exit.Yes
	}
	if code, ok := errors.AsType[exit.Code](err); ok {
		return int(code)
	}
	f, code := exit.Classify(err)
	if a.JSON {
		a.Emit(f)
		return code
	}
	label := "Error:"
	if f.Reason != "" {
		label = fmt.Sprintf("Refused (%s):", words.Reason(f.Reason))
	}
	a.Say("%s %s", Paint(Red, label), Lines(f.Message))
	if f.Next != "" {
		a.Say("%s", Lines(f.Next))
	}
	return code
}
