package shown

import (
	"fmt"
	"strings"

	"example.com/assent/approve/internal/display"
	"example.com/assent/grants/memory"
)

// MemoryEntry shows an entry of a team's memory in full.
func MemoryEntry(view memory.View) display.Block {
	marks := []string{fmt.Sprintf("%.12s", view.ID), view.Level, memory.Public}
	if view.Private {
		marks[2] = memory.Private
	}
	if !view.Expires.IsZero() {
		marks = append(marks, "until "+view.Expires.UTC().Format(Minute))
	}
	text := fmt.Sprintf("%s\n\nSource (not verified): %s\nProposed by %s", view.Words.Text, view.Words.Source, stamp(view.Proposed))
	return display.Block{Title: strings.Join(marks, ", "), Format: "text", Text: text}
}

func stamp(s memory.Stamp) string {
	if s.Claimed {
		s.By += " (name not verified)"
	}
	return s.By + ", " + s.Time.UTC().Format(Minute)
}

// Acceptance warns of what accepting an entry does beyond adding it.
func Acceptance(view memory.View, find func(id string) (memory.View, bool)) (notes []display.Note) {
	warn := func(format string, args ...any) {
		notes = append(notes, display.Note{Tone: "warn", Text: fmt.Sprintf("Entry %.12s ", view.ID) + fmt.Sprintf(format, args...)})
	}
	if view.Withheld != "" {
		warn("is withheld from every seat: %s.", view.Withheld)
	}
	if view.State == memory.Removed {
		warn("was removed by %s.", stamp(view.Ended))
	}
	if view.Level == memory.Everywhere {
		warn("reaches the seats of every team, on every machine.")
	}
	if wider, _ := find(view.Overrides); view.Overrides != "" {
		warn("overrides %.12s for its readers: “%s”", view.Overrides, wider.Words.Text)
	}
	if old, _ := find(view.Replaces); view.Replaces != "" {
		warn("replaces %.12s (%s): “%s”", view.Replaces, old.Level, old.Words.Text)
		if old.Private && !view.Private {
			warn("is public, and the entry that it replaces was private.")
		}
	}
	return notes
}
