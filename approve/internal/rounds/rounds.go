// Package rounds does the verifier's part in teams' decisions: what happens when time passes.
package rounds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/runs"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants/decisions"
)

// A Keeper changes only under the ledger's lock.
type Keeper struct {
	ledger   *ledger.Ledger
	runs     *runs.Runs
	requests *requests.Inbox
	outbox   *outbox.Outbox

	// told holds, for each open decision, what people were last asked to do.
	told map[approve.ID]string
	// stuck holds the decisions whose failure has been logged.
	stuck map[approve.ID]bool
}

// New returns the keeper of a ledger's decisions.
func New(l *ledger.Ledger, rs *runs.Runs, inbox *requests.Inbox, box *outbox.Outbox) *Keeper {
	return &Keeper{ledger: l, runs: rs, requests: inbox, outbox: box, told: map[approve.ID]string{}, stuck: map[approve.ID]bool{}}
}

// Start keeps a restart from telling people again of what already waits.
func (k *Keeper) Start(u *ledger.Update) error {
	for _, d := range u.ActiveDecisions() {
		k.told[d.ID] = callOnPeople(d)
	}
	return nil
}

// Advance records missed deadlines, opens
// the answers of closed rounds, and tells people when it is their turn.
func (k *Keeper) Advance(u *ledger.Update) {
	if u.Usable() != nil {
		return
	}
	for _, d := range u.ActiveDecisions() {
		if err := cmp.Or(k.recordSilences(u, d), k.openAnswers(u, d)); err != nil && !k.stuck[d.ID] {
			k.stuck[d.ID] = true
			k.ledger.Log().Error("a decision cannot go on", "decision", d.ID.Short(), "error", err)
		}
		call := callOnPeople(d)
		if call != "" && call != k.told[d.ID] {
			k.outbox.Tell(u.View, outbox.Decision(d.ID, call))
		}
		if k.told[d.ID] = call; call == "" {
			delete(k.told, d.ID)
		}
	}
}

func recordStep(u *ledger.Update, d *fold.Decision, step fold.DecisionStep, title string) error {
	step.Decision = d.ID
	subjects := []approve.Subject{{Type: fold.SubjectDecision, Machine: d.Team.Machine, Name: d.Team.Name}}
	_, err := u.Record(approve.Asker{}, ledger.Draft{Kind: fold.KindDecisionStep, Subjects: subjects, Content: step, Shown: display.Page{Title: title}})
	return err
}

func (k *Keeper) recordSilences(u *ledger.Update, d *fold.Decision) error {
	for _, voice := range d.Overdue(u.Now()) {
		silence := &decisions.Silence{Voice: voice, Cause: k.causeOfSilence(u.View, d, voice)}
		title := fmt.Sprintf("%s missed the deadline of %s: %s", voice, shown.DecisionName(d), silence.Cause)
		if err := recordStep(u, d, fold.DecisionStep{Event: decisions.Event{Silence: silence}}, title); err != nil {
			return err
		}
	}
	return nil
}

// causeOfSilence says what the verifier can see. A lab's limit is not among that.
func (k *Keeper) causeOfSilence(v *ledger.View, d *fold.Decision, voice string) string {
	if _, isSeat := d.Agreement.Policy().Seat(voice); !isSeat {
		return "no answer on the page"
	}
	if _, _, err := agreed.Team(v, d.Team.Machine, d.Team.Name); err != nil {
		return "the team is stopped or revoked"
	}
	cause := "the seat is not running under “assent run”"
	for _, r := range k.runs.Going(v) {
		switch {
		case r.Machine != d.Team.Machine || r.Project != d.Team.Name || r.Seat != voice:
		case r.Silent:
			cause = "the seat's run has lost touch with the verifier"
		case len(k.requests.Waiting(v, callers.Caller{Role: callers.Seat, Run: r.ID})) > 0:
			return "the seat is waiting for an owner's signature"
		default:
			return "the seat is running, and gave no answer"
		}
	}
	return cause
}

func (k *Keeper) openAnswers(u *ledger.Update, d *fold.Decision) error {
	for _, seal := range d.Revealable() {
		var digest approve.Digest
		if err := digest.UnmarshalText([]byte(seal)); err != nil {
			return err
		}
		sealed, err := k.ledger.Attachment(digest)
		if err != nil {
			return err
		}
		if err := recordStep(u, d, fold.DecisionStep{Unsealed: &sealed}, "Open an answer in "+shown.DecisionName(d)); err != nil {
			return err
		}
	}
	return nil
}

// callOnPeople says what people are to do now, or "". It leaves the verifier,
// so it holds no word of the question.
func callOnPeople(d *fold.Decision) string {
	policy, current := d.Agreement.Policy(), d.Rounds[len(d.Rounds)-1]
	isSeat := func(name string) bool { _, found := policy.Seats[name]; return found }
	about := fmt.Sprintf("Decision %s in %s, round %d,", shown.DecisionName(d), policy.Team, len(d.Rounds))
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
