package devices

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
)

func MoveCommand(a *cli.App) *cobra.Command {
	return &cobra.Command{
		Use:   "move [URL]",
		Short: "Move the verifier's records to PostgreSQL",
		Long: `Copy a stopped verifier's records into an empty PostgreSQL database, verify them
there, and use that database from now on. Passkeys, machines, grants, receipts and
waiting requests stay as they are. The keys stay in the verifier's folder.

Without URL, it is taken from ` + cli.DatabaseVariable + `.`,
		Example: "  assent service stop && assent move postgres://assent@db.example.org/assent && assent service start",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			url := append(args, os.Getenv(cli.DatabaseVariable))[0]
			if url == "" {
				return exit.Usagef("Give its URL, or set "+cli.DatabaseVariable+".", "no database is named")
			}
			dir, err := home.Dir()
			if err != nil {
				return err
			}
			head, aside, err := server.MoveToDatabase(filepath.Join(dir, "verifier"), url)
			if err == nil {
				a.Done(cli.Object{"status": "ok", "head": head, "aside": aside}, "The records are in PostgreSQL, with %d verified entries.", head.Size)
				a.Print("The SQLite file is no longer used, and is kept in %s. Start the verifier as before.", aside)
			}
			return err
		},
	}
}
