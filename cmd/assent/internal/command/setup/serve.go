package setup

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/listen"
)

func ServeCommand(a *cli.App) *cobra.Command {
	var flags listen.Flags
	var database func() string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the verifier in the foreground",
		Long: `Run the verifier, which keeps the signed record and serves the page.

A phone needs a permanent HTTPS name: --url behind Tailscale or a proxy,
--tls-cert with --tls-key, or --domain. Or the page is on a static host, with
--page and --relay. With none of these, the page is on localhost.
A passkey works only where it was made, so the addresses are remembered for the
next start.

With --database, the records are in PostgreSQL, which is remembered too. Of the
verifiers on one database, one leads and the others stand by to take over.`,
		Example: `  assent serve
  assent serve --url https://box.tail1234.ts.net
  assent serve --url https://assent.example.org:8443 --tls-cert cert.pem --tls-key key.pem
  assent serve --domain assent.example.org
  assent serve --url https://assent.example.org --database postgres://assent@db.example.org/assent
  assent serve --page https://ada.github.io/assent/ --relay https://ntfy.sh`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return setup.Serve(ctx, flags, database(), slog.New(slog.NewTextHandler(a.Stderr, nil)), func(at listen.Settings, unsaved error) {
				if unsaved != nil {
					a.Warn("The addresses could not be remembered: %s", unsaved)
				}
				a.Done(cli.Object{"status": "running", "origin": at.Origin(), "pid": os.Getpid()}, "The verifier is running. Its page is %s", at.Address())
			})
		},
	}
	addAddressFlags(command, &flags)
	database = cli.DatabaseFlag(command)
	return command
}
