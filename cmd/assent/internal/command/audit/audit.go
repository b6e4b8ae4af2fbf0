// Package audit holds the log and audit commands.
package audit

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/records"
)

func Commands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{logCommand(a), cli.ParentOf("audit", "Check, export and prune the record",
		auditVerifyCommand(a), auditExportCommand(a), auditSettingsCommand(a), auditPruneCommand(a))}
}

func auditVerifyCommand(a *cli.App) *cobra.Command {
	var trustName string
	command := &cobra.Command{
		Use:   "verify [BUNDLE] [--trust TRUST]",
		Short: "Check the signed record and the activity log, and name the first bad record",
		Long: `Check every signature in the signed record and every link of the activity log.

Where the verifier keeps its records, this reads them itself, so it works while the
verifier is stopped or refuses. Elsewhere it checks an export. With BUNDLE, or - for
standard input, it checks that file and needs no verifier.`,
		Example: `  assent audit verify
  assent audit verify audit.jsonl --trust trust.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			var report api.AuditReport
			switch {
			case len(args) == 1:
				report, err = records.VerifyBundle(args[0], trustName)
			case trustName != "":
				err = exit.Usagef("Name the bundle, or leave --trust out.", "--trust is for checking a bundle")
			default:
				report, err = records.Verify(command.Context())
			}
			if err == nil {
				printAudit(a, report, "")
			}
			return err
		},
	}
	command.Flags().StringVar(&trustName, "trust", "", "the trust file, from \"assent trust export\" (default: this machine's)")
	return command
}

// printAudit reports a check that passed. file is where the bundle was written, if anywhere.
func printAudit(a *cli.App, r api.AuditReport, file string) {
	a.Done(struct {
		Status string `json:"status"`
		File   string `json:"file,omitempty"`
		api.AuditReport
	}{"ok", file, r}, "The signed record %s verifies. Entries: %d. Activity records: %d, after %d pruned.", r.Ledger.Short(), r.Head.Size, r.Activity, r.Pruned)
	if s := r.Countersignature; s != nil {
		a.Print("  Countersigned by %s, %s. Entries covered: %d. Activity records covered: %d.",
			strings.Join(s.By, ", "), cli.ClockTime(s.Time), s.Entries, max(s.Activity-r.Pruned, 0))
	} else {
		a.Print("  No owner has countersigned, so the activity is the verifier's word.")
	}
	if !r.Exported.IsZero() {
		a.Print("  Exported %s. This shows nothing of what happened since.", r.Exported.Local().Format(time.DateTime))
	}
	for _, warning := range r.Warnings {
		a.Print("%s %s", cli.Paint(cli.Yellow, "!"), warning)
	}
}
