package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/listen"
	"example.com/assent/cmd/assent/internal/service"
)

func (a *app) serviceCommand() *cobra.Command {
	return parentOf("service", "Run the verifier in the background",
		a.serviceStartCommand(), a.serviceStopCommand(), a.serviceRestartCommand(), a.serviceStatusCommand(),
		a.serviceInstallCommand(), a.serviceUninstallCommand())
}

func (a *app) serviceStartCommand() *cobra.Command {
	var flags listen.Flags
	command := &cobra.Command{
		Use:   "start",
		Short: "Start the verifier, unless it is running",
		Long: `Start the verifier in the background with the addresses it had last, and wait
until it answers. Given other addresses, restart it with those.`,
		Example: `  assent service start
  assent service start --url https://box.tail1234.ts.net`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serviceStart(command.Context(), flags) },
	}
	addAddressFlags(command, &flags)
	return command
}

func (a *app) serviceStart(ctx context.Context, flags listen.Flags) error {
	background, err := thisBackground()
	if err != nil {
		return err
	}
	want, err := addressesFor(background.Home, flags)
	if err != nil {
		return err
	}
	started, err := background.Start(ctx, want)
	if err != nil {
		return err
	}
	a.warnOfStrandedKeys(ctx, background.Home)
	if started {
		return a.reportRunning(background.Home, "The verifier is running.")
	}
	return a.reportRunning(background.Home, "The verifier was already running.")
}

// warnOfStrandedKeys speaks up when a change of address has left passkeys behind.
func (a *app) warnOfStrandedKeys(ctx context.Context, home string) {
	c, errClient := client.New(client.Config{Home: home})
	settings, errSettings := listen.Load(home)
	if errClient != nil || errSettings != nil {
		return
	}
	if c.Verifier() != "unix:"+client.SocketPath(home) {
		a.say("%s Commands on this machine use the verifier at %s, not this one.", paint(yellow, "!"), c.Verifier())
		return
	}
	status, err := c.Status(ctx, 0)
	if err != nil || len(status.KeyOrigins) == 0 || slices.Contains(status.KeyOrigins, status.Origin) {
		return
	}
	if earlier := status.KeyOrigins[0]; isLocalhost(earlier) && !slices.Contains(status.KeyOrigins, settings.LocalOrigin()) {
		a.say("%s The passkeys were made at %s, which is no longer served, so none can sign.\n  To go back: assent service start --url %s", paint(yellow, "!"), earlier, earlier)
		return
	}
	a.say("%s No passkey works at %s yet. Run `assent pair` to make one.", paint(yellow, "!"), status.Origin)
}

func (a *app) reportRunning(home, sentence string) error {
	settings, err := listen.Load(home)
	if err != nil {
		return err
	}
	pid, _, err := service.Running(home)
	if err != nil {
		return err
	}
	a.done(object{"status": "running", "origin": settings.Origin(), "pid": pid}, "%s Its page is %s", sentence, settings.Origin())
	return nil
}

func thisBackground() (service.Background, error) {
	dir, err := home.Dir()
	if err != nil {
		return service.Background{}, err
	}
	program, err := os.Executable()
	return service.Background{Home: dir, Program: program}, err
}

func (a *app) serviceRestartCommand() *cobra.Command {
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
			return a.serviceStart(command.Context(), listen.Flags{})
		},
	}
}

func (a *app) serviceStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Say whether this account's verifier is running",
		Example: `  assent service status`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			if _, running, err := service.Running(dir); err != nil {
				return err
			} else if !running {
				return approve.Unreachable.Refuse("Run `assent service start`.", "no verifier is running for %s", dir)
			}
			return a.reportRunning(dir, "The verifier is running.")
		},
	}
}

func (a *app) serviceStopCommand() *cobra.Command {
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
				a.done(object{"status": "stopped"}, "The verifier has stopped. Every check is refused until `assent service start`.")
			default:
				a.done(object{"status": "stopped"}, "No verifier was running for %s.", dir)
			}
			return nil
		},
	}
}
