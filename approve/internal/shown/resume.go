package shown

import (
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
)

// Resume lists all that comes back, each file by its whole path, and what is left out.
func (r Records) Resume(who string, back, left []*fold.Grant, now time.Time) display.Page {
	var teams, permits, files, rights, others []string
	for _, g := range back {
		switch g.Kind() {
		case approve.KindFile:
			for _, file := range r.State.Held(g, now) {
				files = append(files, file.Name+" on "+Machine(r.State.Authority(), file.Machine))
			}
		case approve.KindTeam:
			teams = append(teams, r.teamLine(g, now))
		case approve.KindCreate:
			rights = append(rights, r.GrantLine(g, now))
		default:
			others = append(others, r.GrantLine(g, now))
		}
		for _, permit := range r.State.PermitsHeld(g, now) {
			permits = append(permits, r.permitLine(permit, now))
		}
	}
	page := display.Page{Facts: Facts(who, "The places listed below", "As long as each was signed for"), Notes: []display.Note{
		Widens("What comes back holds exactly as it was agreed."),
		Info("Nothing comes back that was revoked, has run out, or was for one use. Agents that the stop ended are not started again."),
	}}
	var counts []string
	for _, list := range []struct {
		one, many string
		lines     []string
	}{{"team", "teams", teams}, {"approved action", "approved actions", permits}, {"right to create teams", "rights to create teams", rights}, {"file", "files", files}, {"other grant", "other grants", others}} {
		if len(list.lines) == 0 {
			continue
		}
		count := fmt.Sprint(len(list.lines), " ", list.many)
		if len(list.lines) == 1 {
			count = "1 " + list.one
		}
		counts = append(counts, count)
		page.Blocks = append(page.Blocks, listBlock("Comes back: "+count, list.lines))
	}
	page.Title = "Resume " + strings.Join(counts, ", ")
	if len(left) > 0 {
		page.Notes = append(page.Notes, Warning("Some things stay stopped, since too few people can sign for them when you ask. They are listed last."))
		page.Blocks = append(page.Blocks, listBlock("Stays stopped", r.GrantLines(left, now)))
	}
	return page
}

// teamLine says where a team is more than the one project that an owner signed for.
func (r Records) teamLine(team *fold.Grant, now time.Time) string {
	line := r.GrantLine(team, now)
	if team.Policy().EachRepository {
		line += ", for every repository below that folder"
	}
	if team.Signers.Told {
		line += ", in a version that an agent agreed to and no person signed"
	}
	return line
}

func (r Records) permitLine(permit *fold.Grant, now time.Time) string {
	if permit.Expires.IsZero() {
		return r.GrantLine(permit, now) + ", until revoked"
	}
	return r.GrantLine(permit, now) + ", until " + permit.Expires.UTC().Format(Minute)
}

// GrantLines is GrantLine for each.
func (r Records) GrantLines(grants []*fold.Grant, now time.Time) []string {
	lines := make([]string, len(grants))
	for i, g := range grants {
		lines[i] = r.GrantLine(g, now)
	}
	return lines
}

// listBlock keeps a name with a line break in it from passing for two items.
func listBlock(title string, lines []string) display.Block {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.ReplaceAll(line, "\n", `\n`) + "\n")
	}
	return display.Block{Title: title, Format: "text", Text: text.String()}
}

// Ending names what a revocation or a stop would take out of force now.
func (r Records) Ending(e *fold.Entry, now time.Time) []string {
	lines := []string{}
	for _, subject := range e.Subjects {
		if e.Kind == fold.KindStop && subject.Type != fold.SubjectTeam {
			lines = append(lines, r.subjects([]approve.Subject{subject}))
			continue
		}
		g := r.State.Current(subject)
		if g == nil || !r.State.HoldsFor(g, subject, now) {
			continue
		}
		title, where := r.titleAndPlace(g, []approve.Subject{subject})
		line := title + " (" + where + ")"
		if g.Position >= e.Seen.Size {
			line += ", which was agreed anew on " + r.State.Eras().Real(g.Time).UTC().Format(Minute)
		}
		lines = append(lines, line)
	}
	return lines
}
