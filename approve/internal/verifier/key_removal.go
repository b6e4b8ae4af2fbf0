package verifier

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/safeguard"
)

func (v *Verifier) keyRemoval(in api.Alter) (alteration, error) {
	key, err := v.keyNamed(in.Target)
	if err != nil {
		return alteration{}, err
	}
	which := fmt.Sprintf("%s (%s) of %s", key.Name, safeguard.Handle(key.Key), v.personName(key.Person))
	if in.Kind == approve.KindKeyRetire {
		return alteration{approve.Change{Target: key.ID.String()}, "Retire " + which, noted("narrow", "It can sign no more. What it has signed stays in force.")}, nil
	}
	since := in.Since.UTC().Truncate(time.Millisecond)
	if in.Since.IsZero() {
		since = key.at
	}
	return alteration{approve.Change{Target: key.ID.String(), Since: since}, "Report " + which + " as stolen", nil}, nil
}

// maxListedGrants bounds the grants and settings that a report of theft names.
const maxListedGrants = 1000

// showLosses adds who and what a change ends, and the signing rules that it locks.
func showLosses(shown *api.Shown, now, after safeguard.Roster) {
	for _, lock := range now.Locks(after) {
		shown.Notes = append(shown.Notes, noted("warn", "%s", lock.Warning())...)
	}
	addList(shown, "People, keys and machines that end", now.Ended(after))
}

func addList(shown *api.Shown, title string, lines []string) {
	if len(lines) > 0 {
		shown.Blocks = append(shown.Blocks, api.Block{Title: title, Format: "text", Text: strings.Join(lines, "\n") + "\n"})
	}
}

// showTheft adds what a theft undoes beside people and keys, and what it cannot.
func (v *Verifier) showTheft(shown *api.Shown, keys []string, since time.Time) {
	after, now := v.state.AfterTheft(keys, since), v.now()
	var grants, unlisted int
	var ended []string
	var warnings []api.Note
	for _, g := range v.state.Newest(func(g *fold.Grant) bool { return !g.Time.Before(since) }) {
		if ends(v.state, after, g, now) {
			if g.Revocable() {
				grants++
			}
			if len(ended) == maxListedGrants {
				unlisted++
			} else {
				described := v.describeGrant(g, v.state.Held(g, now))
				ended = append(ended, described.Title+" ("+described.Where+")")
			}
		}
		if project := g.Subjects[0]; g.Kind() == approve.KindRelease && isReleased(v.state, project) && !isReleased(after, project) {
			warnings = append(warnings, noted("warn", "It released %s on %s. Hooks stay off there until you run `assent agree` in that folder.", project.Name, v.machineName(project.Machine))...)
		}
	}
	if after.VoidRules() > v.state.VoidRules() {
		warnings = append(warnings, noted("warn", "It set the owner-wide decision rules. Those settings are void, even if they were stricter, and so is what seats decided or agreed under them.")...)
	}
	if len(after.Authority().Rules()) > 0 {
		warnings = append(warnings, noted("warn", "No signing rule asks for fewer people afterwards: every version of one that it set must be met.")...)
	}
	for _, rule := range safeguard.Returning(v.state.Authority(), after.Authority()) {
		warnings = append(warnings, noted("warn", "The signing rule %s binds again as it was: %s", rule.Name, v.describeRule(rule))...)
	}
	if unlisted > 0 {
		ended = append(ended, fmt.Sprintf("and %d older ones", unlisted))
	}
	addList(shown, "Grants and settings that end", ended)
	shown.Notes = slices.Concat(shown.Notes,
		noted("narrow", "Whatever it signed since %s becomes void, with the people, passkeys and machines that it admitted and its part in decisions. So does what it or they add from now on, which no list here can show. Its revocations stay.", since.Format(minuteLayout)),
		noted("info", "Grants in force that end with it: %d.", grants), warnings, activityNotes(*activitySettings(v.state), *activitySettings(after)))
}

func isReleased(state *fold.State, project approve.Subject) bool {
	_, release := state.ProjectStanding(project.Machine, project.Name)
	return release != nil
}
