package main

import (
	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/hook"
)

func (a *app) hookCommands() []*cobra.Command {
	return []*cobra.Command{parentOf("hook", "Gate an agent program's tool calls", a.hookInstallCommand(), a.hookUninstallCommand()), a.releaseCommand()}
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
