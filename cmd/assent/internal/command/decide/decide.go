// Package decide holds the decide and memory commands.
package decide

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/projects"
)

func Commands(a *cli.App) []*cobra.Command {
	decide := cli.ParentOf("decide", "Put a question to agents and people, and keep their answers",
		decideOpenCommand(a), decideListCommand(a), decideAnswerCommand(a), decideLendCommand(a),
		decideCloseCommand(a), decideShowCommand(a), decideRulesCommand(a))
	memory := cli.ParentOf("memory", "Keep what a team has learned, once someone accepts it",
		memoryProposeCommand(a), memoryAcceptCommand(a), memoryListCommand(a), memoryShowCommand(a),
		memoryCorrectCommand(a), memoryRemoveCommand(a), memoryBriefCommand(a))
	return []*cobra.Command{decide, memory}
}

// A teamCall is one command's dealings with the team of the current folder.
type teamCall struct {
	ctx    context.Context
	client *client.Client
	team   api.InTeam
	// checkout is the project's folder, or its counterpart in a worktree.
	checkout string
	// adrift is set if the project's folder is not known, and checkout is only the current one.
	adrift bool
}

// needProject refuses to take the current folder for the project's.
func (call teamCall) needProject() error {
	if call.adrift {
		return exit.Usagef("Run it from the project's own folder, or ask the owner to.", "this seat cannot see the team file from %s, so the project's folder is not known", call.checkout)
	}
	return nil
}

// inTeam gives a command the --seat flag, and runs it in the team of the current folder.
func inTeam(a *cli.App, command *cobra.Command, run func(call teamCall, args []string) error) *cobra.Command {
	seat := command.Flags().String("seat", "", "speak as this seat, with its name marked as not verified; not needed inside a run")
	command.RunE = func(command *cobra.Command, args []string) error {
		call := teamCall{ctx: command.Context(), team: api.InTeam{Seat: *seat}}
		p, err := projects.Enclosing()
		if err != nil && os.Getenv(caller.SeatTokenVariable) != "" {
			// A contained seat may not see the team file. Its token names the team.
			p.Checkout, err = os.Getwd()
			call.adrift = true
		}
		if err != nil {
			return err
		}
		if call.client, err = caller.Client(); err != nil {
			return err
		}
		call.team.Project, call.checkout = p.Folder, p.Checkout
		return run(call, args)
	}
	return command
}

// awaitOutcome waits for the request, if it is one, and reports who did it. A seat's word is never called signed.
func awaitOutcome(a *cli.App, call teamCall, request api.Request, flags cli.AskFlags) error {
	if request.ID == "" {
		a.Done(cli.Object{"status": "recorded", "statement": request.Statement}, "Recorded: %s.", request.Title)
		return nil
	}
	signed, err := a.Await(call.ctx, call.client, request, flags)
	if err == nil {
		a.Done(cli.SignedLine(signed), "Signed: %s.", request.Title)
	}
	return err
}
