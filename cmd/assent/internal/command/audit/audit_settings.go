package audit

import (
	"context"
	"math"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/when"
)

func auditSettingsCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	var detail string
	var keep when.Span
	command := &cobra.Command{
		Use:   "settings",
		Short: "Show, or ask an owner to change, what the activity log keeps",
		Example: `  assent audit settings
  assent audit settings --detail metadata --keep 365d`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			line := cli.Object{"status": "ok"}
			if detail != "" || keep != 0 {
				wanted := api.ActivitySettings{Detail: detail, KeepSeconds: int64(math.Ceil(time.Duration(keep).Seconds()))}
				request, err := a.AskSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
					return c.SetActivity(ctx, api.SetActivity{Asking: flags.Asking(), ActivitySettings: wanted})
				})
				if err != nil {
					return err
				}
				if request.ID != "" {
					line = cli.SignedLine(request)
				}
			}
			return printActivitySettings(command.Context(), a, line)
		},
	}
	flags.AddTo(command)
	command.Flags().StringVar(&detail, "detail", "", "how much of each action is stored: counts, metadata, redacted or full")
	command.Flags().Var(&keep, "keep", "how long actions are kept, such as 90d")
	return command
}

func printActivitySettings(ctx context.Context, a *cli.App, line cli.Object) error {
	c, err := caller.Client()
	if err != nil {
		return err
	}
	settings, err := c.ActivitySettings(ctx)
	if err != nil {
		return err
	}
	line["detail"], line["keep_seconds"] = settings.Detail, settings.KeepSeconds
	kept := when.Span(time.Duration(settings.KeepSeconds) * time.Second)
	a.Emit(line)
	a.Print("Detail: %s. Kept for: %s.", settings.Detail, &kept)
	return nil
}

func auditPruneCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
	command := &cobra.Command{
		Use:   "prune",
		Short: "Ask an owner to delete all activity so far",
		Long: `Ask an owner to delete all activity so far: after a secret got into the log, or to
start afresh after it was damaged. The reports of sessions, which assent summary
shows, go with it. Old activity is pruned without this. The signed record stays.`,
		Example: `  assent audit prune --reason "a password was logged"`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := a.AskSigned(command.Context(), flags, func(ctx context.Context, c *client.Client) (api.Request, error) {
				return c.PruneActivity(ctx, flags.Asking())
			})
			if err == nil {
				a.Done(cli.SignedLine(request), "The activity up to this request is deleted, and so are the reports of sessions.")
			}
			return err
		},
	}
	flags.AddTo(command)
	return command
}
