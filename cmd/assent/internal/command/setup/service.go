package setup

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/listen"
	"example.com/assent/cmd/assent/internal/setup/service"
)

func ServiceCommand(a *cli.App) *cobra.Command {
	return cli.ParentOf("service", "Run the verifier in the background",
		serviceStartCommand(a), serviceStopCommand(a), serviceRestartCommand(a), serviceStatusCommand(a),
		serviceInstallCommand(a), serviceUninstallCommand(a))
}

func serviceStartCommand(a *cli.App) *cobra.Command {
	var flags listen.Flags
	command := &cobra.Command{
		Use:   "start",
		Short: "Start the verifier, unless it is running",
		Long: `Start the verifier in the background with the addresses it had last, and wait
until it answers. Given other addresses, restart it with those.`,
		Example: `  assent service start
  assent service start --url https://box.tail1234.ts.net`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return serviceStart(command.Context(), a, flags) },
	}
	addAddressFlags(command, &flags)
	return command
}

func serviceStart(ctx context.Context, a *cli.App, flags listen.Flags) error {
	background, err := setup.Background()
	if err != nil {
		return err
	}
	want, err := setup.AddressesFor(background.Home, flags)
	if err != nil {
		return err
	}
	started, err := background.Start(ctx, want)
	if err != nil {
		return err
	}
	warnOfStrandedKeys(ctx, a, background.Home)
	if started && service.InAgentsShell() {
		a.Warn("This is an agent's shell, so the verifier took none of its variables. If it needs a proxy, restart it from your own terminal.")
	}
	if started {
		return reportRunning(a, background.Home, "The verifier is running.")
	}
	return reportRunning(a, background.Home, "The verifier was already running.")
}

// warnOfStrandedKeys speaks up when a change of address has left passkeys behind.
func warnOfStrandedKeys(ctx context.Context, a *cli.App, home string) {
	c, errClient := client.New(client.Config{Home: home})
	settings, errSettings := listen.Load(home)
	if errClient != nil || errSettings != nil {
		return
	}
	if !caller.IsLocal(c, home) {
		a.Warn("Commands on this machine use the verifier at %s, not this one.", c.Verifier())
		return
	}
	status, err := c.Status(ctx, 0)
	if err != nil || len(status.KeyOrigins) == 0 || slices.Contains(status.KeyOrigins, status.Origin) {
		return
	}
	if earlier := status.KeyOrigins[0]; cli.IsLocalhost(earlier) && !slices.Contains(status.KeyOrigins, settings.LocalOrigin()) {
		a.Warn("The passkeys were made at %s, which is no longer served, so none can sign.\n  To go back: assent service start --url %s", earlier, earlier)
		return
	}
	a.Warn("No passkey works at %s yet. Run `assent pair` to make one.", status.Origin)
}

func reportRunning(a *cli.App, home, sentence string) error {
	settings, err := listen.Load(home)
	if err != nil {
		return err
	}
	pid, _, err := service.Running(home)
	if err != nil {
		return err
	}
	a.Done(cli.Object{"status": "running", "origin": settings.Origin(), "pid": pid}, "%s Its page is %s", sentence, settings.Address())
	return nil
}

func serviceRestartCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "restart",
		Short:   "Stop the verifier and start it again, as after an upgrade",
		Example: `  assent service restart`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			if _, err := service.Stop(command.Context(), dir); err != nil {
				return err
			}
			return serviceStart(command.Context(), a, listen.Flags{})
		},
	}
}

func serviceStatusCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Say whether this account's verifier is running, and whether a check would work",
		Example: `  assent service status`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			if _, running, err := service.Running(dir); err != nil {
				return err
			} else if !running {
				return approve.Unreachable.Refuse("Run `assent service start`.", "no verifier is running for %s", dir)
			}
			health, err := service.Health(command.Context(), dir)
			if err = cmp.Or(err, health.Err()); err != nil {
				return err
			}
			if health.Status == "standby" {
				return reportRunning(a, dir, "The verifier is running, and stands by while another leads.")
			}
			return reportRunning(a, dir, "The verifier is running.")
		},
	}
}

func serviceStopCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "Stop the verifier; until it starts again, every check is refused",
		Example: `  assent service stop`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			wasRunning, err := service.Stop(command.Context(), dir)
			switch {
			case err != nil:
				return err
			case wasRunning:
				a.Done(cli.Object{"status": "stopped"}, "The verifier has stopped. Every check is refused until `assent service start`.")
			default:
				a.Done(cli.Object{"status": "stopped"}, "No verifier was running for %s.", dir)
			}
			return nil
		},
	}
}
