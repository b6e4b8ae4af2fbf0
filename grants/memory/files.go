package memory

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const indexWidth = 60

// InProject reports whether the entry is kept as a file in the project. Every
// seat can read those files, so a private entry is not; nor is one that
// belongs to no single project.
func (v View) InProject() bool {
	return v.State == Accepted && v.Withheld == "" && !v.Private && v.Level != Everywhere
}

// FileName is the name of the entry's file. A correction gets a new one, so an
// out-of-date checkout is never mistaken for an edit.
func (v View) FileName() string { return fmt.Sprintf("%.12s.txt", v.ID) }

// File is the text of the entry's file.
func (v View) File() string {
	text := fmt.Sprintf("%s\n\nLevel: %s\nSource: %s\nProposed: %s\nAccepted: %s\n", v.Words.Text, v.Level, v.Words.Source, v.Proposed, v.Accepted)
	if v.Overrides != "" {
		text += fmt.Sprintf("Overrides: %.12s\n", v.Overrides)
	}
	if !v.Expires.IsZero() {
		text += "Expires: " + v.Expires.UTC().Format(time.RFC3339) + "\n"
	}
	return text
}

func (s Stamp) String() string {
	by := s.By
	if s.Claimed {
		by += " (claimed)"
	}
	return by + ", " + s.Time.UTC().Format(time.RFC3339)
}

// Matches reports whether a file still says what was accepted. Line endings,
// wrapping and a byte-order mark are no edit. The lines that a later
// acceptance or correction rewrites are not compared; no seat is told them.
func (v View) Matches(file []byte) bool {
	return slices.Equal(fixedWords(string(file)), fixedWords(v.File()))
}

func fixedWords(file string) (words []string) {
	inFields := false
	for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(file, "\ufeff"))) {
		inFields = inFields || strings.TrimSpace(line) == ""
		if moves := strings.HasPrefix(line, "Accepted: ") || strings.HasPrefix(line, "Overrides: "); !inFields || !moves {
			words = append(words, strings.Fields(line)...)
		}
	}
	return words
}

// Index lists the entries that are kept in the project, one short line each.
func Index(views []View) string {
	var index strings.Builder
	for _, view := range views {
		if !view.InProject() {
			continue
		}
		start := []rune(view.Words.Text)
		if len(start) > indexWidth {
			start = append(start[:indexWidth-1], '…')
		}
		fmt.Fprintf(&index, "%s  %s  %s\n", view.FileName(), view.Level, string(start))
	}
	return index.String()
}
