package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const briefHeading = "Team memory: how this team works. It gives no permission.\n"

// footerRoom is kept free for the lines that count what was left out.
const footerRoom = 100

// A Brief is what a seat is told when it starts.
type Brief struct {
	// Text is empty when there is nothing to say.
	Text string `json:"text"`
	// Edited and OverLimit list the entries that were left out, by cause.
	Edited    []string `json:"edited,omitempty"`
	OverLimit []string `json:"over_limit,omitempty"`
}

// NewBrief writes the brief of at most limit bytes from the member's views.
// Nothing in it depends on the seat but its team, role, name and clearance.
func NewBrief(views []View, m Member, limit int, edited []string) Brief {
	var brief Brief
	var given []View
	for _, view := range views {
		switch {
		case view.State != Accepted || view.Withheld != "" || !view.isFor(m) || !m.isCleared(view.Entry):
		case slices.Contains(edited, view.ID):
			brief.Edited = append(brief.Edited, view.ID)
		default:
			given = append(given, view)
		}
	}
	given, brief.OverLimit = fit(withoutOverridden(given), limit-len(briefHeading)-footerRoom)
	slices.SortStableFunc(given, func(a, b View) int { return depth(a.Level) - depth(b.Level) })
	for _, view := range given {
		brief.Text += view.line()
	}
	if n := len(brief.Edited); n > 0 {
		brief.Text += fmt.Sprintf("Entries left out as edited on disk: %d.\n", n)
	}
	if n := len(brief.OverLimit); n > 0 {
		brief.Text += fmt.Sprintf("Entries left out for size: %d.\n", n)
	}
	if brief.Text != "" {
		brief.Text = briefHeading + brief.Text
	}
	return brief
}

func withoutOverridden(views []View) []View {
	return slices.DeleteFunc(slices.Clone(views), func(wider View) bool {
		return slices.ContainsFunc(views, func(v View) bool {
			return v.Overrides == wider.ID && depth(v.Level) > depth(wider.Level) && (v.Accepted.Owner || !wider.Accepted.Owner)
		})
	})
}

// fit keeps whole entries. An owner's come first, so that no seat can crowd
// them out; then the narrower, then the newer.
func fit(views []View, room int) (kept []View, dropped []string) {
	rank := func(v View) int {
		if v.Accepted.Owner {
			return 10 + depth(v.Level)
		}
		return depth(v.Level)
	}
	byWorth := slices.Clone(views)
	slices.Reverse(byWorth)
	slices.SortStableFunc(byWorth, func(a, b View) int { return cmp.Compare(rank(b), rank(a)) })
	for _, view := range byWorth {
		if size := len(view.line()); size <= room {
			room -= size
		} else {
			dropped = append(dropped, view.ID)
		}
	}
	return slices.DeleteFunc(views, func(v View) bool { return slices.Contains(dropped, v.ID) }), dropped
}

func (v View) line() string {
	marks := []string{fmt.Sprintf("%.12s", v.ID), v.Level}
	if v.Private {
		marks = append(marks, Private)
	}
	if v.Overrides != "" {
		marks = append(marks, fmt.Sprintf("overrides %.12s", v.Overrides))
	}
	return fmt.Sprintf("- %s [%s]\n", v.Words.Text, strings.Join(marks, ", "))
}
