package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/hook"
)

func (a *app) hookCommands() []*cobra.Command {
	return []*cobra.Command{a.hookCommand(), a.releaseCommand(), a.doctorCommand()}
}

func (a *app) hookCommand() *cobra.Command {
	judge := hookJudge{app: a}
	var wait lifetime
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
			if judge.program, err = programNamed(args[0]); err != nil {
				return err
			}
			if wait == 0 {
				wait = lifetime(judge.program.DefaultWait())
			}
			_, err = a.stdout.Write(hook.Answer(command.Context(), judge.program, os.Stdin, time.Duration(wait), judge.judge))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&judge.seat, "seat", "", "the seat, if there is no seat token")
	flags.Var(&wait, "wait", "how long to wait for a signature; keep it under the program's time-out (default 9m; gemini 45s; cursor 20s)")
	flags.BoolVar(&judge.paired, "paired", false, "in Cursor's preToolUse, leave shell and MCP calls to the hook on their own events")
	command.AddCommand(a.hookInstallCommand(), a.hookUninstallCommand())
	return command
}

func programNames() []string {
	return []string{string(hook.Claude), string(hook.Codex), string(hook.Gemini), string(hook.Cursor)}
}

const namePrograms = "Name claude, codex, gemini or cursor."

func oneProgram(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef(namePrograms, "`%s` takes one agent program", command.CommandPath())
	}
	return nil
}

func programNamed(name string) (hook.Program, error) {
	program, known := hook.ParseProgram(name)
	if !known {
		return "", usagef(namePrograms, "there is no hook for %q", name)
	}
	return program, nil
}
