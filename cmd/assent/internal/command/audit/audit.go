// Package audit holds the log and audit commands.
package audit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/audit"
	"example.com/assent/approve/client"
	"example.com/assent/approve/server"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/home"
)

func Commands(a *cli.App) []*cobra.Command {
	return []*cobra.Command{logCommand(a), cli.ParentOf("audit", "Check, export and prune the record",
		auditVerifyCommand(a), auditExportCommand(a), auditSettingsCommand(a), auditPruneCommand(a))}
}

func auditVerifyCommand(a *cli.App) *cobra.Command {
	var trustName string
	command := &cobra.Command{
		Use:   "verify [BUNDLE] [--trust TRUST]",
		Short: "Check the ledger and the activity log, and name the first bad record",
		Long: `Check every signature in the ledger and every link of the activity log.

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
				report, err = verifyBundle(a, args[0], trustName)
			case trustName != "":
				err = exit.Usagef("Name the bundle, or leave --trust out.", "--trust is for checking a bundle")
			default:
				report, err = verifyRecords(command.Context(), a)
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

func verifyBundle(a *cli.App, name, trustName string) (api.AuditReport, error) {
	if isBundle(trustName) {
		return api.AuditReport{}, exit.Usagef("The bundle comes first: assent audit verify BUNDLE --trust TRUST", "%s is a bundle, not a trust file", trustName)
	}
	trust, err := bundleTrust(a, trustName)
	if err != nil {
		return api.AuditReport{}, err
	}
	file, err := cli.OpenInput(name)
	if err != nil {
		return api.AuditReport{}, err
	}
	defer file.Close()
	return audit.Verify(file, trust)
}

// bundleTrust returns the named trust file or this machine's. The system's, if
// there is one, binds either.
func bundleTrust(a *cli.App, name string) (approve.Trust, error) {
	var named approve.Trust
	c, err := client.New(client.Config{})
	if name == "" {
		c, err = caller.Client()
	} else if err == nil {
		named, err = cli.ReadDocument(name, approve.ParseTrust)
	}
	if err != nil {
		return named, err
	}
	known, _, err := c.Known()
	switch {
	case err != nil || known.Len() == 0 && name != "":
		return named, err
	case known.Len() == 0:
		return named, exit.Usagef("Give it with --trust. `assent trust export` prints it where the bundle came from.", "this machine has no trust file")
	}
	if known, err = known.Merge(named.Authority); err != nil {
		return named, err
	}
	return known.Trust(), nil
}

func verifyRecords(ctx context.Context, a *cli.App) (api.AuditReport, error) {
	c, err := caller.Client()
	if err != nil {
		return api.AuditReport{}, err
	}
	dir, err := home.Dir()
	if err != nil || c.Verifier() != "unix:"+client.SocketPath(dir) {
		return c.Export(ctx, io.Discard)
	}
	trusted, head, err := c.Known()
	if err != nil {
		return api.AuditReport{}, err
	}
	report, err := server.Audit(filepath.Join(dir, "verifier"), trusted, head)
	switch _, refused := errors.AsType[*approve.Refusal](err); {
	case errors.Is(err, fs.ErrNotExist) && trusted.Len() == 0:
		return report, approve.Unsigned.Refuse("Run `assent init`.", "there are no records yet")
	case err != nil && !refused:
		return report, approve.Unverifiable.Refuse("Put back an undamaged database, or restore a backup with `assent restore`.", "the records cannot be read: %v", err)
	case trusted.Len() == 0:
		report.Warnings = append(report.Warnings, "This machine has no trust file, so nothing shows that this is your ledger.")
	}
	return report, err
}

// printAudit reports a check that passed. file is where the bundle was written, if anywhere.
func printAudit(a *cli.App, r api.AuditReport, file string) {
	a.Done(struct {
		Status string `json:"status"`
		File   string `json:"file,omitempty"`
		api.AuditReport
	}{"ok", file, r}, "Ledger %s verifies. Entries: %d. Activity records: %d, after %d pruned.", r.Ledger.Short(), r.Head.Size, r.Activity, r.Pruned)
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
