package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

type castAnswer struct {
	// Answer.Voice is whose voice it is, lent or not.
	Answer
	Stamp
	// Round is the round that the answer belongs to, from 1.
	Round int  `json:"round"`
	Lent  bool `json:"lent,omitempty"`
	// Ballot is nil while the answer is sealed.
	Ballot *Ballot `json:"ballot,omitempty"`
}

func (d *Decision) answer(answer Answer, stamp Stamp) error {
	if err := checkCost(answer.Cost); err != nil {
		return err
	}
	if checkState("sha256:"+answer.Seal) != nil || d.sealed(answer.Seal) != nil {
		return errors.New("an answer needs a seal of its own")
	}
	cast := castAnswer{Answer: answer, Stamp: stamp, Round: d.latestRoundOn(answer.State), Lent: answer.Voice != ""}
	cast.Voice = cmp.Or(answer.Voice, d.voterFor(stamp.By))
	if err := cmp.Or(d.checkCaster(cast), d.checkTurn(cast)); err != nil {
		return err
	}
	if cast.Round == len(d.Rounds) {
		d.asking(cast.Voice).Answered = true
	}
	d.Answers = append(d.Answers, cast)
	return nil
}

func (d *Decision) latestRoundOn(state string) int {
	for i, earlier := range slices.Backward(d.Rounds) {
		if earlier.State == state {
			return i + 1
		}
	}
	return 0
}

func (d *Decision) checkCaster(cast castAnswer) error {
	switch {
	case cast.Voice == "":
		return fmt.Errorf("%s was not asked in this decision", cast.By.Name)
	case cast.Lent && !cast.By.is(d.borrower(cast.Voice)):
		return fmt.Errorf("%.80q has not lent its vote to %s", cast.Voice, cast.By.Name)
	case cast.Lent && cast.By.is(d.Producer):
		return errors.New("the producer cannot cast a lent vote")
	}
	return nil
}

func (d *Decision) checkTurn(cast castAnswer) error {
	same := func(a castAnswer) bool { return a.Round == cast.Round && a.Voice == cast.Voice }
	switch {
	case cast.Round == 0:
		return d.checkCurrent(cast.State)
	case slices.ContainsFunc(d.Answers, same):
		return fmt.Errorf("%s has already answered on this state", cast.Voice)
	case cast.Round < len(d.Rounds):
		return nil
	case d.checks() != held:
		return errors.New("nobody is asked until the checks pass on this state")
	case !slices.Contains(d.Waiting(), cast.Voice):
		return fmt.Errorf("%s is no longer asked in this round", cast.Voice)
	}
	return nil
}

func (d *Decision) sealed(seal string) *castAnswer {
	if i := slices.IndexFunc(d.Answers, func(a castAnswer) bool { return a.Seal == seal }); i >= 0 {
		return &d.Answers[i]
	}
	return nil
}

// Revealable lists the seals that are due to be opened: none while a round is
// open, not even of an earlier round that was cut short by a new state.
func (d *Decision) Revealable() []string {
	if d.Closed == nil && d.round().Closed.IsZero() {
		return nil
	}
	var seals []string
	for _, answer := range d.Answers {
		if answer.Ballot == nil {
			seals = append(seals, answer.Seal)
		}
	}
	return seals
}

// CheckBallot is for before sealing, while a voice can still correct its answer.
func (d *Decision) CheckBallot(ballot Ballot) error {
	inRounds := d.rule().Means == byRounds
	switch {
	case ballot.Verdict != Yes && ballot.Verdict != No:
		return fmt.Errorf("an answer is yes or no, not %.20q", ballot.Verdict)
	case !inRounds && len(ballot.Points) > 0:
		return errors.New("points belong to review in rounds; give a reason instead")
	case inRounds && ballot.Verdict == No && len(ballot.Points) == 0:
		return errors.New("in rounds, a no raises at least one point")
	case len(ballot.Points) > maxPoints:
		return fmt.Errorf("an answer raises at most %d points", maxPoints)
	}
	texts := []string{ballot.Reason}
	for _, objection := range ballot.Points {
		if err := d.checkObjection(objection); err != nil {
			return err
		}
		texts = append(texts, objection.Text)
	}
	return checkTexts(texts...)
}

func (d *Decision) reveal(reveal Reveal) error {
	if !slices.Contains(d.Revealable(), reveal.Seal) {
		return errors.New("an answer is opened once, and only after its round has closed")
	}
	if err := d.CheckBallot(reveal.Ballot); err != nil {
		return err
	}
	answer := d.sealed(reveal.Seal)
	answer.Ballot = &reveal.Ballot
	if answer.Round == len(d.Rounds) {
		for _, objection := range reveal.Ballot.Points {
			d.raise(objection, answer.Voice)
		}
	}
	return nil
}
