package setup

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/setup"
	"example.com/assent/cmd/assent/internal/setup/service"
)

func serviceUninstallCommand(a *cli.App) *cobra.Command {
	var system bool
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Stop the verifier, and have systemd or launchd start it no more",
		Long:  "Undo `assent service install`. The signed record, the keys and the program are kept.",
		Example: `  assent service uninstall
  sudo assent service uninstall --system`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if system {
				if err := setup.CheckSystemRights("Run it with sudo."); err != nil {
					return err
				}
				return uninstallService(command.Context(), a, service.SystemUnit(nil), service.SystemHome)
			}
			background, err := setup.Background()
			if err != nil {
				return err
			}
			unit, err := service.UserUnit(background.Program, background.Home)
			if err != nil {
				return err
			}
			return uninstallService(command.Context(), a, unit, background.Home)
		},
	}
	command.Flags().BoolVar(&system, "system", false, "the verifier under an account of its own (Linux)")
	return command
}

func uninstallService(ctx context.Context, a *cli.App, unit service.Unit, home string) error {
	removed, err := unit.Uninstall(ctx)
	if err != nil {
		return err
	}
	if !removed {
		a.Done(cli.Object{"status": "ok", "removed": false}, "No service is installed for %s.", home)
		return nil
	}
	// It may have been started by hand, apart from the manager.
	if _, err := service.Stop(ctx, home); err != nil {
		return err
	}
	a.Done(cli.Object{"status": "ok", "removed": true, "path": unit.Path},
		"Removed %s. The signed record is kept in %s, and every check is refused until a verifier runs on it.", unit.Path, home)
	return nil
}
