package audit

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/records"
)

func auditExportCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var countersign bool
	command := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the signed record and the activity log as a signed bundle",
		Long: `Write the signed record and the activity log as a signed JSON Lines bundle, to FILE or to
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
			report, err := records.ExportTo(name, export)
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
