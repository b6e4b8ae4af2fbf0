package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/when"
	"example.com/assent/cmd/assent/internal/words"
)

const defaultLogLines = 50

func logCommand(a *cli.App) *cobra.Command {
	var query api.LogQuery
	var lines int
	var follow, all bool
	command := &cobra.Command{
		Use:   "log",
		Short: "Show what was signed, taken back, allowed and refused",
		Long: `Show the signed record and the activity log of this machine, oldest first. Each line
says who did it: a person who signed with a passkey, or an agent or machine that
reported it.`,
		Example: `  assent log
  assent log --team shop --result refused --since 2h
  assent log --seat builder --follow`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if lines < 0 {
				return exit.Usagef("For every line, use --all.", "--lines cannot be negative")
			}
			c, err := caller.Client()
			if err != nil {
				return err
			}
			var cursor string
			if all || !query.Since.IsZero() && !command.Flags().Changed("lines") {
				cursor, err = printWholeLog(command.Context(), a, c, query)
			} else {
				cursor, err = printLog(command.Context(), a, c, query, lines)
			}
			if err != nil || !follow {
				return err
			}
			return followLog(command.Context(), a, c, query, cursor)
		},
	}
	flags := command.Flags()
	flags.StringVar(&query.Team, "team", "", "only this team")
	flags.StringVar(&query.Seat, "seat", "", "only this seat")
	flags.StringVar(&query.Run, "run", "", "only this run or session")
	flags.StringVar(&query.Person, "person", "", "only what this person signed, or their machine asked")
	flags.StringVar(&query.Result, "result", "", "only allowed, refused, asked, ended, signed or recorded")
	flags.Var((*when.Moment)(&query.Since), "since", "from this time on: today, 2h, 7d, 2026-05-01 or \"2026-05-01 14:30\"")
	flags.Var((*when.Moment)(&query.Until), "until", "before this time")
	flags.IntVarP(&lines, "lines", "n", defaultLogLines, "show this many of the newest lines; --since lifts the default")
	flags.BoolVar(&all, "all", false, "show every line")
	flags.BoolVarP(&follow, "follow", "f", false, "keep running, and show new lines as they come")
	command.MarkFlagsMutuallyExclusive("lines", "all")
	command.MarkFlagsMutuallyExclusive("until", "follow")
	return command
}

// printLog prints the newest lines, and returns the cursor after them.
func printLog(ctx context.Context, a *cli.App, c *client.Client, query api.LogQuery, wanted int) (cursor string, err error) {
	var pages [][]api.LogLine
	for found := 0; cursor == "" || query.Before != "" && found < wanted; {
		query.Limit = min(max(wanted-found, 1), api.MaxLogLines)
		page, err := c.Log(ctx, query)
		if err != nil {
			return "", err
		}
		if cursor == "" {
			cursor = page.Newer
		}
		if wanted == 0 || page.Newer == "" {
			return cursor, nil
		}
		pages, found, query.Before = append(pages, page.Lines), found+len(page.Lines), page.Older
	}
	slices.Reverse(pages)
	lines := slices.Concat(pages...)
	printLogLines(a, lines)
	sayIfNone(a, len(lines))
	return cursor, nil
}

// printWholeLog holds one page at a time, and returns the cursor after the last.
func printWholeLog(ctx context.Context, a *cli.App, c *client.Client, query api.LogQuery) (cursor string, err error) {
	found := 0
	cursor, err = walkLog(ctx, c, query, func(lines []api.LogLine) {
		printLogLines(a, lines)
		found += len(lines)
	})
	if err == nil {
		sayIfNone(a, found)
	}
	return cursor, err
}

func sayIfNone(a *cli.App, found int) {
	if found == 0 && !a.JSON {
		a.Say("Nothing in the log matches.")
	}
}

func followLog(ctx context.Context, a *cli.App, c *client.Client, query api.LogQuery, cursor string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	for query.After, query.Limit = cursor, api.MaxLogLines; ; {
		page, err := c.Log(ctx, query)
		refusal, _ := errors.AsType[*approve.Refusal](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case refusal != nil && refusal.Reason == approve.Unreachable:
			time.Sleep(time.Second) // the verifier may be restarting
		case err != nil:
			return err
		default:
			printLogLines(a, page.Lines)
			query.After = page.Newer
		}
	}
}

func printLogLines(a *cli.App, lines []api.LogLine) {
	for _, line := range lines {
		a.Emit(line)
		about := words.WhoDidIt(line.By, line.How)
		if line.Run != "" {
			about += "; run " + line.Run
		}
		// Only a rule of one plain pattern speaks for itself.
		if plain := strings.Contains(line.Rule, `"`) && !strings.Contains(line.Rule, "{"); line.Rule != "" && line.Why != "" && !plain {
			about = line.Why + "; " + about
		} else if told := words.Rule(line.Rule); told != line.Rule {
			about = told + "; " + about
		} else if line.Rule != "" {
			if line.Result == api.ResultAsked {
				told = words.AskedBy(told)
			}
			about = "rule: " + told + "; " + about
		}
		agreement := "-"
		if !line.Agreement.IsZero() {
			agreement = line.Agreement.Short()
		}
		result := line.Result
		if line.Reason != "" {
			result += " (" + words.Reason(approve.Reason(line.Reason)) + ")"
		}
		a.Print("%s  %-12s  %s  %s  %s", cli.Paint(cli.Dim, line.Time.Local().Format(time.DateTime)), agreement,
			cli.Paint(resultColour(line.Result), fmt.Sprintf("%-8s", result)), line.Title, cli.Paint(cli.Dim, "("+about+")"))
	}
}

func resultColour(result string) cli.Colour {
	switch result {
	case api.ResultRefused, api.ResultUnverifiable:
		return cli.Red
	case api.ResultAsked:
		return cli.Yellow
	case api.ResultAllowed:
		return cli.Green
	}
	return cli.Cyan
}
