package verifier

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/diff"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// showTeam writes what is read before a team is agreed. It needs no lock.
func (v *Verifier) showTeam(team *offeredTeam, route teamRoute) (api.Shown, error) {
	policy := team.content.Policy
	shown := api.Shown{Title: teamTitle(policy.Team, route), Facts: facts(route.who, team.subject.Name, "Until it is replaced, stopped or revoked")}
	owners := slices.DeleteFunc(policy.SeatNames(), func(name string) bool { return !policy.Seats[name].Holds(grants.RightGrant) })
	if len(owners) > 0 {
		shown.Facts = append(shown.Facts, api.Fact{Label: "Second owners", Value: strings.Join(owners, ", ")})
	}
	before, circumstances := route.baseline()
	changes := grants.Difference(before.Policy, policy)
	for _, change := range changes {
		shown.Notes = append(shown.Notes, api.Note{Tone: string(change.Effect), Text: change.Text})
	}
	if len(changes) == 0 {
		shown.Notes = append(shown.Notes, api.Note{Tone: "info", Text: "No seat holds more or less than before."})
	}
	for _, warning := range policy.Warnings() {
		shown.Notes = append(shown.Notes, api.Note{Tone: "warn", Text: warning})
	}
	err := v.showTeamFile(&shown, team, before)
	for _, f := range team.from {
		err = errors.Join(err, v.showFromFile(&shown, f, before))
	}
	shown.Notes = append(shown.Notes, circumstances...)
	order := []string{"widen", "warn", "info", "narrow"}
	slices.SortStableFunc(shown.Notes, func(a, b api.Note) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
	return shown, err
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
func (r teamRoute) baseline() (before approve.TeamContent, notes []api.Note) {
	if r.via == nil && r.beyond != nil {
		notes = append(notes, api.Note{Tone: "warn", Text: "The seat could not agree to this by itself: " + r.beyond.Error() + "."})
	}
	if r.current == nil {
		return before, notes
	}
	if r.via != nil {
		return r.current.Value.(*fold.Team).Content(), notes
	}
	if refusal, ok := errors.AsType[*approve.Refusal](r.ended); ok && refusal.Reason == approve.Stopped {
		notes = append(notes, api.Note{Tone: "widen", Text: "The team is stopped. Signing resumes it."})
	} else if r.ended != nil {
		return before, append(notes, api.Note{Tone: "warn", Text: "The team's last agreement no longer holds. Signing puts all of this in force again."})
	}
	signed, byAgents := r.current.Signature()
	if byAgents > 0 {
		notes = append(notes, api.Note{Tone: "warn", Text: fmt.Sprintf("This replaces what seats agreed to by themselves (agreements: %d). It is compared with what a person last signed.", byAgents)})
	}
	if team, ok := signed.Value.(*fold.Team); ok {
		before = team.Content()
	}
	return before, notes
}

// showTeamFile compares texts as the parser saw them, so that a new encoding or
// new line ends do not bury a change.
func (v *Verifier) showTeamFile(shown *api.Shown, team *offeredTeam, before approve.TeamContent) error {
	block := api.Block{Title: team.content.Files[0].Path, Format: "code", Text: team.text}
	if len(before.Files) > 0 {
		source, err := v.attachment(before.Files[0].Text)
		if err != nil {
			return err
		}
		if old, err := grants.FileText(source.Data); err == nil && old != team.text {
			block.Format, block.Text = "diff", diff.Unified(old, team.text)
		}
	}
	shown.Blocks = append(shown.Blocks, block)
	return nil
}

func (v *Verifier) showFromFile(shown *api.Shown, f api.File, before approve.TeamContent) error {
	i := slices.IndexFunc(before.Files, func(agreed approve.File) bool { return agreed.Path == f.Path })
	if i < 0 {
		return v.showFile(shown, f, nil)
	}
	if before.Files[i].SHA256 == f.SHA256 {
		return nil
	}
	shown.Notes = append(shown.Notes, api.Note{Tone: "warn", Text: path.Base(f.Path) + ", which seats are started from, has changed."})
	return v.showFile(shown, f, &before.Files[i])
}
