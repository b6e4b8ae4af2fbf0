package agree

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/grants"
)

// reportSeatAgreement never says "signed": no person did.
func reportSeatAgreement(a *cli.App, asked api.TeamAsked) {
	request := asked.Request
	line := cli.Object{"status": "allowed", "id": request.Statement, "statement": request.Statement, "right": asked.Right}
	a.Done(line, "%s: in force as this seat's own agreement, under its right %s (%s)", request.Title, asked.Right, request.Statement.Short())
}

func showProposed(a *cli.App, proposal api.Proposal) error {
	a.Emit(cli.Object{"status": api.Pending, "id": proposal.ID, "confirmers": proposal.Confirmers})
	if !a.JSON {
		a.ShowRequest(proposal.Shown)
		a.Say("Not in force yet. %s must read it with `assent confirm`, then run: assent confirm %s", strings.Join(proposal.Confirmers, " or "), proposal.ID.Short())
	}
	return exit.Code(exit.Ask)
}

func ConfirmCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "confirm [ID]",
		Short: "As a second owner, read or confirm another's change to the team",
		Long: `For a seat that may grant, where the team file sets "confirm". Without ID, show
each waiting change as the verifier computed it. With ID, put that one in force.`,
		Example: `  assent confirm
  assent confirm 3f9c2a71d04e`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if os.Getenv(caller.SeatTokenVariable) == "" {
				return approve.Denied.Refuse("An owner signs a change instead: assent agree", "only a seat started by `assent run` can confirm")
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return listProposals(command.Context(), a, c)
			}
			asked, err := c.Confirm(command.Context(), args[0])
			if err == nil {
				reportSeatAgreement(a, asked)
			}
			return err
		},
	}
}

func listProposals(ctx context.Context, a *cli.App, c *client.Client) error {
	proposals, err := c.Proposals(ctx)
	if err != nil {
		return err
	}
	if a.Emit(cli.Object{"status": "ok", "proposals": proposals}); a.JSON {
		return nil
	}
	for _, proposal := range proposals {
		a.ShowRequest(proposal.Shown)
		a.Print("Proposed by %s. %s can confirm it: assent confirm %s", proposal.Seat, strings.Join(proposal.Confirmers, " or "), proposal.ID.Short())
	}
	if len(proposals) == 0 {
		a.Print("No change is waiting for confirmation.")
	}
	return nil
}

func AllowCreateCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var ceilings grants.Ceilings
	var launches []string
	command := &cobra.Command{
		Use:   "allow-create SEAT --under FOLDER",
		Short: "Let a seat give new projects their first agreement",
		Long: `Ask the owner to give a seat of the current team the right "create" on this
machine. The seat can then agree to new teams by itself, within these ceilings,
and with no seat that holds more than it does. Revoking the right ends them all.`,
		Example: `  assent allow-create lead --under ~/experiments --teams 3 --launch claude --launch "codex exec"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := resolveCeilings(&ceilings, launches); err != nil {
				return err
			}
			return allowCreate(command.Context(), a, api.AllowCreate{Asking: flags.Asking(), Seat: args[0], Ceilings: ceilings}, flags)
		},
	}
	set := command.Flags()
	set.StringArrayVar(&ceilings.Under, "under", nil, "a `folder` that the new projects must lie in; may be repeated")
	set.IntVar(&ceilings.Teams, "teams", 1, "how many teams it may create, in all")
	set.StringArrayVar(&launches, "launch", nil, "an exact launch `command` for their seats; may be repeated (default the seat's own)")
	set.BoolVar(&ceilings.Start, "start", false, "it may start their seats")
	set.BoolVar(&ceilings.LeadGrant, "lead-grant", false, "the lead of each new team may be its second owner")
	flags.AddTo(command)
	return command
}

func resolveCeilings(ceilings *grants.Ceilings, launches []string) (err error) {
	for i, folder := range ceilings.Under {
		if ceilings.Under[i], err = project.Resolve(folder); err != nil {
			return err
		}
	}
	for _, launch := range launches {
		words, err := shell.Fields(launch, func(string) string { return "" })
		if err != nil || strings.Contains(launch, "$") {
			return exit.Usagef("Give the words of one command, without variables.", "%q is not a launch command", launch)
		}
		ceilings.Launch = append(ceilings.Launch, words)
	}
	return nil
}

func allowCreate(ctx context.Context, a *cli.App, in api.AllowCreate, flags cli.AskFlags) error {
	p, err := projects.Enclosing()
	if err != nil {
		return err
	}
	c, err := caller.Client()
	if err != nil {
		return err
	}
	in.Project = p.Folder
	request, err := c.AllowCreate(ctx, in)
	if err == nil {
		request, err = a.Await(ctx, c, request, flags)
	}
	if err == nil {
		a.Done(cli.SignedLine(request), "%s may create teams. To end that, and those teams: assent revoke %s", in.Seat, request.Statement.Short())
	}
	return err
}
