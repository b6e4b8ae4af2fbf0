package devices

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
)

func PairCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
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
			c, err := caller.Client()
			if err != nil {
				return err
			}
			return Pair(command.Context(), a, c, api.Pair{Person: person}, flags)
		},
	}
	flags.AddTo(command)
	command.Flags().StringVar(&person, "person", "", "the `name` of the person whose passkey it will be (default: this machine's owner)")
	return command
}

func Pair(ctx context.Context, a *cli.App, c *client.Client, in api.Pair, flags cli.AskFlags) error {
	in.Asking, in.Machine = flags.Asking(), machineName()
	request, err := c.Pair(ctx, in)
	if err != nil {
		return err
	}
	if request.Shown == nil && !a.JSON {
		a.Say("%s", cli.Paint(cli.Bold, request.Title))
	}
	if request, err = a.Await(ctx, c, request, flags); err != nil {
		return err
	}
	a.Done(cli.SignedLine(request), "Paired. Fingerprint %s", request.Fingerprint)
	return nil
}

func machineName() string {
	if name, err := os.Hostname(); err == nil && name != "" {
		return name
	}
	return "this computer"
}
