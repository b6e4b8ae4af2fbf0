package agreements

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/diff"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// showTeam writes what is read before a team is agreed.
func (h *Handlers) showTeam(team *offeredTeam, route teamRoute) (display.Page, error) {
	policy := team.content.Policy
	where := team.subject.Name
	if policy.EachRepository {
		where = "Every repository below " + where + ", present or future, that has no team of its own"
	}
	page := display.Page{Title: teamTitle(policy.Team, route), Facts: shown.Facts(route.who, where, "Until it is replaced, stopped or revoked")}
	owners := slices.DeleteFunc(policy.SeatNames(), func(name string) bool { return !policy.Seats[name].Holds(grants.RightGrant) })
	if len(owners) > 0 {
		page.Facts = append(page.Facts, display.Fact{Label: "Second owners", Value: strings.Join(owners, ", ")})
	}
	before, circumstances := route.baseline()
	page.Facts = append(page.Facts, shown.Presets(before.Policy, policy)...)
	changes := grants.Difference(before.Policy, policy)
	for _, change := range changes {
		page.Notes = append(page.Notes, display.Note{Tone: string(change.Effect), Text: change.Text})
	}
	if len(changes) == 0 {
		page.Notes = append(page.Notes, display.Note{Tone: "info", Text: "No seat holds more or less than before."})
	}
	for _, warning := range policy.Warnings() {
		page.Notes = append(page.Notes, display.Note{Tone: "warn", Text: warning})
	}
	err := h.showTeamFile(&page, team, before)
	for _, f := range team.from {
		err = errors.Join(err, h.showFromFile(&page, f, before))
	}
	page.Notes = append(page.Notes, circumstances...)
	order := []string{"widen", "warn", "info", "narrow"}
	slices.SortStableFunc(page.Notes, func(a, b display.Note) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
	return page, err
}

func teamTitle(team string, route teamRoute) string {
	switch {
	case route.via == nil:
		return "Agree to the team " + team
	case route.beyond != nil:
		return "Proposed change to the team " + team
	case route.right == grants.RightAgree:
		return "The team " + team + ", with one more copy of a seat"
	case route.right == grants.RightGrant:
		return "The team " + team + ", changed by a second owner"
	}
	return "The team " + team + ", created by a seat"
}

// baseline returns what the reader compares with. For an owner that is what a
// person last signed, so that nothing a seat added is signed unseen, and nothing
// at all if the agreement was taken back.
func (r teamRoute) baseline() (before approve.TeamContent, notes []display.Note) {
	if r.via == nil && r.beyond != nil {
		notes = append(notes, display.Note{Tone: "warn", Text: "The seat could not agree to this by itself: " + r.beyond.Error() + "."})
	}
	if r.current == nil {
		return before, notes
	}
	if r.via != nil {
		return r.current.Value.(*fold.Team).Content(), notes
	}
	if refusal, ok := errors.AsType[*approve.Refusal](r.ended); ok && refusal.Reason == approve.Stopped {
		notes = append(notes, display.Note{Tone: "widen", Text: "The team is stopped. Signing resumes it."})
	} else if r.ended != nil {
		return before, append(notes, display.Note{Tone: "warn", Text: "The team's last agreement no longer holds. Signing puts all of this in force again."})
	}
	signed, byAgents := r.current.Signature()
	if byAgents > 0 {
		notes = append(notes, display.Note{Tone: "warn", Text: fmt.Sprintf("This replaces what seats agreed to by themselves (agreements: %d). It is compared with what a person last signed.", byAgents)})
	}
	if team, ok := signed.Value.(*fold.Team); ok {
		before = team.Content()
	}
	return before, notes
}

// showTeamFile compares texts as the parser saw them, so that a new encoding or
// new line ends do not bury a change.
func (h *Handlers) showTeamFile(page *display.Page, team *offeredTeam, before approve.TeamContent) error {
	block := display.Block{Title: team.content.Files[0].Path, Format: "code", Text: team.text}
	if len(before.Files) > 0 {
		source, err := h.Ledger.Attachment(before.Files[0].Text)
		if err != nil {
			return err
		}
		if old, err := grants.FileText(source.Data); err == nil && old != team.text {
			block.Format, block.Text = "diff", diff.Unified(old, team.text)
		}
	}
	page.Blocks = append(page.Blocks, block)
	return nil
}

func (h *Handlers) showFromFile(page *display.Page, f api.File, before approve.TeamContent) error {
	i := slices.IndexFunc(before.Files, func(agreed approve.File) bool { return agreed.Path == f.Path })
	if i < 0 {
		return h.showFile(page, f, nil)
	}
	if before.Files[i].SHA256 == f.SHA256 {
		return nil
	}
	page.Notes = append(page.Notes, display.Note{Tone: "warn", Text: path.Base(f.Path) + ", which seats are started from, has changed."})
	return h.showFile(page, f, &before.Files[i])
}
