// Package summary holds the summary command.
package summary

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/usage"
	"example.com/assent/cmd/assent/internal/when"
)

func Command(a *cli.App) *cobra.Command {
	var query api.SummaryQuery
	command := &cobra.Command{
		Use:   "summary",
		Short: "Show what your agents asked, changed and cost today",
		Long: `For each project and agent session on this machine, show what was asked, signed and
refused, how long questions waited, the commits and changed files, and tokens and cost.
The questions that came most often are listed with a way to stop being asked.

Tokens are read from the agent programs' own records. Cost is an estimate at list prices.`,
		Example: `  assent summary
  assent summary --since yesterday
  assent summary --since 7d --json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := caller.Client()
			if err != nil {
				return err
			}
			query.Today = when.Midnight(time.Now())
			unreported := catchUp(command.Context(), c, query)
			summary, err := c.Summary(command.Context(), query)
			if err != nil {
				return err
			}
			if unreported != nil {
				summary.Notes = append(summary.Notes, "Some sessions' tokens and changes are missing: "+unreported.Error()+".")
			}
			a.Emit(summary)
			printSummary(a, summary)
			return nil
		},
	}
	command.Flags().Var((*when.Moment)(&query.Since), "since", "from this time on: yesterday, 2h, 7d or 2026-05-01 (default today)")
	return command
}

// catchUp reports what the hooks have not, as far back as the chart of days goes.
func catchUp(ctx context.Context, c *client.Client, query api.SummaryQuery) error {
	state, err := home.Dir()
	if err != nil {
		return err
	}
	since := query.Today.AddDate(0, 0, -6)
	if !query.Since.IsZero() && query.Since.Before(since) {
		since = query.Since
	}
	confirm := projects.Confirm(ctx, state)
	return usage.Reporter{Folder: usage.Folder(), Send: c.Report}.CatchUp(ctx, since, func(dir string) (string, string, bool) {
		p, err := project.Agreed(state, dir, confirm)
		return p.Folder, p.Checkout, err == nil
	})
}
