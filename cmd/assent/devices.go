package main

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
	"example.com/assent/cmd/assent/internal/when"
)

func (a *app) authorityCommands() []*cobra.Command {
	return []*cobra.Command{a.devicesCommand(), a.rulesCommand(), a.backupCommand(), a.restoreCommand()}
}

func (a *app) devicesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "devices",
		Short: "List and change people, passkeys and machines",
		Long:  "List people, passkeys and machines. Every change needs a signature; `assent pair`\nadds a passkey, and a paper key is made on the page.",
		Example: `  assent devices
  assent devices retire "Old phone"
  assent devices stolen 3f9c2a71 --since 6h`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.listDevices(command.Context()) },
	}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List people, passkeys and machines", Example: "  assent devices list --json", Args: cobra.NoArgs, RunE: command.RunE},
		a.alterCommand(approve.KindKeyRetire, "retire KEY", "Remove a passkey, keeping what it signed", `"Old phone"`),
		a.stolenCommand(),
		a.inviteCommand(),
		a.alterCommand(approve.KindPersonRemove, "remove-person NAME", "Remove a person, with their passkeys and machines", "NAME"),
		a.alterCommand(approve.KindMachineRevoke, "revoke-machine MACHINE", "End a machine's token and all its grants", "build-box"),
		a.alterCommand(approve.KindRecoveryCancel, "cancel-recovery ID", "Cancel a recovery by paper key", "3f9c2a71d04e"),
		a.replaceKeyCommand(),
	)
	return command
}

// alterCommand makes a command that asks for one step about one target.
func (a *app) alterCommand(kind, use, short, sample string) *cobra.Command {
	var flags askFlags
	var insist bool
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
		return a.alter(command.Context(), api.Alter{Kind: kind, Target: args[0], Insist: insist}, flags)
	}}
	if kind == approve.KindKeyRetire || kind == approve.KindPersonRemove {
		command.Flags().BoolVar(&insist, "insist", false, "ask even if it locks a signing rule, which may be for good")
	}
	parent := "devices"
	if kind == approve.KindRuleRemove {
		parent = "rules"
	}
	command.Example = "  assent " + parent + " " + command.Name() + " " + sample
	flags.addTo(command)
	return command
}

func (a *app) alter(ctx context.Context, in api.Alter, flags askFlags) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	request, err := a.awaitStep(ctx, c, in, flags)
	if err == nil {
		a.done(signedLine(request), "Signed: %s", request.Title)
	}
	return err
}

func (a *app) awaitStep(ctx context.Context, c *client.Client, in api.Alter, flags askFlags) (api.Request, error) {
	in.Asking = flags.asking()
	request, err := c.Alter(ctx, in)
	if err != nil {
		return request, err
	}
	request, err = a.await(ctx, c, request, flags)
	// The step may have ended this machine's own token, with which it would read the proof.
	if problem, ok := errors.AsType[*api.Error](err); ok && request.State == api.Signed && problem.Status == http.StatusUnauthorized {
		return request, nil
	}
	return request, err
}

func (a *app) stolenCommand() *cobra.Command {
	var flags askFlags
	var since string
	command := &cobra.Command{
		Use:   "stolen KEY --since WHEN",
		Short: "Remove a passkey, and void what it granted since a point",
		Long: `Remove a passkey and void every grant that it signed since WHEN, with the people,
passkeys and machines that it admitted; the request names them. Its revocations
stay. Another passkey must sign. WHEN is a time ago (6h), a local date or time
(2026-03-01 14:30), or "always".`,
		Example: "  assent devices stolen Phone --since 6h",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var point when.Moment
			if since != "always" && point.Set(since) != nil {
				return usagef(`Give --since a time ago (6h, 2d), a date or time (2026-03-01 14:30), or "always".`, "%q is not a point in time", since)
			}
			return a.alter(command.Context(), api.Alter{Kind: approve.KindKeyStolen, Target: args[0], Since: time.Time(point)}, flags)
		},
	}
	command.Flags().StringVar(&since, "since", "", "the last moment at which the passkey was surely safe")
	flags.addTo(command)
	return command
}

func (a *app) inviteCommand() *cobra.Command {
	var flags askFlags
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
				return usagef("Use --role approver or --role owner.", "%q is not a role", role)
			}
			c, err := a.client()
			if err != nil {
				return err
			}
			return a.pair(command.Context(), c, api.Pair{Person: args[0], Role: role}, flags)
		},
	}
	command.Flags().StringVar(&role, "role", approve.Approver, "approver or owner")
	flags.addTo(command)
	return command
}

func (a *app) replaceKeyCommand() *cobra.Command {
	var flags askFlags
	command := &cobra.Command{
		Use:     "replace-verifier-key",
		Short:   "Replace the verifier's signing key, which ends every token",
		Long:    "Replace the verifier's signing key. Grants stay; every token ends, so each machine,\nthis one too, must then run `assent connect` and have an owner sign.",
		Example: "  assent devices replace-verifier-key && assent connect",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.alter(command.Context(), api.Alter{Kind: approve.KindVerifierReplace}, flags); err != nil {
				return err
			}
			a.print("Every token has ended. Run `assent connect` on each machine, this one too.")
			return nil
		},
	}
	flags.addTo(command)
	return command
}

func (a *app) devices(ctx context.Context) (api.Devices, error) {
	c, err := a.client()
	if err != nil {
		return api.Devices{}, err
	}
	return c.Devices(ctx)
}

func (a *app) listDevices(ctx context.Context) error {
	devices, err := a.devices(ctx)
	if err != nil {
		return err
	}
	a.emit(devices)
	for _, person := range devices.People {
		paper := "no paper key"
		if person.PaperKey {
			paper = "has a paper key"
		}
		a.print("%s (%s, %s)", paint(bold, person.Name), person.Role, paper)
		for _, key := range person.Keys {
			details := []string{key.Origin, "not synced", "last used " + clockTime(key.LastUsed)}
			if key.Synced {
				details[1] = "synced"
			}
			if key.LastUsed.IsZero() {
				details = details[:2]
			}
			a.print("  %s  %s  %s", key.Handle, key.Name, paint(dim, strings.Join(details, ", ")))
		}
	}
	a.print("\n%s", paint(bold, "Machines"))
	for _, machine := range devices.Machines {
		a.print("  %s  %s  %s", machine.ID, machine.Name, paint(dim, "asks as "+nameOf(devices, machine.Person)))
	}
	a.printRecoveries(devices)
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

func (a *app) printRecoveries(devices api.Devices) {
	for _, recovery := range devices.Recoveries {
		a.print("\n%s The paper key of %s was used. It replaces their passkeys at %s.\n  To cancel: assent devices cancel-recovery %s",
			paint(red, "!"), nameOf(devices, recovery.Key.Person), clockTime(recovery.Due), recovery.ID[:min(12, len(recovery.ID))])
	}
}

func (a *app) authorityStatus(ctx context.Context, c *client.Client, line object) error {
	devices, err := c.Devices(ctx)
	line["recoveries"] = devices.Recoveries
	a.printRecoveries(devices)
	return err
}
