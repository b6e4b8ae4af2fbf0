package devices

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/records"
)

func BackupCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the verifier's records and keys into one file",
		Long: `Copy the verifier's records into one new file, and verify the copy. The verifier
may be running. The file holds the verifier's secret keys and every agreed text:
keep it where no agent can read it.`,
		Example: "  assent backup /media/safe/assent-$(date +%F).backup",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			head, err := server.Backup(filepath.Join(dir, "verifier"), args[0])
			if err == nil {
				a.Done(cli.Object{"status": "ok", "file": args[0], "head": head}, "%s holds %d verified entries, and the verifier's secret keys.", args[0], head.Size)
			}
			return err
		},
	}
}

func RestoreCommand(a *cli.App) *cobra.Command {
	var trustName string
	var database func() string
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in place of the verifier's records",
		Long: `Put a backup in place of a stopped verifier's records. After that,
no grant or token holds until an owner, having seen the backup's age,
signs once. The replaced files are kept.

A machine accepts the restore only if it has every change to people and keys
that the machine has seen. Those come from --trust, or this machine's trust file.`,
		Example: "  assent service stop && assent restore assent.backup && assent service start",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			trust, err := records.NewestTrust(trustName)
			if err != nil {
				return err
			}
			if url := database(); url != "" {
				if err := server.UseDatabase(filepath.Join(dir, "verifier"), url); err != nil {
					return err
				}
			}
			restored, err := server.Restore(filepath.Join(dir, "verifier"), args[0], trust)
			if err != nil {
				return err
			}
			a.Done(cli.PendingLine(restored.Request), "Restored the backup of %s, and %d later revocations and key changes.", cli.ClockTime(restored.BackupTime), restored.Recovered)
			if restored.Unread != nil {
				a.Warn("Later revocations may be missing, since the replaced database was not fully brought over: %v", restored.Unread)
			}
			if restored.Aside != "" {
				a.Print("The replaced files are in %s.", restored.Aside)
			}
			a.Print("No grant or token holds until an owner signs. Start the verifier, then open:\n  %s", restored.Request.URL)
			return nil
		},
	}
	command.Flags().StringVar(&trustName, "trust", "", "the newest trust file of any machine")
	database = cli.DatabaseFlag(command)
	return command
}
