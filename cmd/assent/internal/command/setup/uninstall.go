package setup

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/setup"
)

func UninstallCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the hooks, the service and this program",
		Long: `Take the hook out of your settings, of each agreed project's and of this folder's,
stop the verifier, and remove its service and this program. Agents are then no
longer checked. The signed record, the keys and the team files are kept.`,
		Example: "  assent uninstall",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if os.Getenv(caller.SeatTokenVariable) != "" {
				return approve.Denied.Refuse("Ask the owner to run it.", "an agent that `assent run` started cannot uninstall Assent")
			}
			result, err := setup.Uninstall(command.Context())
			for _, thing := range result.Removed {
				a.Print("Removed %s: %s", thing.What, thing.Path)
			}
			if err != nil {
				return err
			}
			for _, thing := range result.Kept {
				a.Print("Kept %s: %s", thing.What, thing.Path)
			}
			a.Print("Your passkey stays where you saved it, and any route to the page, such as Tailscale's, stays set up.")
			a.Done(cli.Object{"status": "uninstalled", "removed": result.Removed, "kept": result.Kept}, "The verifier is stopped, and agents are no longer checked.")
			return nil
		},
	}
}
