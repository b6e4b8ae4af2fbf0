package decisions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

const (
	maxName     = 64
	maxVoices   = 32
	maxWithin   = 30 * 24 * 60 * 60
	maxReturns  = 10
	maxRuleText = 8 << 10
)

// A Seat is what decisions need to know of one seat of a team.
type Seat struct {
	Lab, Model, Lead string
	// From lists the seat's instruction files.
	From []string
	// May lists its rights and team commands.
	May []string
}

// Validate reports the first fault of the rule for a kind of decision. Seats
// is the team; it is nil for an owner-wide rule, whose seats are looked up when
// a decision opens.
func (r Rule) Validate(kind string, seats map[string]Seat) error {
	if !isKindName(kind) {
		return fmt.Errorf("a kind of decision is 1 to %d lower-case letters, digits, - and _, not %q", maxName, kind)
	}
	r = r.Resolved()
	if err := cmp.Or(r.checkNames(seats), r.checkWho(), r.checkMeans(), r.checkEvidence(), r.checkLimits()); err != nil {
		return err
	}
	if seats == nil {
		return nil
	}
	return cmp.Or(r.checkRight(kind, seats), r.checkReach(seats))
}

func isKindName(kind string) bool {
	return kind != "" && len(kind) <= maxName && kind[0] != '-' &&
		strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func (r Rule) checkNames(seats map[string]Seat) error {
	asked := slices.Concat(r.Voices, r.StandIns)
	if len(asked) > maxVoices {
		return fmt.Errorf("a rule names at most %d voters under the keys \"voices\" and \"stand_ins\"", maxVoices)
	}
	for i, name := range asked {
		if slices.Contains(asked[:i], name) {
			return fmt.Errorf("%q is named twice under the keys \"voices\" and \"stand_ins\"", name)
		}
	}
	for _, name := range append(asked, r.Decider) {
		_, isSeat := seats[name]
		switch {
		case name == "" || name == personPrefix:
			return errors.New("a voter needs a name: a seat, owner or person:NAME")
		case isSeat && isPerson(name):
			return fmt.Errorf("%q could be the seat or a person: rename the seat", name)
		case seats != nil && !isSeat && !isPerson(name):
			return fmt.Errorf("%q is not a seat of this team; a person is written owner or person:NAME", name)
		}
	}
	return nil
}

func (r Rule) checkWho() error {
	switch {
	case !slices.Contains([]string{whoOne, whoConsult, whoNumber, whoAll}, r.Who):
		return fmt.Errorf("who is one, consult, number or all, not %q", r.Who)
	case r.Who == whoOne && (len(r.Voices)+len(r.StandIns) > 0 || r.Floor != Floor{} || r.Within != 0):
		return errors.New("who: one asks nobody, so it takes none of the keys voices, stand_ins, floor and within")
	case r.Who != whoOne && len(r.Voices) == 0:
		return fmt.Errorf("who: %s needs voters, listed under the key voices", r.Who)
	case r.Who != whoNumber && r.Number != 0:
		return errors.New("number goes only with who: number")
	case r.Who == whoNumber && (r.Number < 1 || r.Number > len(r.Voices)):
		return fmt.Errorf("number must be from 1 to %d, the number of voters under the key voices", len(r.Voices))
	}
	return nil
}

func (r Rule) checkMeans() error {
	switch {
	case !slices.Contains([]string{byFact, byTrial, byVote, byHearing, byRule, byRounds, byOwner, byProject}, r.Means):
		return fmt.Errorf("means is fact, trial, vote, hearing, rule, rounds, owner or project, not %q", r.Means)
	case r.Means == byVote && r.Who != whoNumber && r.Who != whoAll:
		return errors.New("means: vote needs voters under the key voices, and who: number or all")
	case r.Means == byHearing && r.Who != whoOne && r.Who != whoConsult:
		return errors.New("means: hearing leaves the decision to one decider, so who is one or consult")
	case r.Means == byRounds && r.Who == whoOne:
		return errors.New("means: rounds needs voters, listed under the key voices")
	case r.Means != byRounds && r.Returns != 0:
		return errors.New("returns goes only with means: rounds")
	case r.Means == byOwner && !isPerson(r.Decider):
		return errors.New("means: owner needs a person as decider")
	}
	return nil
}

func (r Rule) checkEvidence() error {
	noProgram := func(command []string) bool { return len(command) == 0 || command[0] == "" }
	switch {
	case (r.Means == byFact || len(r.Fact) > 0) && noProgram(r.Fact):
		return errors.New("fact needs a command, such as [go, test, ./...]")
	case r.Means == byTrial && (len(r.Trial) < 2 || slices.ContainsFunc(r.Trial, noProgram)):
		return errors.New("means: trial needs trial, a list of two or more commands")
	case r.Means == byRule && (!fs.ValidPath(r.Written) || r.Written == "."):
		return errors.New("means: rule needs written, the path of a file inside the project")
	case r.Means == byProject && (r.Shows == "" || len(r.Steps) == 0 || slices.Contains(r.Steps, "")):
		return errors.New("means: project needs shows and steps")
	case r.Means != byTrial && len(r.Trial) > 0:
		return errors.New("trial goes only with means: trial")
	case r.Means != byRule && r.Written != "":
		return errors.New("written goes only with means: rule")
	case r.Means != byProject && (r.Shows != "" || len(r.Steps) > 0):
		return errors.New("shows and steps go only with means: project")
	}
	return nil
}

func (r Rule) checkLimits() error {
	// The signed form is measured, since the wording of String may change.
	signed, err := json.Marshal(r)
	switch {
	case r.Within < 0 || r.Within > maxWithin:
		return errors.New("within must be from 1 second to 30 days")
	case r.Returns < 0 || r.Returns > maxReturns:
		return fmt.Errorf("returns must be from 1 to %d", maxReturns)
	case min(r.Floor.Voices, r.Floor.Labs) < 0 || max(r.Floor.Voices, r.Floor.Labs) > len(r.Voices):
		return fmt.Errorf("the floor must be from 1 to %d, the number of voters under the key voices", len(r.Voices))
	case err != nil || len(signed) > maxRuleText:
		return fmt.Errorf("a rule holds at most %d bytes of text", maxRuleText)
	}
	return nil
}

// rightFor names the right that an act of this kind needs with or without a rule.
func rightFor(kind string) string {
	switch kind {
	case "grant":
		return "grant"
	case "memory":
		return "accept"
	}
	return ""
}

func (r Rule) checkRight(kind string, seats map[string]Seat) error {
	right := rightFor(kind)
	if right == "" || r.Decider == Owner || slices.Contains(seats[r.Decider].May, right) {
		return nil
	}
	return fmt.Errorf("a rule cannot ask less than %s needs anyway: the decider must be owner or a seat that may %s", kind, right)
}

// checkReach refuses a rule that could not be met even if every voice answered.
func (r Rule) checkReach(seats map[string]Seat) error {
	labs, people := map[string]bool{}, 0
	for _, name := range r.Voices {
		switch {
		case name == r.Decider:
		case isPerson(name):
			people++
		default:
			labs[labKey(seats[name].Lab)] = true
		}
	}
	if need := max(r.Number, r.Floor.Voices); need > len(labs)+people {
		return fmt.Errorf("the rule needs %d independent voters and has %d: seats of one lab count as one, and the decider is not counted", need, len(labs)+people)
	}
	if r.Floor.Labs > len(labs) {
		return fmt.Errorf("the floor needs %d labs, and the voters other than the decider come from %d", r.Floor.Labs, len(labs))
	}
	return nil
}

// labKey keeps "OpenAI" and "openai" from counting as two labs.
func labKey(lab string) string { return strings.ToLower(strings.TrimSpace(lab)) }
