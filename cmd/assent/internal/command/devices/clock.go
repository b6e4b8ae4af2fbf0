package devices

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/cli"
)

func ClockCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:   "clock",
		Short: "Ask an owner to go on after the verifier's clock was ahead",
		Long: `A verifier whose clock goes back refuses every check. If the clock was ahead and is
right now, an owner can sign that it is. Nothing comes back that has run out.`,
		Example: `  assent clock`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := a.AskSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				return c.AcceptClock(ctx, flags.Asking())
			})
			if err == nil {
				a.Done(cli.SignedLine(request), "The verifier answers checks again.")
			}
			return err
		},
	}
	flags.AddTo(command)
	return command
}
