package run

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/seat"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
	"example.com/assent/cmd/assent/internal/seat/outside"
)

// insideCommands are those that Assent and git start in a sandbox.
func insideCommands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{{
		Use: contain.RemoteCommand, Hidden: true, DisableFlagParsing: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			helper := outside.RemoteHelper{Socket: seat.SupervisorSocket, Remote: args[0], Stdout: a.Stdout, Stderr: a.Stderr}
			return helper.Serve(command.Context(), os.Stdin)
		},
	}, {
		Use: contain.GitCommand, Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			code, err := contain.RunGit(command.Context(), args)
			if err != nil {
				return err
			}
			return exit.Code(code)
		},
	}, {
		Use: contain.EditCommand, Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error { return contain.HoldForEdit(files, a.Stdout) },
	}, {
		Use: contain.RehearsalCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return bubblewrap.Act(a.Stdout) },
	}}
}
