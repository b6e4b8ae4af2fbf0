package audit

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
)

func auditExportCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var countersign bool
	command := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the ledger and the activity log as a signed bundle",
		Long: `Write the ledger and the activity log as a signed JSON Lines bundle, to FILE or to
standard output. It holds no file contents. If the verifier serves other machines
too, it takes --countersign, since their records are in it.`,
		Example: `  assent audit export audit.jsonl --countersign
  assent trust export > trust.json    # what the reader checks it with`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, name := command.Context(), strings.Join(args, "")
			toStdout := name == "" || name == "-"
			if toStdout && countersign && a.JSON {
				return exit.Usagef("Name a file for the bundle.", "with --countersign --json, standard output holds the request")
			}
			if name == "" && cli.IsTerminal(a.Stdout) {
				return exit.Usagef("For example: assent audit export audit.jsonl. To print it anyway, give - as the name.", "no file was named for the bundle")
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			export := func(w io.Writer) (api.AuditReport, error) {
				if countersign {
					if _, err := a.AskSigned(ctx, flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
						return c.Countersign(ctx, flags.Asking())
					}); err != nil {
						return api.AuditReport{}, err
					}
				}
				return c.Export(ctx, w)
			}
			if toStdout {
				_, err = export(a.Stdout)
				return err
			}
			report, err := exportTo(name, export)
			if err == nil {
				printAudit(a, report, name)
				a.Print("  Written to %s.", name)
			}
			return err
		},
	}
	flags.AddTo(command)
	command.Flags().BoolVar(&countersign, "countersign", false, "first have an owner sign both chains with a passkey")
	return command
}

// exportTo leaves an earlier file of that name alone unless the export succeeds.
func exportTo(name string, export func(io.Writer) (api.AuditReport, error)) (report api.AuditReport, err error) {
	const next = "Name a file in a folder that you can write to."
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return report, exit.Usagef(next, "%s is not a regular file", name)
	} else if err == nil && info.Size() > 0 && !isBundle(name) {
		return report, exit.Usagef("Choose another name.", "%s exists, and an export replaces only an earlier bundle", name)
	}
	draft, err := renameio.TempFile(filepath.Dir(name), name)
	if err != nil {
		return report, exit.Usagef(next, "%s cannot be written: %v", name, errors.Unwrap(err))
	}
	defer draft.Cleanup()
	if report, err = export(draft); err != nil {
		return report, err
	}
	return report, draft.CloseAtomicallyReplace()
}

// isBundle looks at the start of a regular file, and so never drains a pipe.
func isBundle(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	return strings.Contains(string(start), `{"format":"assent-audit"`)
}
