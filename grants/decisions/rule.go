// Package decisions turns several voices into one decision that can be relied on.
//
// A [Rule] says who decides a kind of question and by which means. A decision
// keeps the rule as it stood when it opened, and is a fold over the events that
// follow. Nothing here reads a clock or a file. A decision is a record: it
// gives no power and accepts no memory entry by itself.
//
// A ledger replays its decisions at every start, so what [Open] and
// [Decision.Apply] accept is part of the statements' version.
package decisions

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/assent/grants/internal/duration"
)

// Owner, as a voice or decider, is any owner of the ledger. One person is
// written "person:NAME". Every other name is a seat of the team. Names are
// compared in lower case.
const Owner = "owner"

const personPrefix = "person:"

// The values of [Rule.Who].
const (
	whoOne     = "one"     // the decider alone
	whoConsult = "consult" // several are asked, the decider decides
	whoNumber  = "number"  // Rule.Number independent voices must say yes
	whoAll     = "all"     // every independent voice must say yes
)

// The values of [Rule.Means].
const (
	byFact    = "fact"
	byTrial   = "trial"
	byVote    = "vote"
	byHearing = "hearing"
	byRule    = "rule"
	byRounds  = "rounds"
	byOwner   = "owner"
	byProject = "project"
)

const (
	defaultWithin  = 60 * 60
	defaultReturns = 2
)

// A Rule says how one kind of decision is taken.
type Rule struct {
	// Who is "one", "consult", "number" or "all".
	Who string `json:"who"`
	// Number is how many independent yeses "number" needs.
	Number int `json:"number,omitempty"`
	// Means is "fact", "trial", "vote", "hearing", "rule", "rounds", "owner" or "project".
	Means string `json:"means"`
	// Decider closes the decision.
	Decider string `json:"decider"`
	// Voices are asked. StandIns replace those that stay silent.
	Voices   []string `json:"voices,omitempty"`
	StandIns []string `json:"stand_ins,omitempty"`
	// Floor is the least that makes a decision.
	Floor Floor `json:"floor,omitzero"`
	// Within is how long a voice has to answer, in seconds.
	Within int64 `json:"within,omitempty"`
	// Returns is how often one point may come back before rounds end.
	Returns int `json:"returns,omitempty"`
	// Fact is a command that is run before anyone is asked, whatever the means.
	Fact []string `json:"fact,omitempty"`
	// Trial holds the commands that the means "trial" runs one after another.
	Trial [][]string `json:"trial,omitempty"`
	// Written is the project file that the means "rule" applies.
	Written string `json:"written,omitempty"`
	// Shows and Steps define the means "project": what it is to show, and how.
	Shows string   `json:"shows,omitempty"`
	Steps []string `json:"steps,omitempty"`
}

// A Floor counts answers that are independent of the producer and the decider.
type Floor struct {
	// Voices counts labs and people, each once.
	Voices int `json:"voices,omitempty"`
	// Labs counts labs alone.
	Labs int `json:"labs,omitempty"`
}

// Resolved returns the rule with its defaults written out, as it is signed.
func (r Rule) Resolved() Rule {
	r.Decider, r.Voices, r.StandIns = cmp.Or(strings.ToLower(r.Decider), Owner), lowerCase(r.Voices), lowerCase(r.StandIns)
	r.Who = cmp.Or(r.Who, r.impliedWho())
	r.Means = cmp.Or(r.Means, r.impliedMeans())
	if len(r.Voices) > 0 {
		r.Within = cmp.Or(r.Within, defaultWithin)
		r.Floor.Voices = cmp.Or(r.Floor.Voices, max(1, r.Floor.Labs))
	}
	if r.Means == byRounds {
		r.Returns = cmp.Or(r.Returns, defaultReturns)
	}
	return r
}

func lowerCase(names []string) (lower []string) {
	for _, name := range names {
		lower = append(lower, strings.ToLower(name))
	}
	return lower
}

func (r Rule) impliedWho() string {
	switch {
	case r.Number != 0:
		return whoNumber
	case len(r.Voices) == 0:
		return whoOne
	case r.Means == byVote || r.Means == "":
		return whoAll
	}
	return whoConsult
}

func (r Rule) impliedMeans() string {
	switch {
	case len(r.Trial) > 0:
		return byTrial
	case r.Written != "":
		return byRule
	case r.Shows != "" || len(r.Steps) > 0:
		return byProject
	case r.Who == whoNumber || r.Who == whoAll:
		return byVote
	case r.Who == whoOne && len(r.Fact) > 0:
		return byFact
	case r.Who == whoOne && isPerson(r.Decider):
		return byOwner
	}
	return byHearing
}

// String says every part of a resolved rule, for the person who signs it.
func (r Rule) String() string {
	parts := []string{r.whoInWords(), "means: " + r.Means}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(len(r.Fact) > 0, "first runs %q", r.Fact)
	add(len(r.Trial) > 0, "tries %q", r.Trial)
	add(r.Written != "", "applies %q", r.Written)
	add(r.Shows != "", "shows %q by the steps %q", r.Shows, r.Steps)
	add(r.Floor.Voices > 0, "fewest voters: %d", r.Floor.Voices)
	add(r.Floor.Labs > 0, "fewest labs: %d", r.Floor.Labs)
	add(r.Within > 0, "answers due within %s", duration.InWords(r.Within))
	add(len(r.StandIns) > 0, "stand-ins: %s", strings.Join(r.StandIns, ", "))
	add(r.Returns > 0, "returns of a point that end the rounds: %d", r.Returns)
	return strings.Join(parts, "; ")
}

func (r Rule) whoInWords() string {
	voices := strings.Join(r.Voices, ", ")
	switch r.Who {
	case whoConsult:
		return fmt.Sprintf("%s decides after hearing %s", r.Decider, voices)
	case whoNumber:
		return fmt.Sprintf("%d of %s must agree, and %s closes", r.Number, voices, r.Decider)
	case whoAll:
		return fmt.Sprintf("all of %s must agree, and %s closes", voices, r.Decider)
	}
	return r.Decider + " decides"
}

func (r Rule) within() time.Duration { return time.Duration(r.Within) * time.Second }

func isPerson(name string) bool { return name == Owner || strings.HasPrefix(name, personPrefix) }
