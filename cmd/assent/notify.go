package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/notify"
)

const noChannelAdvice = "No channel tells the owner of requests. Turn on Notifications on the page, or run `assent notify add`."

func (a *app) notifyCommands() []*cobra.Command {
	return []*cobra.Command{parentOf("notify", "Choose how the owner is told of requests and changes",
		a.notifyAddCommand(), a.notifyListCommand(), a.notifyTestCommand(), a.notifyRemoveCommand())}
}

func (a *app) notifyAddCommand() *cobra.Command {
	var flags askFlags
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
			request, err := a.askSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				request, err := c.AddChannel(ctx, api.AddChannel{Asking: flags.asking(), Destination: to, Name: name})
				if err == nil && madeSecret {
					a.say("The receiver checks messages with this secret. It is not shown again: %s", paint(bold, to.Secret))
				}
				return request, err
			})
			if err != nil {
				return err
			}
			line := signedLine(request)
			if madeSecret {
				line["secret"] = to.Secret
			}
			a.done(line, "Added. A first message is on its way; `assent notify list` shows how delivery goes.")
			return nil
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&name, "name", "", "what to call the channel (default: its type)")
	command.Flags().StringVar(&secretFile, "secret-file", "", "a file, or -, with an ntfy access token or a webhook's whsec_ secret (default for a webhook: make one)")
	return command
}

// askSigned opens a request and waits for its signature.
func (a *app) askSigned(ctx context.Context, flags askFlags, open func(context.Context, *client.Client) (api.Request, error)) (api.Request, error) {
	c, err := a.client()
	if err != nil {
		return api.Request{}, err
	}
	request, err := open(ctx, c)
	if err != nil {
		return request, err
	}
	return a.await(ctx, c, request, flags)
}

func destination(args []string, secretFile string) (to api.Destination, madeSecret bool, err error) {
	switch to.Type = args[0]; {
	case to.Type == notify.WebPush:
		return to, false, usagef("Open the page on that device, sign in, and choose Notifications.", "only a browser can subscribe to Web Push")
	case to.Type != notify.Ntfy && to.Type != notify.Webhook || len(args) != 2:
		return to, false, usagef("See `assent notify add --help`.", "give the type of channel, ntfy or webhook, and then its URL")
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
	file, err := openInput(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return "", usagef(next, "%v", err)
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if secret == "" {
		return "", usagef(next, "%s is empty", file.Name())
	}
	return secret, nil
}

// openInput opens a file, or for "-" standard input.
func openInput(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, usagef("Check the file's name.", "%v", err)
	}
	return file, nil
}

func (a *app) notifyRemoveCommand() *cobra.Command {
	var flags askFlags
	command := &cobra.Command{
		Use:     "remove NAME",
		Short:   "Ask an owner to stop notifications on a channel",
		Example: `  assent notify remove phone`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := a.askSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				return c.RemoveChannel(ctx, api.NamedChannel{Asking: flags.asking(), Name: args[0]})
			})
			if err == nil {
				a.done(signedLine(request), "Removed %s.", args[0])
			}
			return err
		},
	}
	flags.addTo(command)
	return command
}

func (a *app) notifyListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Show the channels, and how delivery is going",
		Example: `  assent notify list`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			channels, err := c.Channels(command.Context())
			if err == nil && len(channels) == 0 {
				a.print(noChannelAdvice)
			}
			for _, channel := range channels {
				a.emit(channel)
				a.printChannel("", channel)
			}
			return err
		},
	}
}

func (a *app) notifyTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "test [NAME]",
		Short:   "Send a message now, on one channel or all",
		Example: `  assent notify test`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			channels, err := c.TestChannels(command.Context(), strings.Join(args, ""))
			if err == nil && len(channels) == 0 {
				return usagef("Turn on Notifications on the page, or run `assent notify add`.", "there is no channel to test")
			}
			for _, channel := range channels {
				a.emit(channel)
				a.printChannel("", channel)
			}
			if slices.ContainsFunc(channels, func(c api.Channel) bool { return c.Error != "" }) {
				return exitCode(exitFault)
			}
			return err
		},
	}
}

func (a *app) printChannel(indent string, c api.Channel) {
	state := paint(green, "nothing sent yet")
	switch {
	case c.State == "gone":
		state = paint(red, fmt.Sprintf("gone since %s: %s. Remove it, and add it again.", clockTime(c.Since), c.Error))
	case c.Error != "":
		state = paint(red, fmt.Sprintf("failing since %s: %s", clockTime(c.Since), c.Error))
	case !c.Delivered.IsZero():
		state = paint(green, "delivered "+clockTime(c.Delivered))
	}
	a.print("%s%s (%s): %s", indent, paint(bold, c.Name), c.Type, state)
	if !c.Retry.IsZero() {
		a.print("%s  %d waiting; next attempt in %s", indent, c.Waiting, timeLeft(c.Retry))
	}
}

func (a *app) notifyStatus(ctx context.Context, c *client.Client, line object) error {
	channels, err := c.Channels(ctx)
	if err != nil {
		return err
	}
	if line["channels"] = channels; len(channels) == 0 {
		a.print("\n%s", paint(dim, noChannelAdvice))
		return nil
	}
	a.print("\n%s", paint(bold, "Notifications"))
	for _, channel := range channels {
		a.printChannel("  ", channel)
	}
	return nil
}
