package summary

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/words"
	"example.com/assent/grants"
)

const (
	// mostShown bounds each list of a session; --json has more.
	mostShown   = 5
	barWidth    = 20
	longestLine = 200
)

func printSummary(a *cli.App, s api.Summary) {
	a.Print("%s", cli.Paint(cli.Bold, "Since "+cli.ClockTime(s.Since)))
	if len(s.Projects) == 0 {
		a.Print("  No agent has worked in an agreed project. To look further back, add --since 7d.")
	}
	printTotals(a, "  ", s.Totals)
	for _, p := range s.Projects {
		a.Print("\n%s  %s", cli.Paint(cli.Bold, cmp.Or(p.Team, path.Base(p.Project))), cli.Paint(cli.Dim, p.Project))
		if len(s.Projects) > 1 && len(p.Sessions) > 1 {
			printTotals(a, "  ", p.Totals)
		}
		for _, session := range p.Sessions {
			printSession(a, session)
		}
	}
	if len(s.Questions) > 0 {
		a.Print("\n%s", cli.Paint(cli.Bold, "Asked most often"))
	}
	for _, q := range s.Questions {
		a.Print("  %d times in %s, %d signed: %s\n    %s", q.Count, cmp.Or(q.Team, q.Project), q.Signed, oneLine(q.What), q.Advice)
	}
	printDays(a, s.Days)
	if s.Totals.TotalTokens+s.Totals.FilesChanged > 0 {
		a.Print("\n%s", cli.Paint(cli.Dim, "Tokens, commits and files are this machine's own report. Cost is an estimate at the list prices of "+s.PricesDate+", or at your own."))
	}
	for _, note := range s.Notes {
		a.Print("%s %s", cli.Paint(cli.Yellow, "!"), note)
	}
}

func printTotals(a *cli.App, indent string, t api.Totals) {
	var asked, spent string
	if t.Asked > 0 {
		asked = counted(t.Asked, "question") + " (" + join(labelled(t.Signed, "signed"), labelled(t.Declined, "declined"),
			labelled(t.Unanswered, "unanswered"), labelled(t.Waiting, "still waiting")) + ")"
	}
	if t.WaitedSeconds > 0 {
		asked += ", " + waitInWords(t.WaitedSeconds) + " spent waiting for an answer"
	}
	if t.TotalTokens > 0 {
		spent = tokensInWords(t.TotalTokens) + ", " + costInWords(t)
	}
	actions := labelled(t.Refused, "refused")
	if t.Allowed > 0 {
		actions = join(counted(t.Allowed, "action")+" allowed", actions)
	}
	for _, line := range []string{join(actions, asked), join(counted(t.Commits, "commit"), changedFiles(t.FilesChanged), spent)} {
		if line != "" {
			a.Print("%s%s", indent, line)
		}
	}
}

func printSession(a *cli.App, s api.SessionSummary) {
	name := cmp.Or(s.Seat, "Commands")
	if program, known := hook.ParseProgram(s.Program); known {
		name = cmp.Or(s.Seat, "An agent") + " in " + program.Title()
	}
	when := cli.ClockTime(s.First) + " to " + strings.TrimPrefix(cli.ClockTime(s.Last), s.First.Local().Format(time.DateOnly)+" ")
	if s.ID != "" {
		when += ", session " + s.ID
	}
	a.Print("  %s  %s", cli.Paint(cli.Cyan, name), cli.Paint(cli.Dim, when))
	printTotals(a, "    ", s.Totals)
	for _, o := range s.Outcomes[:min(len(s.Outcomes), 2*mostShown)] {
		what := oneLine(o.What)
		if o.Count > 1 {
			what += fmt.Sprintf(" (%d times)", o.Count)
		}
		a.Print("    %-10s  %s", o.Result, what)
		if why := cmp.Or(o.Why, words.Rule(o.Rule), words.Reason(approve.Reason(o.Reason))); why != "" {
			a.Print("    %-10s  %s", "", cli.Paint(cli.Dim, oneLine(why)))
		}
	}
	for _, commit := range s.Commits[:min(len(s.Commits), mostShown)] {
		a.Print("    %-10s  %.7s %s", "commit", commit.ID, commit.Subject)
	}
	if shown := s.Files[:min(len(s.Files), mostShown)]; len(shown) > 0 {
		a.Print("    %-10s  %s", "changed", join(join(shown...), labelled(s.Totals.FilesChanged-int64(len(shown)), "more")))
	}
	if len(s.Hosts) > 0 {
		a.Print("    %-10s  %s", "reached", join(s.Hosts...))
	}
	for _, m := range s.Models {
		cost := "no price known"
		if m.Cost != nil {
			cost = dollars(*m.Cost)
		}
		a.Print("    %-10s  %s: %s, %s", "model", m.Model, tokensInWords(m.TotalTokens), cost)
	}
}

// printDays draws tokens or, where none were reported, actions.
func printDays(a *cli.App, days []api.DaySummary) {
	var mostTokens, mostActions int64
	for _, day := range days {
		mostTokens, mostActions = max(mostTokens, day.Totals.TotalTokens), max(mostActions, day.Totals.Allowed)
	}
	title, most, size := "Tokens by day", mostTokens, func(t api.Totals) int64 { return t.TotalTokens }
	if mostTokens == 0 {
		title, most, size = "Actions by day", mostActions, func(t api.Totals) int64 { return t.Allowed }
	}
	if most == 0 {
		return
	}
	a.Print("\n%s", cli.Paint(cli.Bold, title))
	for _, day := range days {
		t := day.Totals
		filled := int((size(t)*barWidth + most - 1) / most)
		figures := join(counted(t.Allowed, "action"), counted(t.Asked, "question"))
		if t.TotalTokens > 0 {
			figures = join(tokensInWords(t.TotalTokens), costInWords(t), figures)
		}
		// Noon has the right date also where the clocks were changed.
		date := day.Start.Add(12 * time.Hour).Local().Format("Mon Jan _2")
		a.Print("%s", strings.TrimRight(fmt.Sprintf("  %s  %-*s  %s", date, barWidth, strings.Repeat("█", filled), figures), " "))
	}
}

// join leaves out the parts that are empty.
func join(parts ...string) (joined string) {
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += ", "
		}
		joined += part
	}
	return joined
}

// labelled is empty for none.
func labelled(n int64, label string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprint(n, " ", label)
}

func counted(n int64, noun string) string {
	if n > 1 {
		noun += "s"
	}
	return labelled(n, noun)
}

func changedFiles(n int64) string {
	if n == 0 {
		return ""
	}
	return counted(n, "file") + " changed"
}

func tokensInWords(n int64) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " tokens"
}

func dollars(millionths int64) string {
	if 0 < millionths && millionths < 5000 {
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", float64(millionths)/1e6)
}

func costInWords(t api.Totals) string {
	switch t.UnpricedTokens {
	case 0:
		return dollars(t.Cost)
	case t.TotalTokens:
		return "no price known"
	}
	return dollars(t.Cost) + " for those with a price"
}

func waitInWords(seconds int64) string {
	if seconds > 600 {
		seconds -= seconds % 60
	}
	return grants.DurationInWords(time.Duration(seconds) * time.Second)
}

func oneLine(text string) string {
	line, _, more := strings.Cut(text, "\n")
	if letters := []rune(line); len(letters) > longestLine {
		line, more = string(letters[:longestLine]), true
	}
	if more {
		return line + " …"
	}
	return line
}
