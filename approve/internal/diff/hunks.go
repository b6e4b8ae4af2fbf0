package diff

import (
	"fmt"
	"strings"
)

// context is how many unchanged lines stand around a change.
const context = 3

func hunks(rows []row) string {
	shown := make([]bool, len(rows)+1)
	for at, r := range rows {
		for near := max(at-context, 0); r.mark != ' ' && near < min(at+context+1, len(rows)); near++ {
			shown[near] = true
		}
	}
	var text strings.Builder
	oldLine, newLine := 0, 0
	for at := 0; at < len(rows); {
		if !shown[at] {
			at, oldLine, newLine = at+1, oldLine+1, newLine+1
			continue
		}
		var body strings.Builder
		oldFrom, newFrom := oldLine, newLine
		for ; shown[at]; at++ {
			body.WriteByte(rows[at].mark)
			body.WriteString(rows[at].text)
			if !strings.HasSuffix(rows[at].text, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
			if rows[at].mark != '+' {
				oldLine++
			}
			if rows[at].mark != '-' {
				newLine++
			}
		}
		fmt.Fprintf(&text, "@@ -%s +%s @@\n%s", span(oldFrom, oldLine), span(newFrom, newLine), body.String())
	}
	return text.String()
}

// span names the lines after from, up to and including to.
func span(from, to int) string {
	switch to - from {
	case 0:
		return fmt.Sprintf("%d,0", from)
	case 1:
		return fmt.Sprint(to)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}
