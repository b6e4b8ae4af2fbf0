package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	maxRounds = 50
	maxTries  = 20 // in one round
)

// A round is one asking, on one state.
type round struct {
	State   string           `json:"state"`
	Started Stamp            `json:"started"`
	Grounds []recordedGround `json:"grounds,omitempty"`
	Asked   []asking         `json:"asked,omitempty"`
	// Closed is when the last voice answered or was given up.
	Closed time.Time `json:"closed,omitzero"`
}

type recordedGround struct {
	Ground
	Stamp
}

func (d *Decision) round() *round { return &d.Rounds[len(d.Rounds)-1] }

func (d *Decision) startRound(state string, stamp Stamp) {
	d.State = state
	d.Rounds = append(d.Rounds, round{State: state, Started: stamp})
	d.askOnceChecked(stamp.Time)
}

func (d *Decision) askOnceChecked(now time.Time) {
	if d.checks() != held {
		return
	}
	for _, voice := range d.rule().Voices {
		d.ask(voice, "", now)
	}
}

func (d *Decision) closeRoundIfNobodyIsAwaited(now time.Time) {
	if current := d.round(); d.Closed == nil && current.Closed.IsZero() && len(current.Asked) > 0 && len(d.Waiting()) == 0 {
		current.Closed = now
	}
}

func (d *Decision) askAgain(state string, stamp Stamp) error {
	if err := cmp.Or(checkState(state), d.checkPointsRuled()); err != nil {
		return err
	}
	inRounds := d.rule().Means == byRounds
	switch {
	case !d.conducts(stamp.By):
		return errors.New("only the opener, the producer, the decider or an owner can ask again")
	case len(d.Rounds) == maxRounds:
		return fmt.Errorf("a decision has at most %d rounds", maxRounds)
	case len(d.Revealable()) > 0:
		return errors.New("the answers have not been opened yet")
	case inRounds && d.roundsEnded():
		return errors.New("the rounds have ended, and it is for the decider to close")
	case state == d.State && (!inRounds || d.round().Closed.IsZero()):
		return errors.New("the state has not changed since the voters were asked")
	}
	d.startRound(state, stamp)
	return nil
}

type checkResult int

const (
	missing checkResult = iota
	failed
	held
)

// Commands lists what must be run on a state before anyone is asked.
func (r Rule) Commands() [][]string {
	if len(r.Fact) == 0 {
		return r.Trial
	}
	return append([][]string{r.Fact}, r.Trial...)
}

func (r Rule) needsChecks() bool {
	return len(r.Commands()) > 0 || r.Means == byRule || r.Means == byProject
}

// NeedsGround reports whether the current state still lacks the checks or the evidence that its rule wants before anyone is asked.
func (d *Decision) NeedsGround() bool { return d.Closed == nil && d.checks() != held }

// checks says how the round's latest checks went. A trial compares, so its
// commands need only have finished; a fact must pass.
func (d *Decision) checks() checkResult {
	grounds := d.round().Grounds
	if !d.rule().needsChecks() {
		return held
	}
	if len(grounds) == 0 {
		return missing
	}
	runs := grounds[len(grounds)-1].Runs
	switch {
	case slices.ContainsFunc(runs, func(run Run) bool { return run.Exit < 0 }):
		return missing
	case len(d.rule().Fact) > 0 && runs[0].Exit != 0:
		return failed
	}
	return held
}

func (d *Decision) recordChecks(ground Ground, stamp Stamp) error {
	current := d.round()
	switch {
	case !d.conducts(stamp.By):
		return errors.New("only the opener, the producer, the decider or an owner can record the checks")
	case d.checks() == held:
		return errors.New("this state needs no further checks")
	case len(current.Grounds) == maxTries:
		return fmt.Errorf("the checks are tried at most %d times on one state", maxTries)
	}
	if err := cmp.Or(d.checkCurrent(ground.State), checkCost(ground.Cost), d.rule().checkFits(ground)); err != nil {
		return err
	}
	current.Grounds = append(current.Grounds, recordedGround{ground, stamp})
	d.askOnceChecked(stamp.Time)
	return nil
}

func (r Rule) checkFits(ground Ground) error {
	ran := func(run Run, command []string) bool { return slices.Equal(run.Command, command) }
	switch {
	case !slices.EqualFunc(ground.Runs, r.Commands(), ran):
		return fmt.Errorf("the checks must be the runs that the rule names: %q", r.Commands())
	case r.Means == byRule && checkState("sha256:"+ground.Source) != nil:
		return fmt.Errorf("the checks must give the checksum of %s", r.Written)
	case r.Means == byProject && (isBlank(ground.Source) || isBlank(ground.Result)):
		return errors.New("the project's own means must name its source and its result")
	}
	for _, run := range ground.Runs {
		if err := checkTexts(run.Output); err != nil {
			return err
		}
	}
	return cmp.Or(checkTexts(ground.Source, ground.Result), checkTexts(strings.Join(ground.Untracked, ",")))
}
