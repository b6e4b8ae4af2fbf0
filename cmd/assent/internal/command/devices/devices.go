// Package devices holds the commands about who may sign: pair, connect, devices, rules, backup and restore.
package devices

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/when"
)

func Command(a *cli.App) *cobra.Command {
	command := &cobra.Command{
		Use:   "devices",
		Short: "List and change people, passkeys and machines",
		Long:  "List people, passkeys and machines. Every change needs a signature; `assent pair`\nadds a passkey, and a paper key is made on the page.",
		Example: `  assent devices
  assent devices retire "Old phone"
  assent devices stolen 3f9c2a71 --since 6h`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return listDevices(command.Context(), a) },
	}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List people, passkeys and machines", Example: "  assent devices list --json", Args: cobra.NoArgs, RunE: command.RunE},
		alterCommand(a, approve.KindKeyRetire, "retire KEY", "Remove a passkey, keeping what it signed", `"Old phone"`),
		stolenCommand(a),
		inviteCommand(a),
		alterCommand(a, approve.KindPersonRemove, "remove-person NAME", "Remove a person, with their passkeys and machines", "NAME"),
		alterCommand(a, approve.KindMachineRevoke, "revoke-machine MACHINE", "End a machine's token and all its grants", "build-box"),
		alterCommand(a, approve.KindRecoveryCancel, "cancel-recovery ID", "Cancel a recovery by paper key", "3f9c2a71d04e"),
		replaceKeyCommand(a),
	)
	return command
}

// alterCommand makes a command that asks for one step about one target.
func alterCommand(a *cli.App, kind, use, short, sample string) *cobra.Command {
	var flags cli.AskFlags
	var insist bool
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
		return alter(command.Context(), a, api.Alter{Kind: kind, Target: args[0], Insist: insist}, flags)
	}}
	if kind == approve.KindKeyRetire || kind == approve.KindPersonRemove {
		command.Flags().BoolVar(&insist, "insist", false, "ask even if it locks a signing rule, which may be for good")
	}
	parent := "devices"
	if kind == approve.KindRuleRemove {
		parent = "rules"
	}
	command.Example = "  assent " + parent + " " + command.Name() + " " + sample
	flags.AddTo(command)
	return command
}

func alter(ctx context.Context, a *cli.App, in api.Alter, flags cli.AskFlags) error {
	c, err := caller.Client()
	if err != nil {
		return err
	}
	request, err := awaitStep(ctx, a, c, in, flags)
	if err == nil {
		a.Done(cli.SignedLine(request), "Signed: %s", request.Title)
	}
	return err
}

func awaitStep(ctx context.Context, a *cli.App, c *client.Client, in api.Alter, flags cli.AskFlags) (api.Request, error) {
	in.Asking = flags.Asking()
	request, err := c.Alter(ctx, in)
	if err != nil {
		return request, err
	}
	request, err = a.Await(ctx, c, request, flags)
	// The step may have ended this machine's own token, with which it would read the proof.
	if problem, ok := errors.AsType[*api.Error](err); ok && request.State == api.Signed && problem.Status == http.StatusUnauthorized {
		return request, nil
	}
	return request, err
}

func stolenCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var since string
	command := &cobra.Command{
		Use:   "stolen KEY --since WHEN",
		Short: "Remove a passkey, and cancel what it granted since a point",
		Long: `Remove a passkey and cancel every grant that it signed since WHEN, with the people,
passkeys and machines that it admitted; the request names them. Its revocations
stay. Another passkey must sign. WHEN is a time ago (6h), a local date or time
(2026-03-01 14:30), or "always".`,
		Example: "  assent devices stolen Phone --since 6h",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var point when.Moment
			if since != "always" && point.Set(since) != nil {
				return exit.Usagef(`Give --since a time ago (6h, 2d), a date or time (2026-03-01 14:30), or "always".`, "%q is not a point in time", since)
			}
			return alter(command.Context(), a, api.Alter{Kind: approve.KindKeyStolen, Target: args[0], Since: time.Time(point)}, flags)
		},
	}
	command.Flags().StringVar(&since, "since", "", "the last moment at which the passkey was surely safe")
	flags.AddTo(command)
	return command
}

func inviteCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var role string
	command := &cobra.Command{
		Use:   "invite NAME",
		Short: "Invite a person, as an approver or an owner",
		Long: `Print a one-time link for a new person. They create a passkey with it; then an
owner compares the fingerprint with them and approves. An approver counts only
under a signing rule that names them.`,
		Example: "  assent devices invite NAME --role owner",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if role != approve.Owner && role != approve.Approver {
				return exit.Usagef("Use --role approver or --role owner.", "%q is not a role", role)
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			return Pair(command.Context(), a, c, api.Pair{Person: args[0], Role: role}, flags)
		},
	}
	command.Flags().StringVar(&role, "role", approve.Approver, "approver or owner")
	flags.AddTo(command)
	return command
}

func replaceKeyCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:     "replace-verifier-key",
		Short:   "Replace the verifier's signing key, which ends every token",
		Long:    "Replace the verifier's signing key. Grants stay; every token ends, so each machine,\nthis one too, must then run `assent connect` and have an owner sign.",
		Example: "  assent devices replace-verifier-key && assent connect",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := alter(command.Context(), a, api.Alter{Kind: approve.KindVerifierReplace}, flags); err != nil {
				return err
			}
			a.Print("Every token has ended. Run `assent connect` on each machine, this one too.")
			return nil
		},
	}
	flags.AddTo(command)
	return command
}

func fetchDevices(ctx context.Context) (api.Devices, error) {
	c, err := caller.Client()
	if err != nil {
		return api.Devices{}, err
	}
	return c.Devices(ctx)
}

func listDevices(ctx context.Context, a *cli.App) error {
	devices, err := fetchDevices(ctx)
	if err != nil {
		return err
	}
	a.Emit(devices)
	for _, person := range devices.People {
		paper := "no paper key"
		if person.PaperKey {
			paper = "has a paper key"
		}
		a.Print("%s (%s, %s)", cli.Paint(cli.Bold, person.Name), person.Role, paper)
		for _, key := range person.Keys {
			details := []string{key.Origin, "not synced", "last used " + cli.ClockTime(key.LastUsed)}
			if key.Synced {
				details[1] = "synced"
			}
			if key.LastUsed.IsZero() {
				details = details[:2]
			}
			a.Print("  %s  %s  %s", key.Handle, key.Name, cli.Paint(cli.Dim, strings.Join(details, ", ")))
		}
	}
	a.Print("\n%s", cli.Paint(cli.Bold, "Machines"))
	for _, machine := range devices.Machines {
		a.Print("  %s  %s  %s", machine.ID, machine.Name, cli.Paint(cli.Dim, "asks as "+nameOf(devices, machine.Person)))
	}
	printRecoveries(a, devices)
	return nil
}

func nameOf(devices api.Devices, id string) string {
	for _, person := range devices.People {
		if person.ID == id {
			return person.Name
		}
	}
	return "someone who was removed"
}

func printRecoveries(a *cli.App, devices api.Devices) {
	for _, recovery := range devices.Recoveries {
		a.Print("\n%s The paper key of %s was used. It replaces their passkeys at %s.\n  To cancel: assent devices cancel-recovery %s",
			cli.Paint(cli.Red, "!"), nameOf(devices, recovery.Key.Person), cli.ClockTime(recovery.Due), recovery.ID[:min(12, len(recovery.ID))])
	}
}

func Status(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error {
	devices, err := c.Devices(ctx)
	line["recoveries"] = devices.Recoveries
	printRecoveries(a, devices)
	return err
}
