package decide

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

func decideListCommand(a *cli.App) *cobra.Command {
	return inTeam(a, &cobra.Command{
		Use: "list", Short: "List the team's decisions, and which wait for you",
		Example: "  assent decide list --seat reviewer", Args: cobra.NoArgs,
	}, func(call teamCall, _ []string) error {
		list, err := call.client.Decisions(call.ctx, call.team)
		if err == nil && len(list.Decisions) == 0 {
			a.Print("No decision has been opened.")
		}
		for _, d := range list.Decisions {
			a.Emit(d)
			a.Print("%s  %s on %s: %s", cli.Paint(cli.Bold, d.ID.Short()), d.Trace.Kind, stateInWords(d.Trace.Opening), d.Standing)
			printTurn(a, d)
		}
		return err
	})
}

func printTurn(a *cli.App, d api.Decision) {
	if d.AwaitsYou {
		a.Print("  %s assent decide answer %s yes|no", cli.Paint(cli.Yellow, "You are asked:"), d.ID.Short())
	}
	for _, voice := range d.LentToYou {
		a.Print("  %s assent decide answer %s yes|no --for %s", cli.Paint(cli.Yellow, "A vote is lent to you:"), d.ID.Short(), voice)
	}
}

func stateInWords(on decisions.Opening) string {
	kind, sum, _ := strings.Cut(on.State, ":")
	if on.File != "" {
		return fmt.Sprintf("%s (%.12s)", on.File, sum)
	}
	return fmt.Sprintf("%s %.12s", kind, sum)
}

func decideShowCommand(a *cli.App) *cobra.Command {
	return inTeam(a, &cobra.Command{
		Use: "show ID", Short: "Print a decision's whole history",
		Long:    "Print a decision's whole history. The exit code says only that it was found.",
		Example: "  assent decide show 3f2a91c0", Args: cobra.ExactArgs(1),
	}, func(call teamCall, args []string) error {
		d, err := call.client.Decision(call.ctx, call.team, args[0])
		if err == nil {
			a.Emit(d)
			printDecision(a, d)
		}
		return err
	})
}

// printField prints a labelled line, unless it would be empty.
func printField(a *cli.App, label, value string) {
	if value != "" {
		a.Print("  %s %s", cli.Paint(cli.Dim, fmt.Sprintf("%-9s", label)), value)
	}
}

func stampInWords(stamp decisions.Stamp) string {
	if stamp.By.Claimed {
		return stamp.By.Name + " (name not verified), " + cli.ClockTime(stamp.Time)
	}
	return stamp.By.Name + ", " + cli.ClockTime(stamp.Time)
}

func setterInWords(rule *decisions.SetRule) string {
	var setters []string
	for _, setter := range rule.SetBy {
		setters = append(setters, setter.Name)
	}
	where := "in the team file"
	if rule.OwnerWide {
		where = "owner-wide"
	}
	return fmt.Sprintf("%s, by %s, %s", where, strings.Join(setters, " and "), cli.ClockTime(rule.SetAt))
}

func printDecision(a *cli.App, d api.Decision) {
	trace := d.Trace
	a.Print("%s: %s", cli.Paint(cli.Bold, "Decision "+d.ID.Short()+" of "+trace.Kind), d.Standing)
	printField(a, "Question", trace.Question)
	printField(a, "On", strings.TrimSpace(trace.File+" "+trace.State))
	printField(a, "Work of", trace.Producer)
	printField(a, "Opened", stampInWords(trace.Opened))
	if trace.Rule == nil {
		printField(a, "Rule", "none, so the holder of the right decides")
	} else {
		printField(a, "Rule", trace.Rule.String())
		printField(a, "Set", setterInWords(trace.Rule))
	}
	for _, loan := range trace.Loans {
		printField(a, "Lent", fmt.Sprintf("the vote of %s to %s, by %s", loan.Voice, loan.To, stampInWords(loan.Stamp)))
	}
	for i := range trace.Rounds {
		printRound(a, d, i)
	}
	printPoints(a, trace)
	a.Print("%s", cli.Paint(cli.Bold, "Result"))
	if trace.Closed != nil {
		printField(a, "Closed", trace.Closed.Verdict+", by "+stampInWords(trace.Closed.Stamp))
		printField(a, "Reason", trace.Closed.Reason)
	}
	printField(a, "Dissent", strings.Join(d.Dissent, ", "))
	for _, note := range d.Notes {
		printField(a, "Note", note)
	}
	printField(a, "Took", fmt.Sprintf("%s; reported cost %s", grants.DurationInWords(time.Duration(d.Seconds)*time.Second), strconv.FormatFloat(float64(d.Cost)/1e6, 'f', -1, 64)))
	printTurn(a, d)
}

func printRound(a *cli.App, d api.Decision, index int) {
	round := d.Trace.Rounds[index]
	a.Print("%s on %s", cli.Paint(cli.Bold, fmt.Sprint("Round ", index+1)), round.State)
	for _, ground := range round.Grounds {
		printField(a, "Checks", "by "+stampInWords(ground.Stamp))
		for _, run := range ground.Runs {
			printField(a, "Ran", fmt.Sprintf("%q: exit code %d after %s", run.Command, run.Exit, grants.DurationInWords(time.Duration(run.Milliseconds)*time.Millisecond)))
			for line := range strings.Lines(run.Output) {
				a.Print("            %s %s", cli.Paint(cli.Dim, "│"), cli.Lines(line))
			}
		}
		printField(a, "Source", ground.Source)
		printField(a, "Showed", ground.Result)
	}
	for _, asked := range round.Asked {
		printField(a, "Asked", fmt.Sprintf("%s, %s, due %s", asked.Voice, cli.ClockTime(asked.Time), cli.ClockTime(asked.Due)))
		for _, missed := range asked.Missed {
			printField(a, "Silent", fmt.Sprintf("%s, %s: %s", asked.Voice, cli.ClockTime(missed.Time), missed.Cause))
		}
		if asked.ReplacedBy != "" {
			printField(a, "Replaced", asked.Voice+" by "+asked.ReplacedBy)
		}
	}
	printAnswers(a, d, index+1)
}

func printAnswers(a *cli.App, d api.Decision, round int) {
	for _, answer := range d.Trace.Answers {
		if answer.Round != round {
			continue
		}
		ballot := decisions.Ballot{Verdict: "sealed"}
		if answer.Ballot != nil {
			ballot = *answer.Ballot
		}
		line := ballot.Verdict + ", by " + stampInWords(answer.Stamp)
		if answer.Voice != answer.By.Name {
			line += ", for " + answer.Voice
		}
		if why := d.Uncounted[answer.Seal]; why != "" {
			line += "; not counted: " + why
		}
		printField(a, "Answer", line)
		printField(a, "", ballot.Reason)
		for _, objection := range ballot.Points {
			if objection.Repeats > 0 {
				objection.Text = fmt.Sprintf("on point %d: %s", objection.Repeats, objection.Text)
			}
			printField(a, "", "- "+objection.Text)
		}
	}
}

func printPoints(a *cli.App, trace *decisions.Decision) {
	for _, point := range trace.Points {
		a.Print("%s, raised by %s: %s", cli.Paint(cli.Bold, fmt.Sprint("Point ", point.Number)), point.Voice, point.Text)
		for _, ruling := range point.Rulings {
			label := "Rejected"
			if ruling.Upheld {
				label = "Upheld"
			}
			printField(a, label, "by "+stampInWords(ruling.Stamp)+": "+ruling.Reason)
		}
		for _, round := range point.Returned {
			printField(a, "Returned", fmt.Sprint("in round ", round))
		}
		if point.Open {
			printField(a, "Open", "for the decider")
		}
	}
}
