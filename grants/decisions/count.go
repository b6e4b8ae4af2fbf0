package decisions

import (
	"fmt"
	"slices"
	"strings"
)

const labPrefix = "lab:"

// unit names what a voice counts as: its lab, or the person.
func (d *Decision) unit(name string) string {
	if d.isSeat(name) {
		return labPrefix + labKey(d.seats[name].Lab)
	}
	return name
}

// whyDependent says why a voice is heard but not counted, if that is so.
func (d *Decision) whyDependent(voice string) string {
	switch {
	case voice == d.Producer:
		return "the producer"
	case d.unit(voice) == d.unit(d.Producer):
		return "the producer's lab"
	case voice == d.rule().Decider:
		return "the decider"
	}
	return ""
}

// whyUncounted adds what is known only once someone has answered, or closes.
func (d *Decision) whyUncounted(answer castAnswer, closer Actor) string {
	switch why := d.whyDependent(answer.Voice); {
	case answer.State != d.State:
		return "an older state"
	case answer.Round != len(d.Rounds):
		return "an earlier round"
	case why != "":
		return why
	case answer.Lent:
		return "lent to " + answer.By.Name
	case answer.By.is(d.Producer):
		return "the producer"
	case answer.By.Name == closer.Name:
		return "the decider"
	}
	return ""
}

// A count is the current round by independent voices.
type count struct {
	// agrees has each unit that was heard in its own voice. One no makes it false.
	agrees map[string]bool
	// withheld lists the units that keep a rule of "all" from being met.
	withheld []string
}

func (d *Decision) count(closer Actor) count {
	c := count{agrees: map[string]bool{}}
	carried := map[string]bool{} // also by a lent voice
	for _, answer := range d.Answers {
		if answer.Ballot == nil || answer.Round != len(d.Rounds) {
			continue
		}
		yes := answer.Ballot.Verdict == Yes
		join(carried, d.unit(answer.Voice), yes)
		if d.whyUncounted(answer, closer) == "" {
			join(c.agrees, d.unit(answer.By.Name), yes)
		}
	}
	for _, asked := range d.round().Asked {
		unit := d.unit(asked.Voice)
		name := strings.TrimPrefix(unit, labPrefix)
		if asked.ReplacedBy == "" && d.whyDependent(asked.Voice) == "" && !carried[unit] && !slices.Contains(c.withheld, name) {
			c.withheld = append(c.withheld, name)
		}
	}
	return c
}

func join(agrees map[string]bool, unit string, yes bool) {
	earlier, heard := agrees[unit]
	agrees[unit] = yes && (earlier || !heard)
}

func (c count) totals() (labs, yeses int) {
	for unit, yes := range c.agrees {
		if strings.HasPrefix(unit, labPrefix) {
			labs++
		}
		if yes {
			yeses++
		}
	}
	return labs, yeses
}

func (c count) checkFloor(rule Rule) error {
	if len(c.agrees) < rule.Floor.Voices {
		return fmt.Errorf("too few answered to decide: independent votes needed %d, heard %d", rule.Floor.Voices, len(c.agrees))
	}
	if labs, _ := c.totals(); labs < rule.Floor.Labs {
		return fmt.Errorf("below the floor there is no decision: independent labs needed %d, heard %d", rule.Floor.Labs, labs)
	}
	return nil
}

func (c count) checkAgreement(rule Rule) error {
	if _, yeses := c.totals(); rule.Who == whoNumber && yeses < rule.Number {
		return fmt.Errorf("too few independent voters said yes: needed %d, counted %d", rule.Number, yeses)
	}
	if rule.Who == whoAll && len(c.withheld) > 0 {
		return fmt.Errorf("all must agree, and there is no yes from %s", strings.Join(c.withheld, ", "))
	}
	return nil
}

// checkEnoughVoters spares the asking when, without the producer's lab, no
// answers could meet the rule.
func (d *Decision) checkEnoughVoters() error {
	best := count{agrees: map[string]bool{}}
	for _, voice := range d.rule().Voices {
		if d.whyDependent(voice) == "" {
			best.agrees[d.unit(voice)] = true
		}
	}
	if best.checkFloor(d.rule()) != nil || best.checkAgreement(d.rule()) != nil {
		return fmt.Errorf("the rule for %s cannot be met on work by %s: without the producer's lab and the decider, too few voters are left", d.Kind, d.Producer)
	}
	return nil
}
