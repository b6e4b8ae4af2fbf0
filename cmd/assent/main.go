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
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) (code int) {
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	defer func() {
		// Go's own exit code for a panic is 2, which here means bad usage.
		if cause := recover(); cause != nil {
			code = a.exit(fmt.Errorf("internal error: %v", cause))
		}
	}()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(context.Background())
	if err != nil && !a.started {
		// Flags after a bad one are never parsed.
		a.json = a.json || slices.Contains(args, "--json")
		if _, explained := errors.AsType[*usageError](err); !explained {
			err = usagef("See `"+command.CommandPath()+" --help`.", "%s", usageInWords(command, err))
		}
	}
	return a.exit(err)
}

// usageInWords replaces cobra's count of arguments with the form that the command takes.
func usageInWords(command *cobra.Command, err error) string {
	if !strings.Contains(err.Error(), " arg(s)") {
		return err.Error()
	}
	return "this command is written: " + command.Parent().CommandPath() + " " + command.Use
}

// The groups in which help lists the commands.
const (
	groupSetup  = "setup"
	groupGrants = "grants"
	groupAgents = "agents"
	groupRecord = "record"
)

func (a *app) rootCommand() *cobra.Command {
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
			a.started = err == nil
			return err
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object a line")
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		id, title string
		commands  []*cobra.Command
	}{
		{groupSetup, "Set up:", slices.Concat(a.setupCommands(), a.authorityCommands(), a.notifyCommands())},
		{groupGrants, "Ask, check and take back:", slices.Concat(
			[]*cobra.Command{a.agreeCommand(), a.verifyCommand(), a.execCommand(), a.revokeCommand()}, a.teamCommands())},
		{groupAgents, "Teams of agents:", slices.Concat(a.gateCommands(), a.runCommands(), a.hookCommands(), a.decisionCommands())},
		{groupRecord, "Look and prove:", slices.Concat(
			[]*cobra.Command{a.statusCommand()}, a.auditCommands(), []*cobra.Command{a.receiptCommand(), a.trustCommand(), a.pipelineTokenCommand()})},
	} {
		root.AddGroup(&cobra.Group{ID: group.id, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.id
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.versionCommand())
	return root
}

// parentOf makes a command that only holds others. Cobra would answer an unknown
// subcommand with help and exit code 0, which here means yes.
func parentOf(use, short string, children ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			command.SetOut(command.ErrOrStderr())
			return errors.Join(command.Help(), usagef("Choose one of the commands above.", "`%s` needs a command", command.CommandPath()))
		},
	}
	parent.AddCommand(children...)
	return parent
}
