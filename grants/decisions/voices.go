package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// An asking is one voice's place in a round.
type asking struct {
	Voice string    `json:"voice"`
	Time  time.Time `json:"time"`
	Due   time.Time `json:"due"`
	// Replaces is the silent voice that this one stands in for.
	Replaces string `json:"replaces,omitempty"`
	// Missed holds each deadline that passed. After the second, the voice is given up.
	Missed     []missed `json:"missed,omitempty"`
	ReplacedBy string   `json:"replaced_by,omitempty"`
	Answered   bool     `json:"answered,omitempty"`
}

type missed struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
}

func (a asking) isWaiting() bool { return !a.Answered && len(a.Missed) < 2 }

type recordedLoan struct {
	Voice string `json:"voice"`
	Loan
	Stamp
}

func (d *Decision) ask(voice, replaces string, now time.Time) {
	current := d.round()
	current.Asked = append(current.Asked, asking{Voice: voice, Time: now, Due: now.Add(d.rule().within()), Replaces: replaces})
}

func (d *Decision) asking(voice string) *asking {
	asked := d.round().Asked
	if i := slices.IndexFunc(asked, func(a asking) bool { return a.Voice == voice }); i >= 0 {
		return &asked[i]
	}
	return nil
}

// Waiting lists the voices whose answers are awaited.
func (d *Decision) Waiting() []string {
	var voices []string
	for _, asked := range d.round().Asked {
		if d.Closed == nil && asked.isWaiting() {
			voices = append(voices, asked.Voice)
		}
	}
	return voices
}

// Overdue lists the awaited voices whose deadline has passed. Each needs a [Silence].
func (d *Decision) Overdue(now time.Time) []string {
	return slices.DeleteFunc(d.Waiting(), func(voice string) bool { return now.Before(d.asking(voice).Due) })
}

func (d *Decision) recordSilence(silence Silence, now time.Time) error {
	if !slices.Contains(d.Overdue(now), silence.Voice) {
		return fmt.Errorf("%.80q has not missed a deadline", silence.Voice)
	}
	if isBlank(silence.Cause) || checkTexts(silence.Cause) != nil {
		return errors.New("a missed deadline is recorded with its cause")
	}
	asked := d.asking(silence.Voice)
	asked.Missed = append(slices.Clip(asked.Missed), missed{now, silence.Cause})
	if asked.isWaiting() {
		asked.Due = now.Add(d.rule().within())
	} else if standIn := d.standInFor(silence.Voice); standIn != "" {
		asked.ReplacedBy = standIn
		d.ask(standIn, silence.Voice, now)
	}
	return nil
}

// standInFor prefers the silent voice's own lab. It passes over anyone who
// would add no voice, since that would let silence lower the number needed.
func (d *Decision) standInFor(silent string) string {
	if d.whyDependent(silent) != "" {
		return ""
	}
	other := ""
	for _, name := range d.rule().StandIns {
		if d.asking(name) != nil || d.whyDependent(name) != "" || isPerson(silent) && !isPerson(name) {
			continue
		}
		if d.unit(name) == d.unit(silent) {
			return name
		}
		if !slices.ContainsFunc(d.round().Asked, func(a asking) bool { return d.unit(a.Voice) == d.unit(name) }) {
			other = cmp.Or(other, name)
		}
	}
	return other
}

// voterFor finds the actor among the voices, by name before as an owner. The
// producer and the decider do not get to speak as "any owner".
func (d *Decision) voterFor(actor Actor) string {
	voices := slices.Clone(d.rule().Voices)
	for _, asked := range d.round().Asked {
		voices = append(voices, asked.Voice)
	}
	switch {
	case actor.Name != Owner && slices.Contains(voices, actor.Name):
		return actor.Name
	case actor.Owner && slices.Contains(voices, Owner) && d.whyDependent(actor.Name) == "":
		return Owner
	}
	return ""
}

func (d *Decision) borrower(voice string) string {
	for _, loan := range d.Loans {
		if loan.Voice == voice {
			return loan.To
		}
	}
	return ""
}

// Awaits lists the awaited voices that the actor can cast: its own, and those lent to it.
func (d *Decision) Awaits(actor Actor) (own bool, lent []string) {
	for _, voice := range d.Waiting() {
		if voice == d.voterFor(actor) {
			own = true
		} else if actor.is(d.borrower(voice)) {
			lent = append(lent, voice)
		}
	}
	return own, lent
}

func (d *Decision) lend(loan Loan, stamp Stamp) error {
	voice := d.voterFor(stamp.By)
	switch {
	case voice == "":
		return fmt.Errorf("%s has no vote of its own in this decision, and a lent vote cannot be lent onward", stamp.By.Name)
	case d.borrower(voice) != "":
		return fmt.Errorf("%s has already lent its vote to %s", voice, d.borrower(voice))
	case !d.knows(loan.To) || stamp.By.is(loan.To):
		return fmt.Errorf("a vote is lent to another seat of this team, owner or person:NAME, not to %.80q", loan.To)
	case d.unit(loan.To) == d.unit(d.Producer):
		return errors.New("a vote cannot be lent to the producer or its lab")
	}
	d.Loans = append(d.Loans, recordedLoan{voice, loan, stamp})
	return nil
}
