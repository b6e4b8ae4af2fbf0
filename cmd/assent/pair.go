package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
)

func (a *app) pairCommand() *cobra.Command {
	var flags askFlags
	var person string
	command := &cobra.Command{
		Use:   "pair",
		Short: "Add the first or a further passkey",
		Long: `Show a one-time link with which a device makes a passkey. Page and terminal
then show the same fingerprint. Whoever pairs first becomes the owner; after
that, a passkey that is already paired must approve each new one.`,
		Example: `  assent pair
  assent pair --person Ada --timeout 5m`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.client()
			if err != nil {
				return err
			}
			return a.pair(command.Context(), c, api.Pair{Person: person}, flags)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&person, "person", "", "the `name` of the person whose passkey it will be (default: this machine's owner)")
	return command
}

func (a *app) pair(ctx context.Context, c *client.Client, in api.Pair, flags askFlags) error {
	in.Asking, in.Machine = flags.asking(), machineName()
	request, err := c.Pair(ctx, in)
	if err != nil {
		return err
	}
	if request.Shown == nil && !a.json {
		a.say("%s", paint(bold, request.Title))
	}
	if request, err = a.await(ctx, c, request, flags); err != nil {
		return err
	}
	a.done(signedLine(request), "Paired. Fingerprint %s", request.Fingerprint)
	return nil
}

func machineName() string {
	if name, err := os.Hostname(); err == nil && name != "" {
		return name
	}
	return "this computer"
}
