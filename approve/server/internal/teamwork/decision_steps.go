package teamwork

import (
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// StepDecision records a seat's or a machine's step. A step that is the
// decider's, when that is a person, becomes a request for their signature.
func (h *Handlers) StepDecision(u *ledger.Update, caller callers.Caller, in api.DecisionStep) (api.Request, error) {
	d, m, err := h.findDecision(u, caller, in.InTeam, in.ID)
	if err != nil {
		return api.Request{}, err
	}
	// A request's link shows what it asks, so a person's hidden answer cannot start here.
	if m.asker.Seat == "" && (in.Event.Answer != nil || in.Event.Loan != nil) {
		return api.Request{}, approve.Denied.Refuse("People answer at "+h.Site.Link(h.Origin, "/#decisions", "")+". For an agent, give --seat.", "a machine has no vote")
	}
	signer := signerOfStep(u.View, d, m, in.Event)
	step, err := draftStep(u.View, d, m, signer, in)
	if err != nil {
		return api.Request{}, err
	}
	if signer != "" {
		return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: m.asker, Choices: requests.Only(step)}))
	}
	defer h.Rounds.Advance(u)
	return recordAsRequest(u, m, step)
}

// StepDecisionInPerson prepares a step for the signed-in person to sign.
func (h *Handlers) StepDecisionInPerson(u *ledger.Update, caller callers.Caller, in api.DecisionStep) (answer.View, error) {
	d, m, err := h.findDecision(u, caller, in.InTeam, in.ID)
	if err != nil {
		return answer.View{}, err
	}
	if in.Event.Ground != nil {
		return answer.View{}, problem.Invalid("Run `assent decide open --again`.", "a decision's checks are recorded where they are run")
	}
	step, err := draftStep(u.View, d, m, caller.Person, in)
	if err != nil {
		return answer.View{}, err
	}
	return h.askInPerson(u, caller, m, step)
}

// signerOfStep returns whose passkey the step needs, or "" if the asker's word is judged.
func signerOfStep(v *ledger.View, d *fold.Decision, m teammate, event decisions.Event) string {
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
	person, _ := personBehindName(v, d.Rule.Decider)
	return person
}

func draftStep(v *ledger.View, d *fold.Decision, m teammate, signer string, in api.DecisionStep) (ledger.Draft, error) {
	step := ledger.Draft{Kind: fold.KindDecisionStep, Subjects: m.about(fold.SubjectDecision)}
	event := in.Event
	if (event.Answer != nil) != (in.Ballot != nil) {
		return step, problem.Invalid("See the API reference.", "an answer comes with its ballot")
	}
	if event.Answer != nil {
		if err := d.CheckBallot(*in.Ballot); err != nil {
			return step, problem.Invalid("Correct the answer and give it again.", "%v", err)
		}
		sealed, err := ledger.AttachJSON(in.Ballot)
		if err != nil {
			return step, err
		}
		event.Answer.Voice, event.Answer.Seal = strings.ToLower(event.Answer.Voice), sealed.Digest().String()
		step.Attachments = []approve.Attachment{sealed}
	}
	if event.Loan != nil {
		event.Loan.To = strings.ToLower(event.Loan.To)
		if err := checkPeople(v, event.Loan.To); err != nil {
			return step, err
		}
	}
	step.Content = fold.DecisionStep{Speaker: fold.Speaker{Signer: signer}, Decision: d.ID, Event: event}
	step.Shown = display.Page{Title: shown.StepTitle(d, event)}
	if signer != "" {
		step.Shown = shown.Step(v.Authority(), m.asker, d, event, in.Ballot, describeDecision(v, d, decisions.Actor{}).Notes, v.Now())
	}
	return step, nil
}
