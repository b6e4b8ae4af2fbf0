package verifier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants/decisions"
	"example.com/assent/grants/memory"
)

const (
	eventDecision = "decision"
	eventMemory   = "memory"
)

type decisionState struct {
	// told holds, for each open decision, what people were last asked to do.
	told map[approve.ID]string
	// stuck holds the decisions whose failure has been logged.
	stuck map[approve.ID]bool
	notes memory.Notes
}

func (v *Verifier) startDecisions() error {
	v.decisions = decisionState{told: map[approve.ID]string{}, stuck: map[approve.ID]bool{}, notes: memory.Notes{}}
	if v.state != nil {
		for _, d := range v.state.ActiveDecisions() {
			v.decisions.told[d.ID] = v.callOnPeople(d)
		}
	}
	v.every(time.Second, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.advanceDecisions()
	})
	return nil
}

// advanceDecisions does the verifier's part: it records missed deadlines, opens
// the answers of closed rounds, and tells people when it is their turn.
func (v *Verifier) advanceDecisions() {
	if v.usable() != nil {
		return
	}
	for _, d := range v.state.ActiveDecisions() {
		if err := cmp.Or(v.recordSilences(d), v.openAnswers(d)); err != nil && !v.decisions.stuck[d.ID] {
			v.decisions.stuck[d.ID] = true
			v.config.Log.Error("a decision cannot go on", "decision", d.ID.Short(), "error", err)
		}
		call := v.callOnPeople(d)
		if call != "" && call != v.decisions.told[d.ID] {
			v.warn(notice{Event: eventDecision, Text: call})
		}
		if v.decisions.told[d.ID] = call; call == "" {
			delete(v.decisions.told, d.ID)
		}
	}
}

func (v *Verifier) tellStep(d *fold.Decision, step fold.DecisionStep, title string) error {
	step.Decision = d.ID
	subjects := teammate{agreement: d.Agreement}.about(fold.SubjectDecision)
	_, err := v.tell(approve.Asker{}, draft{Kind: fold.KindDecisionStep, Subjects: subjects, Content: step, Shown: api.Shown{Title: title}})
	return err
}

func (v *Verifier) recordSilences(d *fold.Decision) error {
	for _, voice := range d.Overdue(v.now()) {
		silence := &decisions.Silence{Voice: voice, Cause: v.causeOfSilence(d, voice)}
		title := fmt.Sprintf("%s missed the deadline of %s: %s", voice, decisionName(d), silence.Cause)
		if err := v.tellStep(d, fold.DecisionStep{Event: decisions.Event{Silence: silence}}, title); err != nil {
			return err
		}
	}
	return nil
}

// causeOfSilence says what the verifier can see. A lab's limit is not among that.
func (v *Verifier) causeOfSilence(d *fold.Decision, voice string) string {
	if _, isSeat := policyOf(d.Agreement).Seat(voice); !isSeat {
		return "no answer on the page"
	}
	if _, _, err := v.teamInForce(d.Team.Machine, d.Team.Name); err != nil {
		return "the team is stopped or revoked"
	}
	cause := "the seat is not running under `assent run`"
	for _, r := range v.runs.all {
		switch {
		case r.over != nil || r.Machine != d.Team.Machine || r.Project != d.Team.Name || r.Seat != voice:
		case r.silent:
			cause = "the seat's run has lost touch with the verifier"
		case v.isWaitingForOwner(r.ID):
			return "the seat is waiting for an owner's signature"
		default:
			return "the seat is running, and gave no answer"
		}
	}
	return cause
}

func (v *Verifier) isWaitingForOwner(run string) bool {
	return len(v.waiting(Caller{Role: Seat, Run: run})) > 0
}

func (v *Verifier) openAnswers(d *fold.Decision) error {
	for _, seal := range d.Revealable() {
		var digest approve.Digest
		if err := digest.UnmarshalText([]byte(seal)); err != nil {
			return err
		}
		sealed, err := v.attachment(digest)
		if err != nil {
			return err
		}
		if err := v.tellStep(d, fold.DecisionStep{Unsealed: &sealed}, "Open an answer in "+decisionName(d)); err != nil {
			return err
		}
	}
	return nil
}

// callOnPeople says what people are to do now, or "". It leaves the verifier,
// so it holds no word of the question.
func (v *Verifier) callOnPeople(d *fold.Decision) string {
	policy, current := policyOf(d.Agreement), d.Rounds[len(d.Rounds)-1]
	isSeat := func(name string) bool { _, found := policy.Seats[name]; return found }
	about := fmt.Sprintf("Decision %s in %s, round %d,", decisionName(d), policy.Team, len(d.Rounds))
	var people []string
	for _, asked := range current.Asked {
		if !isSeat(asked.Voice) && slices.Contains(d.Waiting(), asked.Voice) {
			people = append(people, asked.Voice+strings.Repeat(" (asked once more)", len(asked.Missed)))
		}
	}
	for _, loan := range d.Loans {
		if !isSeat(loan.To) && slices.Contains(d.Waiting(), loan.Voice) {
			people = append(people, loan.To+" for "+loan.Voice)
		}
	}
	switch {
	case len(people) > 0:
		return about + " waits for the answer of " + strings.Join(people, ", ") + "."
	case d.Closed != nil || d.NeedsGround() || len(d.Waiting()) > 0 || d.Rule != nil && isSeat(d.Rule.Decider):
		return ""
	}
	return about + " waits for its decider."
}
