package shown

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/safeguard"
)

// maxListedGrants bounds the grants and settings that a report of theft names.
const maxListedGrants = 1000

// AddLosses adds who and what a change ends, and the signing rules that it locks.
func AddLosses(page *display.Page, now, after safeguard.Roster) {
	for _, lock := range now.Locks(after) {
		page.Notes = append(page.Notes, Warning("%s", lock.Warning()))
	}
	addList(page, "People, keys and machines that end", now.Ended(after))
}

// AddTheft adds what a theft undoes beside people and keys, and what it cannot.
func (r Records) AddTheft(page *display.Page, keys []string, since, now time.Time) {
	state := r.State
	after := state.AfterTheft(keys, since)
	var grants, unlisted int
	var ended []string
	var warnings []display.Note
	if state.Eras().Real(since).Before(since) {
		warnings = append(warnings, Warning("The times in the signed record were ahead then, after a wrong clock. So this can also cancel what it signed earlier, and the lists include that."))
	}
	for _, g := range state.Newest(func(g *fold.Grant) bool { return !g.Time.Before(since) }) {
		if state.Loses(after, g, now) {
			if g.Revocable() {
				grants++
			}
			if len(ended) == maxListedGrants {
				unlisted++
			} else {
				ended = append(ended, r.GrantLine(g, now))
			}
		}
		if project := g.Subjects[0]; g.Kind() == approve.KindRelease && isReleased(state, project) && !isReleased(after, project) {
			warnings = append(warnings, Warning("It released %s on %s. Hooks stay off there until you run “assent agree” in that folder.", project.Name, Machine(state.Authority(), project.Machine)))
		}
	}
	stoppedAgain := slices.DeleteFunc(after.Stopped(now), func(g *fold.Grant) bool { return state.Resumable(g, now) })
	if len(stoppedAgain) > 0 {
		page.Blocks = append(page.Blocks, listBlock("Stopped again, since it resumed them", r.GrantLines(stoppedAgain, now)))
	}
	if after.VoidRules() > state.VoidRules() {
		warnings = append(warnings, Warning("It set the owner-wide decision rules. Those settings are cancelled, even if they were stricter, and so is what seats decided or agreed under them."))
	}
	if len(after.Authority().Rules()) > 0 {
		warnings = append(warnings, Warning("No signing rule asks for fewer people afterwards: every version of one that it set must be met."))
	}
	for _, rule := range safeguard.Returning(state.Authority(), after.Authority()) {
		warnings = append(warnings, Warning("The signing rule %s binds again as it was: %s", rule.Name, SigningRule(state, rule)))
	}
	for _, line := range safeguard.Regained(state.Authority(), after.Authority()) {
		warnings = append(warnings, Widens("%s", line))
	}
	if unlisted > 0 {
		ended = append(ended, fmt.Sprintf("and %d older ones", unlisted))
	}
	addList(page, "Grants and settings that end", ended)
	page.Notes = slices.Concat(page.Notes,
		[]display.Note{Narrows("Whatever it signed since %s is cancelled, with the people, passkeys and machines that it admitted and its part in decisions. So does what it or they add from now on, which no list here can show. Its revocations stay.", since.Format(Minute))},
		[]display.Note{Info("Grants in force that end with it: %d.", grants)}, warnings, ActivityChange(state.ActivitySettings(), after.ActivitySettings()))
}

func isReleased(state *fold.State, project approve.Subject) bool {
	_, release := state.ProjectStanding(project.Machine, project.Name)
	return release != nil
}

// SigningRule says who must sign what.
func SigningRule(state *fold.State, rule approve.SigningRule) string {
	people := make([]string, len(rule.People))
	for i, id := range rule.People {
		people[i] = Person(state.Authority(), id)
	}
	asker := "Whoever asks does not count."
	if rule.AskerCounts {
		asker = "Whoever asks counts."
	}
	return fmt.Sprintf("%d of %s must sign %s. %s", rule.Need, strings.Join(people, ", "), safeguard.Covered(rule), asker)
}

// AddRecovery adds what a recovery ends, and who can stop it.
func (r Records) AddRecovery(page *display.Page, p safeguard.Claim, key approve.Key, at time.Time) {
	history := safeguard.Read(r.State.Authority())
	now, after := history.Now(), history.AfterRecovery(p, key)
	if len(p.Lost) > 0 {
		page.Notes = append(page.Notes, Narrows("The lost passkeys end then. Until then they can still revoke and stop, but grant nothing and admit no one."))
	}
	if history.Overrules(p) {
		page.Notes = append(page.Notes, Warning("A lost passkey made a newer paper key, which stops working. This one may lapse 7 days after that was made, so make a new one when you are back in."))
	}
	AddLosses(page, now, after)
	if others := now.Outliving(after); len(others) > 0 {
		page.Notes = append(page.Notes, Warning("Any passkey that stays can cancel. If you do not know one of them, start again and give a point of theft before it was added."))
		addList(page, "Passkeys that stay", others)
	}
	if !p.Since.IsZero() {
		r.AddTheft(page, p.Lost, p.Since, at)
	}
}

func addList(page *display.Page, title string, lines []string) {
	if len(lines) > 0 {
		page.Blocks = append(page.Blocks, display.Block{Title: title, Format: "text", Text: strings.Join(lines, "\n") + "\n"})
	}
}

// Restore describes what accepting a restored backup brings back.
func (r Records) Restore(backup, now time.Time) display.Page {
	const most = 200
	held := r.State.Holding(now, func(*fold.Grant) bool { return true })
	page := display.Page{
		Title: "Accept the restore from a backup",
		Facts: []display.Fact{
			{Label: "Backup made", Value: backup.Format(Minute)}, {Label: "Its age", Value: Span(now.Sub(backup))}, {Label: "Where", Value: "Every machine"},
		},
		Notes: []display.Note{
			Widens("Signing makes every machine's token, and these %d grants, hold again.", len(held)),
			Warning("What was revoked after the backup may be among them. Revoke it on the start page first."),
		},
	}
	for _, recovery := range r.State.Authority().Recoveries() {
		page.Notes = append(page.Notes, Warning("A recovery of %s by paper key is pending in the backup. It takes effect 24 hours after the restore, unless you cancel it again on the start page.",
			Person(r.State.Authority(), recovery.Key.Person)))
	}
	var lines []string
	for _, g := range held[:min(most, len(held))] {
		lines = append(lines, r.GrantLine(g, now))
	}
	if len(held) > most {
		lines = append(lines, fmt.Sprintf("and %d older ones, which the start page lists", len(held)-most))
	}
	addList(&page, "Grants that return", lines)
	return page
}
