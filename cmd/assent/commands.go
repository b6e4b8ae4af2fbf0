package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/command/agree"
	"example.com/assent/cmd/assent/internal/command/audit"
	"example.com/assent/cmd/assent/internal/command/decide"
	"example.com/assent/cmd/assent/internal/command/devices"
	"example.com/assent/cmd/assent/internal/command/gate"
	"example.com/assent/cmd/assent/internal/command/hook"
	"example.com/assent/cmd/assent/internal/command/notify"
	"example.com/assent/cmd/assent/internal/command/receipt"
	"example.com/assent/cmd/assent/internal/command/revoke"
	"example.com/assent/cmd/assent/internal/command/run"
	"example.com/assent/cmd/assent/internal/command/setup"
	"example.com/assent/cmd/assent/internal/command/status"
	"example.com/assent/cmd/assent/internal/command/summary"
)

// The groups in which help lists the commands.
const (
	groupSetup  = "setup"
	groupGrants = "grants"
	groupAgents = "agents"
	groupRecord = "record"
)

// commandFor spares the hook, which every call of an agent waits for, the making of all other commands.
func commandFor(a *cli.App, args []string) *cobra.Command {
	if len(args) == 0 || args[0] != "hook" {
		return rootCommand(a)
	}
	root := bareRoot(a)
	root.AddCommand(hook.Commands(a)...)
	return root
}

func bareRoot(a *cli.App) *cobra.Command {
	root := &cobra.Command{
		Use:   "assent",
		Short: "Make every grant to an AI agent a passkey signature",
		Long: `An agent on your machine runs as you, so a "yes" typed there proves nothing.
Assent shows each grant as a QR code. You read it on your phone and sign it with
a passkey, and nothing takes effect without that signature.

Exit codes: 0 yes, 1 fault, 2 usage or invalid file, 3 refused, 4 needs a signature.`,
		Example: `  assent init                # set everything up
  assent agree AGENTS.md     # ask for a signature over a file
  assent verify AGENTS.md    # succeed only while it is agreed and unchanged
  assent exec -- npm publish # ask for one command, then run it once`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			a.Started = err == nil
			return err
		},
	}
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.PersistentFlags().BoolVar(&a.JSON, "json", false, "print one JSON object a line")
	cobra.EnableCommandSorting = false
	return root
}

func rootCommand(a *cli.App) *cobra.Command {
	root := bareRoot(a)
	steps := setup.Steps{Pair: devices.Pair, AgreeTeam: agree.AgreeTeam, OfferHooks: hook.OfferHooks}
	sections := []status.Section{status.Teams, gate.Status, status.Runs, notify.Status, devices.Status}
	for _, group := range []struct {
		id, title string
		commands  []*cobra.Command
	}{
		{groupSetup, "Set up:", slices.Concat([]*cobra.Command{
			setup.InitCommand(a, steps), devices.PairCommand(a), devices.ConnectCommand(a), setup.ServeCommand(a), setup.ServiceCommand(a), setup.PageCommand(a),
			devices.Command(a), devices.RulesCommand(a), devices.BackupCommand(a), devices.RestoreCommand(a), devices.ClockCommand(a), devices.MoveCommand(a), setup.UninstallCommand(a),
		}, notify.Commands(a))},
		{groupGrants, "Ask, check and take back:", []*cobra.Command{
			agree.Command(a), agree.VerifyCommand(a), run.ExecCommand(a), revoke.Command(a),
			revoke.StopCommand(a), agree.ConfirmCommand(a), agree.AllowCreateCommand(a),
		}},
		{groupAgents, "Teams of agents:", slices.Concat(gate.Commands(a), run.Commands(a), hook.Commands(a), decide.Commands(a))},
		{groupRecord, "Look and prove:", slices.Concat(
			[]*cobra.Command{status.Command(a, sections...), summary.Command(a)}, audit.Commands(a), []*cobra.Command{receipt.Command(a), receipt.TrustCommand(a), agree.PipelineTokenCommand(a)})},
	} {
		root.AddGroup(&cobra.Group{ID: group.id, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.id
			root.AddCommand(command)
		}
	}
	root.AddCommand(versionCommand(a))
	return root
}
