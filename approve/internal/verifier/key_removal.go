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
	after, now := v.state.AfterTheft(key, since), v.now()
	var ended int
	var warnings []api.Note
	for _, g := range v.state.Newest(func(g *fold.Grant) bool { return !g.Time.Before(since) }) {
		if g.Revocable() && len(v.state.Held(g, now)) > len(after.Held(g, now)) {
			ended++
		}
		if project := g.Subjects[0]; g.Kind() == approve.KindRelease && isReleased(v.state, project) && !isReleased(after, project) {
			warnings = append(warnings, noted("warn", "It released %s on %s. Hooks stay off there until you run `assent agree` in that folder.", project.Name, v.machineName(project.Machine))...)
		}
	}
	if after.VoidRules() > v.state.VoidRules() {
		warnings = append(warnings, noted("warn", "It set the owner-wide decision rules. Those settings are void, even if they were stricter, and so is what seats decided or agreed under them.")...)
	}
	if len(after.Authority().Rules()) > 0 {
		warnings = append(warnings, noted("warn", "No signing rule asks for fewer people afterwards: every version of one that it set must be met. If that takes people who are gone or voided, what the rule covers stays refused for good.")...)
	}
	return slices.Concat(
		noted("narrow", "Whatever it granted since %s becomes void, passkeys and machines included. Its revocations stay.", since.Format(minuteLayout)),
		noted("info", "Grants in force that end with it: %d.", ended), warnings, activityNotes(*activitySettings(v.state), *activitySettings(after)))
}

func isReleased(state *fold.State, project approve.Subject) bool {
	_, release := state.ProjectStanding(project.Machine, project.Name)
	return release != nil
}
