package shown

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// DecisionName names a decision without a word of its question.
func DecisionName(d *fold.Decision) string { return d.Kind + " " + d.ID.Short() }

// ShortState shortens the commit or checksum that a decision is on.
func ShortState(state string) string {
	kind, sum, _ := strings.Cut(state, ":")
	return fmt.Sprintf("%.6s %.12s", kind, sum)
}

// StepTitle is a line of the log, which every voice may read: it never holds an answer.
func StepTitle(d *fold.Decision, event decisions.Event) string {
	name := DecisionName(d)
	switch {
	case event.Answer != nil:
		return "Answer " + name + ", sealed"
	case event.Ground != nil:
		return "Record the checks for " + name
	case event.Loan != nil:
		return fmt.Sprintf("Lend a vote in %s to %.80s", name, event.Loan.To)
	case event.Ruling != nil && event.Ruling.Upheld:
		return fmt.Sprintf("Uphold point %d of %s", event.Ruling.Point, name)
	case event.Ruling != nil:
		return fmt.Sprintf("Reject point %d of %s", event.Ruling.Point, name)
	case event.Close != nil && event.Close.Verdict == decisions.None:
		return "Withdraw " + name
	case event.Close != nil:
		return fmt.Sprintf("Close %s with a %.10s", name, event.Close.Verdict)
	}
	return "Ask again in " + name + ", on " + ShortState(event.Again)
}

// Step writes what a person reads before signing a step. cautions are shown if it closes the decision.
func Step(a *approve.Authority, asker approve.Asker, d *fold.Decision, event decisions.Event, ballot *decisions.Ballot, cautions []string, now time.Time) display.Page {
	state, rule := d.State, "None is set, so the holder of the right decides"
	if event.Answer != nil {
		state = event.Answer.State
	}
	if d.Rule != nil {
		rule = d.Rule.String()
	}
	page := display.Page{Title: StepTitle(d, event), Facts: []display.Fact{
		{Label: "Who", Value: Asker(a, asker)}, {Label: "Where", Value: d.Team.Name + " on " + Machine(a, d.Team.Machine)},
		{Label: "On", Value: strings.TrimSpace(d.File + " " + state)}, {Label: "Work of", Value: d.Producer}, {Label: "Rule", Value: rule},
	}}
	block := func(title, text string) {
		if text != "" {
			page.Blocks = append(page.Blocks, display.Block{Title: title, Format: "text", Text: text})
		}
	}
	block("The question, in the words of "+d.Opened.By.Name, d.Question)
	switch {
	case ballot != nil:
		whose := "Your answer"
		if event.Answer.Voice != "" {
			whose = "Your answer for " + event.Answer.Voice
		}
		page.Facts = append([]display.Fact{{Label: whose, Value: ballot.Verdict}}, page.Facts...)
		page.Notes = append(page.Notes, display.Note{Tone: "info", Text: "It stays hidden until the round closes, and cannot be changed."})
		block("Your reason", ballotWords(*ballot))
	case event.Ruling != nil && event.Ruling.Point >= 1 && event.Ruling.Point <= len(d.Points):
		point := d.Points[event.Ruling.Point-1]
		block("The point, raised by "+point.Voice, point.Text)
		block("The reason that you sign", event.Ruling.Reason)
	case event.Close != nil:
		if event.Close.Verdict == decisions.Yes {
			page.Notes = append(page.Notes, Widens("Rules of the team file that wait for a yes to %s are then met on this state.", d.Kind))
		}
		for _, caution := range cautions {
			page.Notes = append(page.Notes, Warning("Note: %s.", caution))
		}
		block("The reason that you sign", event.Close.Reason)
	}
	page.Blocks = append(page.Blocks, factBlocks(d)...)
	for _, answer := range d.Answers {
		if answer.Ballot != nil && answer.Round == len(d.Rounds) {
			title := answer.Voice + " said " + answer.Ballot.Verdict
			if why := d.Summary(now).Uncounted[answer.Seal]; why != "" {
				title += " (not counted: " + why + ")"
			}
			block(title, cmp.Or(ballotWords(*answer.Ballot), "No reason was given."))
		}
	}
	return page
}

func ballotWords(ballot decisions.Ballot) string {
	lines := []string{ballot.Reason}
	for _, point := range ballot.Points {
		label := "Point"
		if point.Contradicts {
			label = fmt.Sprintf("Reopens point %d", point.Repeats)
		} else if point.Repeats > 0 {
			label = fmt.Sprintf("Repeats point %d", point.Repeats)
		}
		lines = append(lines, label+": "+point.Text)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func factBlocks(d *fold.Decision) (blocks []display.Block) {
	grounds := d.Rounds[len(d.Rounds)-1].Grounds
	if len(grounds) == 0 {
		return nil
	}
	ground := grounds[len(grounds)-1]
	for _, run := range ground.Runs {
		text := fmt.Sprintf("$ %s\n%s", grants.ShellLine(run.Command...), run.Output)
		blocks = append(blocks, display.Block{Title: fmt.Sprintf("Exit code %d, as reported by %s", run.Exit, ground.By.Name), Format: "code", Text: text})
	}
	if ground.Source != "" {
		text := strings.TrimSpace(d.Rule.Written + " " + ground.Source + "\n" + ground.Result)
		blocks = append(blocks, display.Block{Title: "Source, as reported by " + ground.By.Name, Format: "text", Text: text})
	}
	return blocks
}
