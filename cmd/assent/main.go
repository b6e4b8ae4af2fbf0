// Assent makes every grant to an AI agent a passkey signature over the exact
// thing agreed to, and lets no grant take effect without one.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
)

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) (code int) {
	a := &cli.App{Stdout: os.Stdout, Stderr: os.Stderr}
	defer func() {
		// Go's own exit code for a panic is 2, which here means bad usage.
		if cause := recover(); cause != nil {
			code = a.Exit(fmt.Errorf("internal error: %v", cause))
		}
	}()
	root := commandFor(a, args)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(context.Background())
	if err != nil && !a.Started {
		// Flags after a bad one are never parsed.
		a.JSON = a.JSON || slices.Contains(args, "--json")
		if _, explained := errors.AsType[*exit.UsageError](err); !explained {
			err = exit.Usagef("See `"+command.CommandPath()+" --help`.", "%s", usageInWords(command, err))
		}
	}
	return a.Exit(err)
}

// usageInWords replaces cobra's count of arguments with the form that the command takes.
func usageInWords(command *cobra.Command, err error) string {
	if !strings.Contains(err.Error(), " arg(s)") {
		return err.Error()
	}
	return "this command is written: " + command.Parent().CommandPath() + " " + command.Use
}
