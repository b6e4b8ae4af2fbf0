package devices

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
)

type connectFlags struct {
	cli.AskFlags
	name, person, ledger string
}

func ConnectCommand(a *cli.App) *cobra.Command {
	var flags connectFlags
	command := &cobra.Command{
		Use:   "connect [URL]",
		Short: "Use a verifier on another account or machine",
		Long: `Ask an owner to admit this machine to the verifier at URL. Once that is signed,
every command here uses that verifier and believes no other signed record.

Without URL, ask the verifier in use for a new token.`,
		Example: `  assent connect https://assent.example.org
  assent connect https://assent.example.org --name build-box --ledger 3fa9c1...`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return connect(command.Context(), a, strings.Join(args, ""), flags)
		},
	}
	flags.AddTo(command)
	command.Flags().StringVar(&flags.name, "name", "", "what to call this machine (default: its host `name`)")
	command.Flags().StringVar(&flags.person, "person", "", "the `name` of the owner whose machine it is, if there are several")
	command.Flags().StringVar(&flags.ledger, "ledger", "", "refuse a verifier that does not hold the signed record with this full `id`")
	return command
}

func connect(ctx context.Context, a *cli.App, address string, flags connectFlags) error {
	var ledger approve.ID
	if flags.ledger != "" && ledger.UnmarshalText([]byte(flags.ledger)) != nil {
		return exit.Usagef("`assent status --json` on a connected machine prints it.", "--ledger takes all 64 digits of a signed record's id")
	}
	dir, err := home.Dir()
	if err != nil {
		return err
	}
	c, err := client.New(client.Config{Home: dir, Verifier: address, Token: os.Getenv(caller.SeatTokenVariable)})
	if err != nil {
		return err
	}
	if status, ok := connectedTo(ctx, dir, c.Verifier()); ok && address != "" && (ledger.IsZero() || ledger == status.Ledger) {
		a.Done(cli.Object{"status": api.Signed, "ledger": status.Ledger, "verifier": c.Verifier()}, "Already connected to %s", c.Verifier())
		return nil
	}
	in := api.Connect{Asking: flags.Asking(), Name: cmp.Or(flags.name, machineName()), Person: flags.person}
	admission, err := c.Connect(ctx, in, ledger)
	if err != nil {
		return err
	}
	// The owner compares the code in it with the page's, whatever form the results take.
	if shown := admission.Request.Shown; shown != nil && a.JSON {
		a.ShowRequest(*shown)
	}
	request, err := a.Await(ctx, c, admission.Request, flags.AskFlags)
	if err != nil {
		return err
	}
	line := cli.SignedLine(request)
	line["ledger"], line["verifier"] = admission.Ledger, c.Verifier()
	a.Done(line, "Connected to %s. This machine now believes only signed record %s.", c.Verifier(), admission.Ledger.Short())
	return nil
}

// connectedTo shows the machine's token only to the verifier that it came from.
func connectedTo(ctx context.Context, home, address string) (api.Status, bool) {
	c, err := client.New(client.Config{Home: home})
	if err != nil {
		return api.Status{}, false
	}
	status, err := c.Status(ctx, 0)
	return status, err == nil && c.Verifier() == address
}
