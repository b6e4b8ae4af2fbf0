package decisions

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A point is one objection, followed through the rounds.
type point struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Voice  string `json:"voice"`
	// Round is where the point was raised, or last reopened.
	Round int `json:"round"`
	// Returned lists the later rounds in which it came back.
	Returned []int           `json:"returned,omitempty"`
	Rulings  []stampedRuling `json:"rulings,omitempty"`
	Open     bool            `json:"open,omitempty"`
}

type stampedRuling struct {
	Ruling
	Stamp
	State string `json:"state"`
}

func (d *Decision) checkObjection(objection Objection) error {
	switch {
	case isBlank(objection.Text):
		return errors.New("a point needs text")
	case objection.Repeats < 0 || objection.Repeats > len(d.Points):
		return fmt.Errorf("there is no point %d", objection.Repeats)
	case objection.Contradicts && objection.Repeats == 0:
		return errors.New("only an earlier point can be reopened")
	}
	return nil
}

func (d *Decision) raise(objection Objection, voice string) {
	now := len(d.Rounds)
	i := objection.Repeats - 1
	if i < 0 {
		i = slices.IndexFunc(d.Points, func(p point) bool { return sameWords(p.Text, objection.Text) })
	}
	if i < 0 {
		d.Points = append(d.Points, point{Number: len(d.Points) + 1, Text: objection.Text, Voice: voice, Round: now, Open: true})
		return
	}
	earlier := &d.Points[i]
	if earlier.Open {
		return
	}
	if !slices.Contains(earlier.Returned, now) {
		earlier.Returned = append(slices.Clip(earlier.Returned), now)
	}
	// Only a new state can contradict a ruling.
	if objection.Contradicts && earlier.Rulings[len(earlier.Rulings)-1].State != d.State {
		earlier.Open, earlier.Round = true, now
	}
}

func sameWords(a, b string) bool {
	return slices.EqualFunc(strings.Fields(a), strings.Fields(b), strings.EqualFold)
}

func (d *Decision) rulePoint(ruling Ruling, stamp Stamp) error {
	switch {
	case !d.MayClose(stamp.By):
		return fmt.Errorf("only %s can decide a point", d.deciderInWords())
	case ruling.Point < 1 || ruling.Point > len(d.Points):
		return fmt.Errorf("there is no point %d", ruling.Point)
	case !d.Points[ruling.Point-1].Open:
		return fmt.Errorf("point %d is already decided", ruling.Point)
	case len(d.Revealable()) > 0:
		return errors.New("the answers have not been opened yet")
	case isBlank(ruling.Reason):
		return errors.New("a point is decided with a reason")
	}
	ruled := &d.Points[ruling.Point-1]
	ruled.Open, ruled.Rulings = false, append(slices.Clip(ruled.Rulings), stampedRuling{ruling, stamp, d.State})
	return checkTexts(ruling.Reason)
}

func (d *Decision) checkPointsRuled() error {
	for _, p := range d.Points {
		if p.Open {
			return fmt.Errorf("point %d is waiting for %s to decide it", p.Number, d.deciderInWords())
		}
	}
	return nil
}

// roundsEnded reports whether the closed round is the last. A round below the
// floor ends nothing: that no point came from silent voices proves nothing.
func (d *Decision) roundsEnded() bool {
	if d.round().Closed.IsZero() || d.count(Actor{}).checkFloor(d.rule()) != nil {
		return false
	}
	isNew := func(p point) bool { return p.Round == len(d.Rounds) }
	isWornOut := func(p point) bool { return len(p.Returned) >= d.rule().Returns }
	return !slices.ContainsFunc(d.Points, isNew) || slices.ContainsFunc(d.Points, isWornOut)
}
