// Package hook holds the hook, release and doctor commands.
package hook

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/answer"
)

func Commands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{hookCommand(a), releaseCommand(a), doctorCommand(a)}
}

func hookCommand(a *cli.App) *cobra.Command {
	installed := answer.Hook{Say: a.Say}
	var wait cli.Lifetime
	command := &cobra.Command{
		Use:   "hook PROGRAM",
		Short: "Gate the tool calls of claude, codex, gemini or cursor",
		Long: `An agent program runs this before each tool call, with the call on standard input.
The answer is on standard output in that program's own form, and the exit code is
0 for a denial too. "assent hook install" sets it up.

The seat is the seat token's, else --seat, else the project's default seat for the
program. Outside agreed projects the hook stands aside.`,
		Example: `  assent hook install claude
  assent hook claude --seat builder < call.json`,
		Args: oneProgram, ValidArgs: programNames(),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if installed.Program, err = programNamed(args[0]); err != nil {
				return err
			}
			installed.Wait = cmp.Or(time.Duration(wait), installed.Program.DefaultWait())
			_, err = a.Stdout.Write(installed.Answer(command.Context(), os.Stdin))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&installed.Seat, "seat", "", "the seat, if there is no seat token")
	flags.Var(&wait, "wait", "how long to wait for a signature; keep it under the program's time-out (default 9m; gemini 45s; cursor 20s)")
	flags.BoolVar(&installed.Paired, "paired", false, "in Cursor's preToolUse, leave shell and MCP calls to the hook on their own events")
	command.AddCommand(hookInstallCommand(a), hookUninstallCommand(a))
	return command
}

func programNames() []string {
	return []string{string(hook.Claude), string(hook.Codex), string(hook.Gemini), string(hook.Cursor)}
}

const namePrograms = "Name claude, codex, gemini or cursor."

func oneProgram(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return exit.Usagef(namePrograms, "`%s` takes one agent program", command.CommandPath())
	}
	return nil
}

func programNamed(name string) (hook.Program, error) {
	program, known := hook.ParseProgram(name)
	if !known {
		return "", exit.Usagef(namePrograms, "there is no hook for %q", name)
	}
	return program, nil
}
