package verifier

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// StepDecision records a seat's or a machine's step. A step that is the
// decider's, when that is a person, becomes a request for their signature.
func (v *Verifier) StepDecision(_ context.Context, caller Caller, in api.DecisionStep) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	d, m, err := v.findDecision(caller, in.InTeam, in.ID)
	if err != nil {
		return api.Request{}, err
	}
	// A request's link shows what it asks, so a person's hidden answer cannot start here.
	if m.asker.Seat == "" && (in.Event.Answer != nil || in.Event.Loan != nil) {
		return api.Request{}, approve.Denied.Refuse("People answer at "+v.config.Origin+"/#decisions. For an agent, give --seat.", "a machine has no voice")
	}
	signer := v.signerOfStep(d, m, in.Event)
	step, err := v.draftStep(d, m, signer, in)
	if err != nil {
		return api.Request{}, err
	}
	if signer != "" {
		return v.open(ask{Asking: in.Asking, Asker: m.asker, Options: []draft{step}})
	}
	defer v.advanceDecisions()
	return v.toldAsRequest(m, step)
}

// StepDecisionInPerson prepares a step for the signed-in person to sign.
func (v *Verifier) StepDecisionInPerson(_ context.Context, caller Caller, in api.DecisionStep) (View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	d, m, err := v.findDecision(caller, in.InTeam, in.ID)
	if err != nil {
		return View{}, err
	}
	if in.Event.Ground != nil {
		return View{}, api.Invalid("Run `assent decide open --again`.", "a ground is recorded where it is run")
	}
	step, err := v.draftStep(d, m, caller.Person, in)
	if err != nil {
		return View{}, err
	}
	return v.askInPerson(caller, m, step)
}

// signerOfStep returns whose passkey the step needs, or "" if the asker's word is judged.
func (v *Verifier) signerOfStep(d *fold.Decision, m teammate, event decisions.Event) string {
	if event.Ruling == nil && (event.Close == nil || event.Close.Verdict == decisions.None) {
		return ""
	}
	if d.Rule == nil {
		isFree := func(right string) bool { return m.policy().MayCommand(m.asker.Seat, right) }
		rights := []string{d.Kind, "decide"}
		if d.Kind == "memory" {
			rights = []string{grants.RightAccept}
		}
		if d.MayClose(m.actor) && slices.ContainsFunc(rights, isFree) {
			return ""
		}
		return fold.AnyOwner
	}
	if d.Rule.Decider == decisions.Owner {
		return fold.AnyOwner
	}
	person, _ := v.personBehindName(d.Rule.Decider)
	return person
}

func (v *Verifier) draftStep(d *fold.Decision, m teammate, signer string, in api.DecisionStep) (draft, error) {
	step := draft{Kind: fold.KindDecisionStep, Subjects: m.about(fold.SubjectDecision)}
	event := in.Event
	if (event.Answer != nil) != (in.Ballot != nil) {
		return step, api.Invalid("See the API reference.", "an answer comes with its ballot")
	}
	if event.Answer != nil {
		if err := d.CheckBallot(*in.Ballot); err != nil {
			return step, api.Invalid("Correct the answer and give it again.", "%v", err)
		}
		sealed, err := attachJSON(in.Ballot)
		if err != nil {
			return step, err
		}
		event.Answer.Voice, event.Answer.Seal = strings.ToLower(event.Answer.Voice), sealed.Digest().String()
		step.Attachments = []approve.Attachment{sealed}
	}
	if event.Loan != nil {
		event.Loan.To = strings.ToLower(event.Loan.To)
		if err := v.checkPeople(event.Loan.To); err != nil {
			return step, err
		}
	}
	step.Content = fold.DecisionStep{Speaker: fold.Speaker{Signer: signer}, Decision: d.ID, Event: event}
	step.Shown = api.Shown{Title: stepTitle(d, event)}
	if signer != "" {
		step.Shown = v.showStep(d, m, event, in.Ballot)
	}
	return step, nil
}

func decisionName(d *fold.Decision) string { return d.Kind + " " + d.ID.Short() }

// stepTitle is a line of the log, which every voice may read: it never holds an answer.
func stepTitle(d *fold.Decision, event decisions.Event) string {
	name := decisionName(d)
	switch {
	case event.Answer != nil:
		return "Answer " + name + ", sealed"
	case event.Ground != nil:
		return "Record the ground of " + name
	case event.Loan != nil:
		return fmt.Sprintf("Lend a voice in %s to %.80s", name, event.Loan.To)
	case event.Ruling != nil && event.Ruling.Upheld:
		return fmt.Sprintf("Uphold point %d of %s", event.Ruling.Point, name)
	case event.Ruling != nil:
		return fmt.Sprintf("Reject point %d of %s", event.Ruling.Point, name)
	case event.Close != nil && event.Close.Verdict == decisions.None:
		return "Withdraw " + name
	case event.Close != nil:
		return fmt.Sprintf("Close %s with a %.10s", name, event.Close.Verdict)
	}
	return "Ask again in " + name + ", on " + shortState(event.Again)
}
