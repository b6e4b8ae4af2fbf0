package verifier

import (
	"fmt"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

func (v *Verifier) keyRemoval(in api.Alter) (alteration, error) {
	key, err := v.keyNamed(in.Target)
	if err != nil {
		return alteration{}, err
	}
	which := fmt.Sprintf("%s (%s) of %s", key.Name, handleOf(key.Key), v.personName(key.Person))
	if in.Kind == approve.KindKeyRetire {
		return alteration{approve.Change{Target: key.ID.String()}, "Retire " + which, noted("narrow", "It can sign no more. What it has signed stays in force.")}, nil
	}
	since := in.Since.UTC().Truncate(time.Millisecond)
	if in.Since.IsZero() {
		since = key.at
	}
	return alteration{approve.Change{Target: key.ID.String(), Since: since}, "Report " + which + " as stolen", v.theftNotes(key.ID.String(), since)}, nil
}

// theftNotes says what a report of theft undoes, and what it cannot.
func (v *Verifier) theftNotes(key string, since time.Time) []api.Note {
	var inForce int
	var warnings []api.Note
	for _, g := range v.state.Newest(func(g *fold.Grant) bool { return !g.Time.Before(since) && slices.Contains(g.Signers.Keys, key) }) {
		if len(v.state.Held(g, v.now())) > 0 {
			inForce++
		}
		warnings = append(warnings, v.theftWarning(g)...)
	}
	if len(v.state.Authority().Rules()) > 0 {
		warnings = append(warnings, noted("warn", "No signing rule asks for fewer people afterwards: every version of one that it set must be met. If that takes people who are gone or voided, what the rule covers stays refused for good.")...)
	}
	return slices.Concat(
		noted("narrow", "Whatever it granted since %s becomes void, passkeys and machines included. Its revocations stay.", since.Format(minuteLayout)),
		noted("info", "Grants in force that it signed since then: %d.", inForce), warnings)
}

func (v *Verifier) theftWarning(g *fold.Grant) []api.Note {
	switch subject := g.Subjects[0]; g.Kind() {
	case fold.KindDecisionRules:
		return noted("warn", "It set the owner-wide decision rules. The ones before them return, even if they were looser, and what seats decided or agreed under its rules is void.")
	case approve.KindRelease:
		if _, release := v.state.ProjectStanding(subject.Machine, subject.Name); release == g {
			return noted("warn", "It released %s on %s. Hooks stay off there until you run `assent agree` in that folder.", subject.Name, v.machineName(subject.Machine))
		}
	}
	return nil
}
