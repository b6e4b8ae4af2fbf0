package setup

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/courier"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/service"
)

func ServeCommand(a *cli.App) *cobra.Command {
	var flags listen.Flags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the verifier in the foreground",
		Long: `Run the verifier, which keeps the ledger and serves the page.

A phone needs a permanent HTTPS name: --url behind Tailscale or a proxy,
--tls-cert with --tls-key, or --domain. With none, the page is on localhost.
A passkey works only where it was made, so the addresses are remembered for the
next start.`,
		Example: `  assent serve
  assent serve --url https://box.tail1234.ts.net
  assent serve --url https://assent.example.org:8443 --tls-cert cert.pem --tls-key key.pem
  assent serve --domain assent.example.org`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return serve(ctx, a, flags)
		},
	}
	addAddressFlags(command, &flags)
	return command
}

func serve(ctx context.Context, a *cli.App, flags listen.Flags) error {
	dir, err := home.Dir()
	if err != nil {
		return err
	}
	settings, err := addressesFor(dir, flags)
	if err != nil {
		return err
	}
	claim, err := service.Claim(dir)
	if err != nil {
		return err
	}
	defer claim.Close()
	log := slog.New(slog.NewTextHandler(a.Stderr, nil))
	ctx, end := context.WithCancel(ctx)
	defer end()
	go func() {
		if service.AwaitRemoval(ctx, claim) {
			log.Warn("stopping, since the state folder was removed or replaced", "folder", dir)
			end()
		}
	}()
	listeners, err := listen.Open(settings, dir, log)
	if err != nil {
		return err
	}
	defer listeners.Close()
	verifier, err := newServer(dir, listeners.Settings, log)
	if err != nil {
		return err
	}
	return errors.Join(answerCalls(ctx, a, dir, listeners, verifier), verifier.Close())
}

func newServer(dir string, settings listen.Settings, log *slog.Logger) (*server.Server, error) {
	proxies, err := settings.TrustedProxies()
	if err != nil {
		return nil, err
	}
	return server.New(server.Config{
		Dir: filepath.Join(dir, "verifier"), Origin: settings.Origin(), TrustedProxies: proxies, Log: log,
		Deliver: courier.For(settings.Origin()), Landed: projects.MarkAgreedProjects(dir),
	})
}

func answerCalls(ctx context.Context, a *cli.App, dir string, listeners *listen.Listeners, verifier *server.Server) error {
	settings := listeners.Settings
	if err := settings.Save(dir); err != nil {
		// A full disk must not keep the owner from revoking.
		a.Say("%s The addresses could not be remembered: %s", cli.Paint(cli.Yellow, "!"), err)
	}
	socket, err := server.ListenSocket(client.SocketPath(dir))
	if err != nil {
		return err
	}
	a.Done(cli.Object{"status": "running", "origin": settings.Origin(), "pid": os.Getpid()},
		"The verifier is running. Its page is %s", settings.Origin())
	return listeners.Serve(ctx, verifier.Handler(), socket, verifier.SocketHandler())
}
