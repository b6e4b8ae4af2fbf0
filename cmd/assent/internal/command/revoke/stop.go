package revoke

import (
	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/projects"
)

func StopCommand(a *cli.App) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "stop [TEAM|--all]",
		Short: "Stop a team now; only a signature resumes it",
		Long: `Stop a team: every next action of its seats is refused, and those started by
"assent run" are ended. It needs no signature. Only "assent agree" resumes it.

TEAM defaults to the team of the current folder. --all stops every team on this
machine, and suspends its file agreements and other grants too.`,
		Example: `  assent stop
  assent stop shop
  assent stop --all`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			what, err := stopTarget(args, all)
			if err != nil {
				return err
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			taken, err := c.Stop(command.Context(), what)
			if err != nil {
				return err
			}
			reportStop(a, taken, all)
			return nil
		},
	}
	command.Flags().BoolVar(&all, "all", false, "stop everything on this machine")
	return command
}

func stopTarget(args []string, all bool) (api.Stop, error) {
	switch {
	case all && len(args) > 0:
		return api.Stop{}, exit.Usagef("Give one of them.", "a team's name and --all cannot go together")
	case all:
		return api.Stop{All: true}, nil
	case len(args) > 0:
		return api.Stop{Team: args[0]}, nil
	}
	p, err := projects.Enclosing()
	return api.Stop{Project: p.Folder}, err
}

func reportStop(a *cli.App, taken api.TakenBack, all bool) {
	if taken.Statement.IsZero() {
		a.Done(cli.Object{"status": "stopped"}, "The team was already stopped or revoked.")
		return
	}
	a.Emit(cli.Object{"status": "stopped", "statement": taken.Statement})
	if all {
		a.Print("%s Stopped everything on this machine. Only a signature resumes: tap Resume on the page.", cli.Paint(cli.Green, "✓"))
		return
	}
	for _, subject := range taken.Subjects {
		a.Print("%s Stopped the team in %s. Only a signature resumes: tap Resume on the page, or run assent agree", cli.Paint(cli.Green, "✓"), subject.Name)
	}
}
