package gate

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/words"
)

func explainCommand(a *cli.App) *cobra.Command {
	var flags gateFlags
	command := &cobra.Command{
		Use:   "explain --seat SEAT KIND TARGET",
		Short: "The verdict of check, with its rule; changes and asks nothing",
		Long: `Say what check would do and why: the rule, the agreement, who signed it and when,
and the way to get a yes. Exit code 0 is allowed, 3 refused, and 4 would ask.
Nothing is spent, counted or logged, so never use it as the gate itself.`,
		Example: `  assent explain --seat builder shell "git push origin main"
  assent explain --seat builder read .env`,
		Args: kindAndTarget,
		RunE: func(command *cobra.Command, args []string) error {
			verdict, err := passGate(command.Context(), a, args, flags, true)
			if err != nil {
				return err
			}
			if verdict.Status == api.Ask {
				verdict.Next = wayToYes(verdict)
			}
			a.Emit(verdict)
			return printExplanation(a, verdict)
		},
	}
	flags.addActionFlags(command)
	return command
}

func wayToYes(verdict api.Verdict) string {
	if verdict.Reason == approve.Envelope {
		return "Run the same with `assent check`, and an owner is asked to renew the team's limits."
	}
	return "Run the same with `assent check`, and the owner picks once, one hour or until revoked."
}

func printExplanation(a *cli.App, verdict api.Verdict) error {
	code, rule := exit.Code(exit.Refused), verdict.Rule
	switch verdict.Status {
	case api.Allowed:
		code = exit.Yes
		a.Print("%s", cli.Paint(cli.Green, "Allowed"))
	case api.Ask:
		code, rule = exit.Ask, words.AskedBy(rule)
		a.Print("%s %s", cli.Paint(cli.Yellow, "Needs a signature:"), cli.Lines(verdict.Message))
	default:
		a.Print("%s %s", cli.Paint(cli.Red, "Refused ("+words.Reason(verdict.Reason)+"):"), cli.Lines(verdict.Message))
	}
	row := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				a.Print("%s %s", cli.Paint(cli.Dim, label+strings.Repeat(" ", 9-len(label))), value)
				label = ""
			}
		}
	}
	row("Rule", rule)
	if verdict.Agreement != nil {
		seat := verdict.Seat + " in " + verdict.Team
		if verdict.Claimed {
			seat += " (name not verified)"
		}
		row("Seat", seat)
		row("Agreement", whoSigned(*verdict.Agreement)+", for "+verdict.Agreement.Where)
	}
	for _, permit := range verdict.Permits {
		until := ""
		if !permit.Expires.IsZero() {
			until = ", until " + cli.ClockTime(permit.Expires)
		}
		row("Approval", whoSigned(permit)+until)
	}
	row("Limits", verdict.Envelope...)
	row("Warning", verdict.Warnings...)
	row("For a yes", verdict.Next)
	for _, permit := range verdict.Remember {
		row("", "A lasting yes would cover: "+permit)
	}
	return code
}

func whoSigned(grant api.Grant) string {
	return grant.ID.Short() + ", signed by " + strings.Join(grant.SignedBy, ", ") + " on " + cli.ClockTime(grant.Time)
}
