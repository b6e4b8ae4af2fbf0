package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/grants/decisions"
)

func (a *app) decideListCommand() *cobra.Command {
	return a.inTeam(&cobra.Command{
		Use: "list", Short: "List the team's decisions, and which wait for you",
		Example: "  assent decide list --seat reviewer", Args: cobra.NoArgs,
	}, func(call teamCall, _ []string) error {
		list, err := call.client.Decisions(call.ctx, call.team)
		if err == nil && len(list.Decisions) == 0 {
			a.print("No decision has been opened.")
		}
		for _, d := range list.Decisions {
			a.emit(d)
			a.print("%s  %s on %s: %s", paint(bold, d.ID.Short()), d.Trace.Kind, stateInWords(d.Trace.Opening), d.Standing)
			a.printTurn(d)
		}
		return err
	})
}

func (a *app) printTurn(d api.Decision) {
	if d.AwaitsYou {
		a.print("  %s assent decide answer %s yes|no", paint(yellow, "You are asked:"), d.ID.Short())
	}
	for _, voice := range d.LentToYou {
		a.print("  %s assent decide answer %s yes|no --for %s", paint(yellow, "A voice is lent to you:"), d.ID.Short(), voice)
	}
}

func stateInWords(on decisions.Opening) string {
	kind, sum, _ := strings.Cut(on.State, ":")
	if on.File != "" {
		return fmt.Sprintf("%s (%.12s)", on.File, sum)
	}
	return fmt.Sprintf("%s %.12s", kind, sum)
}

func (a *app) decideShowCommand() *cobra.Command {
	return a.inTeam(&cobra.Command{
		Use: "show ID", Short: "Print a decision's whole trace",
		Long:    "Print a decision's whole trace. The exit code says only that it was found.",
		Example: "  assent decide show 3f2a91c0", Args: cobra.ExactArgs(1),
	}, func(call teamCall, args []string) error {
		d, err := call.client.Decision(call.ctx, call.team, args[0])
		if err == nil {
			a.emit(d)
			a.printDecision(d)
		}
		return err
	})
}

// printField prints a labelled line, unless it would be empty.
func (a *app) printField(label, value string) {
	if value != "" {
		a.print("  %s %s", paint(dim, fmt.Sprintf("%-9s", label)), value)
	}
}

func stampInWords(stamp decisions.Stamp) string {
	if stamp.By.Claimed {
		return stamp.By.Name + " (claimed), " + clockTime(stamp.Time)
	}
	return stamp.By.Name + ", " + clockTime(stamp.Time)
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
	return fmt.Sprintf("%s, by %s, %s", where, strings.Join(setters, " and "), clockTime(rule.SetAt))
}

func (a *app) printDecision(d api.Decision) {
	trace := d.Trace
	a.print("%s: %s", paint(bold, "Decision "+d.ID.Short()+" of "+trace.Kind), d.Standing)
	a.printField("Question", trace.Question)
	a.printField("On", strings.TrimSpace(trace.File+" "+trace.State))
	a.printField("Work of", trace.Producer)
	a.printField("Opened", stampInWords(trace.Opened))
	if trace.Rule == nil {
		a.printField("Rule", "none, so the holder of the right decides")
	} else {
		a.printField("Rule", trace.Rule.String())
		a.printField("Set", setterInWords(trace.Rule))
	}
	for _, loan := range trace.Loans {
		a.printField("Lent", fmt.Sprintf("the voice of %s to %s, by %s", loan.Voice, loan.To, stampInWords(loan.Stamp)))
	}
	for i := range trace.Rounds {
		a.printRound(d, i)
	}
	a.printPoints(trace)
	a.print("%s", paint(bold, "Result"))
	if trace.Closed != nil {
		a.printField("Closed", trace.Closed.Verdict+", by "+stampInWords(trace.Closed.Stamp))
		a.printField("Reason", trace.Closed.Reason)
	}
	a.printField("Dissent", strings.Join(d.Dissent, ", "))
	for _, note := range d.Notes {
		a.printField("Note", note)
	}
	a.printField("Took", fmt.Sprintf("%s; reported cost %s", time.Duration(d.Seconds)*time.Second, strconv.FormatFloat(float64(d.Cost)/1e6, 'f', -1, 64)))
	a.printTurn(d)
}

func (a *app) printRound(d api.Decision, index int) {
	round := d.Trace.Rounds[index]
	a.print("%s on %s", paint(bold, fmt.Sprint("Round ", index+1)), round.State)
	for _, ground := range round.Grounds {
		a.printField("Ground", "by "+stampInWords(ground.Stamp))
		for _, run := range ground.Runs {
			a.printField("Ran", fmt.Sprintf("%q: exit code %d after %s", run.Command, run.Exit, time.Duration(run.Milliseconds)*time.Millisecond))
			for line := range strings.Lines(run.Output) {
				a.print("            %s %s", paint(dim, "│"), lines(line))
			}
		}
		a.printField("Source", ground.Source)
		a.printField("Showed", ground.Result)
	}
	for _, asked := range round.Asked {
		a.printField("Asked", fmt.Sprintf("%s, %s, due %s", asked.Voice, clockTime(asked.Time), clockTime(asked.Due)))
		for _, missed := range asked.Missed {
			a.printField("Silent", fmt.Sprintf("%s, %s: %s", asked.Voice, clockTime(missed.Time), missed.Cause))
		}
		if asked.ReplacedBy != "" {
			a.printField("Replaced", asked.Voice+" by "+asked.ReplacedBy)
		}
	}
	a.printAnswers(d, index+1)
}

func (a *app) printAnswers(d api.Decision, round int) {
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
		a.printField("Answer", line)
		a.printField("", ballot.Reason)
		for _, objection := range ballot.Points {
			if objection.Repeats > 0 {
				objection.Text = fmt.Sprintf("on point %d: %s", objection.Repeats, objection.Text)
			}
			a.printField("", "- "+objection.Text)
		}
	}
}

func (a *app) printPoints(trace *decisions.Decision) {
	for _, point := range trace.Points {
		a.print("%s, raised by %s: %s", paint(bold, fmt.Sprint("Point ", point.Number)), point.Voice, point.Text)
		for _, ruling := range point.Rulings {
			label := "Rejected"
			if ruling.Upheld {
				label = "Upheld"
			}
			a.printField(label, "by "+stampInWords(ruling.Stamp)+": "+ruling.Reason)
		}
		for _, round := range point.Returned {
			a.printField("Returned", fmt.Sprint("in round ", round))
		}
		if point.Open {
			a.printField("Open", "for the decider")
		}
	}
}
