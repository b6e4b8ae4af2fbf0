// Package notify holds the notify commands.
package notify

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/input"
	"example.com/assent/notify"
)

const noChannelAdvice = "No channel tells the owner of requests. Turn on Notifications on the page, or run `assent notify add`."

func Commands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{cli.ParentOf("notify", "Choose how the owner is told of requests and changes",
		notifyAddCommand(a), notifyListCommand(a), notifyTestCommand(a), notifyRemoveCommand(a))}
}

func notifyAddCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var name, secretFile string
	command := &cobra.Command{
		Use:   "add ntfy|webhook URL",
		Short: "Ask an owner to send notifications to an ntfy topic or a webhook",
		Long: `Ask an owner to send notifications to an ntfy topic or a webhook. Anyone who knows
an open ntfy topic can read it, so choose a long random one. With - as URL, the
address is read from standard input. Web Push is turned on from the page.`,
		Example: `  assent notify add ntfy https://ntfy.example.org/k3v9x0qj7m2w --name phone
  assent notify add webhook https://example.org/hooks/assent`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			to, madeSecret, err := destination(args, secretFile)
			if err != nil {
				return err
			}
			request, err := a.AskSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				request, err := c.AddChannel(ctx, api.AddChannel{Asking: flags.Asking(), Destination: to, Name: name})
				if err == nil && madeSecret {
					a.Say("The receiver checks messages with this secret. It is not shown again: %s", cli.Paint(cli.Bold, to.Secret))
				}
				return request, err
			})
			if err != nil {
				return err
			}
			line := cli.SignedLine(request)
			if madeSecret {
				line["secret"] = to.Secret
			}
			a.Done(line, "Added. A first message is on its way; `assent notify list` shows how delivery goes.")
			return nil
		},
	}
	flags.AddTo(command)
	command.Flags().StringVar(&name, "name", "", "what to call the channel (default: its type)")
	command.Flags().StringVar(&secretFile, "secret-file", "", "a file, or -, with an ntfy access token or a webhook's whsec_ secret (default for a webhook: make one)")
	return command
}

func destination(args []string, secretFile string) (to api.Destination, madeSecret bool, err error) {
	switch to.Type = args[0]; {
	case to.Type == notify.WebPush:
		return to, false, exit.Usagef("Open the page on that device, sign in, and choose Notifications.", "only a browser can subscribe to Web Push")
	case to.Type != notify.Ntfy && to.Type != notify.Webhook || len(args) != 2:
		return to, false, exit.Usagef("See `assent notify add --help`.", "give the type of channel, ntfy or webhook, and then its URL")
	}
	if to.URL = args[1]; to.URL == "-" {
		to.URL, err = readSecret("-")
	}
	if err == nil && secretFile != "" {
		to.Secret, err = readSecret(secretFile)
	} else if madeSecret = to.Type == notify.Webhook; madeSecret {
		key := make([]byte, 32)
		rand.Read(key)
		to.Secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	}
	return to, madeSecret, err
}

// readSecret reads one short line from a file, or for "-" from standard input.
func readSecret(name string) (string, error) {
	const next, limit = "Give a file that holds only that one line.", 4096
	file, err := input.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return "", exit.Usagef(next, "%v", err)
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if secret == "" {
		return "", exit.Usagef(next, "%s is empty", file.Name())
	}
	return secret, nil
}

func notifyRemoveCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:     "remove NAME",
		Short:   "Ask an owner to stop notifications on a channel",
		Example: `  assent notify remove phone`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := a.AskSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				return c.RemoveChannel(ctx, api.NamedChannel{Asking: flags.Asking(), Name: args[0]})
			})
			if err == nil {
				a.Done(cli.SignedLine(request), "Removed %s.", args[0])
			}
			return err
		},
	}
	flags.AddTo(command)
	return command
}

func notifyListCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Show the channels, and how delivery is going",
		Example: `  assent notify list`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			channels, err := c.Channels(command.Context())
			if err == nil && len(channels) == 0 {
				a.Print(noChannelAdvice)
			}
			for _, channel := range channels {
				a.Emit(channel)
				printChannel(a, "", channel)
			}
			return err
		},
	}
}

func notifyTestCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "test [NAME]",
		Short:   "Send a message now, on one channel or all",
		Example: `  assent notify test`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			channels, err := c.TestChannels(command.Context(), strings.Join(args, ""))
			if err == nil && len(channels) == 0 {
				return exit.Usagef("Turn on Notifications on the page, or run `assent notify add`.", "there is no channel to test")
			}
			for _, channel := range channels {
				a.Emit(channel)
				printChannel(a, "", channel)
			}
			if slices.ContainsFunc(channels, func(c api.Channel) bool { return c.Error != "" }) {
				return exit.Code(exit.Fault)
			}
			return err
		},
	}
}

func printChannel(a *cli.App, indent string, c api.Channel) {
	state := cli.Paint(cli.Green, "nothing sent yet")
	switch {
	case c.State == "gone":
		state = cli.Paint(cli.Red, fmt.Sprintf("gone since %s: %s. Remove it, and add it again.", cli.ClockTime(c.Since), c.Error))
	case c.Error != "":
		state = cli.Paint(cli.Red, fmt.Sprintf("failing since %s: %s", cli.ClockTime(c.Since), c.Error))
	case !c.Delivered.IsZero():
		state = cli.Paint(cli.Green, "delivered "+cli.ClockTime(c.Delivered))
	}
	a.Print("%s%s (%s): %s", indent, cli.Paint(cli.Bold, c.Name), c.Type, state)
	if !c.Retry.IsZero() {
		a.Print("%s  %d waiting; next attempt in %s", indent, c.Waiting, cli.TimeLeft(c.Retry))
	}
}

func Status(ctx context.Context, a *cli.App, c *client.Client, line cli.Object) error {
	channels, err := c.Channels(ctx)
	if err != nil {
		return err
	}
	if line["channels"] = channels; len(channels) == 0 {
		a.Print("\n%s", cli.Paint(cli.Dim, noChannelAdvice))
		return nil
	}
	a.Print("\n%s", cli.Paint(cli.Bold, "Notifications"))
	for _, channel := range channels {
		printChannel(a, "  ", channel)
	}
	return nil
}
