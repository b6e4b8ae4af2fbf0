package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
)

// DatabaseVariable may hold a PostgreSQL URL, which keeps its password out of the list of processes.
const DatabaseVariable = "ASSENT_DATABASE"

// DatabaseFlag adds --database, and returns how to read it. The variable is not the flag's default, which help would print.
func DatabaseFlag(command *cobra.Command) func() string {
	url := command.Flags().String("database", "", "keep the records in the PostgreSQL database at this `URL`, from now on (or set "+DatabaseVariable+")")
	return func() string { return cmp.Or(*url, os.Getenv(DatabaseVariable)) }
}
