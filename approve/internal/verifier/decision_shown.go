package verifier

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants/decisions"
)

// showStep writes what a person reads before signing a step.
func (v *Verifier) showStep(d *fold.Decision, m teammate, event decisions.Event, ballot *decisions.Ballot) api.Shown {
	state, rule := d.State, "None is set, so the holder of the right decides"
	if event.Answer != nil {
		state = event.Answer.State
	}
	if d.Rule != nil {
		rule = d.Rule.String()
	}
	shown := api.Shown{Title: stepTitle(d, event), Facts: []api.Fact{
		{Label: "Who", Value: v.describeAsker(m.asker)}, {Label: "Where", Value: d.Team.Name + " on " + v.machineName(d.Team.Machine)},
		{Label: "On", Value: strings.TrimSpace(d.File + " " + state)}, {Label: "Work of", Value: d.Producer}, {Label: "Rule", Value: rule},
	}}
	block := func(title, text string) {
		if text != "" {
			shown.Blocks = append(shown.Blocks, api.Block{Title: title, Format: "text", Text: text})
		}
	}
	block("The question, in the words of "+d.Opened.By.Name, d.Question)
	switch {
	case ballot != nil:
		whose := "Your answer"
		if event.Answer.Voice != "" {
			whose = "Your answer for " + event.Answer.Voice
		}
		shown.Facts = append([]api.Fact{{Label: whose, Value: ballot.Verdict}}, shown.Facts...)
		shown.Notes = append(shown.Notes, api.Note{Tone: "info", Text: "It stays hidden until the round closes, and cannot be changed."})
		block("Your reason", ballotWords(*ballot))
	case event.Ruling != nil && event.Ruling.Point >= 1 && event.Ruling.Point <= len(d.Points):
		point := d.Points[event.Ruling.Point-1]
		block("The point, raised by "+point.Voice, point.Text)
		block("The reason that you sign", event.Ruling.Reason)
	case event.Close != nil:
		shown.Notes = v.closingNotes(d, *event.Close)
		block("The reason that you sign", event.Close.Reason)
	}
	shown.Blocks = append(shown.Blocks, groundBlocks(d)...)
	for _, answer := range d.Answers {
		if answer.Ballot != nil && answer.Round == len(d.Rounds) {
			title := answer.Voice + " said " + answer.Ballot.Verdict
			if why := d.Summary(v.now()).Uncounted[answer.Seal]; why != "" {
				title += " (not counted: " + why + ")"
			}
			block(title, cmp.Or(ballotWords(*answer.Ballot), "No reason was given."))
		}
	}
	return shown
}

func (v *Verifier) closingNotes(d *fold.Decision, closing decisions.Closing) (notes []api.Note) {
	if closing.Verdict == decisions.Yes {
		notes = append(notes, api.Note{Tone: "widen", Text: "Rules of the team file that wait for a yes to " + d.Kind + " are then met on this state."})
	}
	for _, note := range v.describeDecision(d, decisions.Actor{}).Notes {
		notes = append(notes, api.Note{Tone: "warn", Text: "Note: " + note + "."})
	}
	return notes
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

func groundBlocks(d *fold.Decision) (blocks []api.Block) {
	grounds := d.Rounds[len(d.Rounds)-1].Grounds
	if len(grounds) == 0 {
		return nil
	}
	ground := grounds[len(grounds)-1]
	for _, run := range ground.Runs {
		text := fmt.Sprintf("$ %s\n%s", quoteWords(run.Command), run.Output)
		blocks = append(blocks, api.Block{Title: fmt.Sprintf("Exit code %d, as reported by %s", run.Exit, ground.By.Name), Format: "code", Text: text})
	}
	if ground.Source != "" {
		text := strings.TrimSpace(d.Rule.Written + " " + ground.Source + "\n" + ground.Result)
		blocks = append(blocks, api.Block{Title: "Source, as reported by " + ground.By.Name, Format: "text", Text: text})
	}
	return blocks
}
