package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
)

// machineClient returns the client for a command that only a machine can carry
// out. Inside a seat it first checks that the seat may give that team command.
// Only an uncontained seat can read the machine's token, with or without this
// check, which therefore holds against a mistake.
func (a *app) machineClient(ctx context.Context, p project.Project, command string) (*client.Client, error) {
	c, err := a.client()
	if err != nil || os.Getenv(seatTokenVariable) == "" {
		return c, err
	}
	if err := c.May(ctx, api.TeamCommand{Project: p.Folder, Command: command}); err != nil {
		return nil, err
	}
	state, err := home.Dir()
	if _, unseen := os.Stat(state); err != nil || unseen != nil {
		return nil, approve.Denied.Refuse("Ask the owner to do it.", "%s needs this machine's state folder, which a contained seat cannot reach", command)
	}
	return client.New(client.Config{Home: state})
}

// reportSeatAgreement never says "signed": no person did.
func (a *app) reportSeatAgreement(asked api.TeamAsked) {
	request := asked.Request
	line := object{"status": "allowed", "id": request.Statement, "statement": request.Statement, "right": asked.Right}
	a.done(line, "%s: in force as this seat's own agreement, under its right %s (%s)", request.Title, asked.Right, request.Statement.Short())
}

func (a *app) showProposed(proposal api.Proposal) error {
	a.emit(object{"status": api.Pending, "id": proposal.ID, "confirmers": proposal.Confirmers})
	if !a.json {
		a.showRequest(proposal.Shown)
		a.say("Not in force yet. %s must read it with `assent confirm`, then run: assent confirm %s", strings.Join(proposal.Confirmers, " or "), proposal.ID.Short())
	}
	return exitCode(exitAsk)
}

func (a *app) confirmCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "confirm [ID]",
		Short: "As a second owner, read or confirm another's change to the team",
		Long: `For a seat that may grant, where the team file sets "confirm". Without ID, show
each waiting change as the verifier computed it. With ID, put that one in force.`,
		Example: `  assent confirm
  assent confirm 3f9c2a71d04e`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if os.Getenv(seatTokenVariable) == "" {
				return approve.Denied.Refuse("An owner signs a change instead: assent agree", "only a seat started by `assent run` can confirm")
			}
			c, err := a.client()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.listProposals(command.Context(), c)
			}
			asked, err := c.Confirm(command.Context(), args[0])
			if err == nil {
				a.reportSeatAgreement(asked)
			}
			return err
		},
	}
}

func (a *app) listProposals(ctx context.Context, c *client.Client) error {
	proposals, err := c.Proposals(ctx)
	if err != nil {
		return err
	}
	if a.emit(object{"status": "ok", "proposals": proposals}); a.json {
		return nil
	}
	for _, proposal := range proposals {
		a.showRequest(proposal.Shown)
		a.print("Proposed by %s. %s can confirm it: assent confirm %s", proposal.Seat, strings.Join(proposal.Confirmers, " or "), proposal.ID.Short())
	}
	if len(proposals) == 0 {
		a.print("No change is waiting for confirmation.")
	}
	return nil
}

func (a *app) allowCreateCommand() *cobra.Command {
	var flags askFlags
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
			return a.allowCreate(command.Context(), api.AllowCreate{Asking: flags.asking(), Seat: args[0], Ceilings: ceilings}, flags)
		},
	}
	set := command.Flags()
	set.StringArrayVar(&ceilings.Under, "under", nil, "a `folder` that the new projects must lie in; may be repeated")
	set.IntVar(&ceilings.Teams, "teams", 1, "how many teams it may create, in all")
	set.StringArrayVar(&launches, "launch", nil, "an exact launch `command` for their seats; may be repeated (default the seat's own)")
	set.BoolVar(&ceilings.Start, "start", false, "it may start their seats")
	set.BoolVar(&ceilings.LeadGrant, "lead-grant", false, "the lead of each new team may be its second owner")
	flags.addTo(command)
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
			return usagef("Give the words of one command, without variables.", "%q is not a launch command", launch)
		}
		ceilings.Launch = append(ceilings.Launch, words)
	}
	return nil
}

func (a *app) allowCreate(ctx context.Context, in api.AllowCreate, flags askFlags) error {
	p, err := enclosingProject()
	if err != nil {
		return err
	}
	c, err := a.client()
	if err != nil {
		return err
	}
	in.Project = p.Folder
	request, err := c.AllowCreate(ctx, in)
	if err == nil {
		request, err = a.await(ctx, c, request, flags)
	}
	if err == nil {
		a.done(signedLine(request), "%s may create teams. To end that, and those teams: assent revoke %s", in.Seat, request.Statement.Short())
	}
	return err
}
