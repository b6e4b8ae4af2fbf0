package shown

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve/internal/display"
)

// losses lists what the actions would destroy, and says what can be brought back.
func (q Question) losses(lasts bool) (notes []display.Note, blocks []display.Block) {
	note := func(tone, text string) {
		if next := (display.Note{Tone: tone, Text: text}); !slices.Contains(notes, next) {
			notes = append(notes, next)
		}
	}
	var kept, gone []string
	for _, loss := range q.Verdict.Losses {
		files := slices.Clone(loss.Files)
		if loss.More > 0 {
			files = append(files, fmt.Sprintf("and %d more", loss.More))
		}
		switch files = append(files, loss.Commits...); {
		case loss.Stamp == "":
			note("warn", "Do not count on a copy of anything that is not listed here.")
		case loss.NoCopy != "":
			gone = append(gone, files...)
			note("warn", "No copy is kept, since "+loss.NoCopy+".")
		default:
			kept = append(kept, files...)
		}
	}
	list := func(title string, lines []string) {
		for i, line := range lines {
			lines[i] = q.Call.Message(strings.ReplaceAll(line, "\n", `\n`))
		}
		if len(lines) > 0 {
			blocks = append(blocks, display.Block{Title: title, Format: "code", Text: strings.Join(lines, "\n")})
		}
	}
	list("What would be lost, with no copy kept", gone)
	if list("What would be lost, with a copy kept first", kept); len(kept) > 0 {
		copied := "A copy is kept first"
		if len(notes) > 0 {
			copied = "Of some of it, a copy is kept first"
		}
		note("info", copied+", and “assent undo” on that machine puts it back.")
	}
	if lasts && len(q.Verdict.Losses) > 0 {
		note("widen", "This covers whatever the same call would lose later, even when no copy can be kept. Choose Once to sign only this one.")
	}
	return notes, blocks
}
