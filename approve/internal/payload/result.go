package payload

import (
	"strings"

	"example.com/assent/approve/reported"
)

// Result returns the whole text that a change leaves in a file that holds before, unless there is any doubt about it.
func Result(before string, c reported.Change) (text string, known bool) {
	if c.Cell != "" || c.Remove || c.Omitted > 0 {
		return "", false
	}
	if c.Patch != "" {
		text, known = patched(before, c.Patch)
	} else {
		text, known = apply(before, c)
	}
	// Agent programs differ in what they do with these.
	return text, known && !strings.ContainsAny(before+text, "\r\ufeff")
}

// patched applies one file's part of an apply_patch text, if each hunk fits exactly and in one place.
func patched(text, patch string) (string, bool) {
	header, body, _ := strings.Cut(patch, "\n")
	if !strings.HasPrefix(header, "*** Update File: ") || !strings.HasSuffix(text, "\n") || !strings.HasSuffix(body, "\n") {
		return "", false
	}
	if !strings.HasPrefix(body, "@@") {
		body = "@@\n" + body
	}
	var done strings.Builder
	// pass copies the text up to some whole lines, and puts others in their place.
	pass := func(lines, others string) bool {
		at := strings.Index("\n"+text, "\n"+lines)
		if lines == "" || at < 0 || at != strings.LastIndex("\n"+text, "\n"+lines) {
			return false
		}
		done.WriteString(text[:at] + others)
		text = text[at+len(lines):]
		return true
	}
	for hunk := range strings.SplitSeq(body[len("@@"):len(body)-1], "\n@@") {
		heading, lines, _ := strings.Cut(hunk+"\n", "\n")
		if line, ok := strings.CutPrefix(heading+"\n", " "); heading != "" && (!ok || !pass(line, line)) {
			return "", false
		}
		if before, after, ok := sides(lines); !ok || !pass(before, after) {
			return "", false
		}
	}
	result := done.String() + text
	return result, !strings.HasSuffix(result, "\n\n") // Codex may drop an empty last line
}

// sides returns the lines that a hunk expects, and those that it leaves.
func sides(hunk string) (before, after string, ok bool) {
	var expected, left strings.Builder
	for line := range strings.Lines(hunk) {
		bare := strings.TrimSpace(line)
		if !strings.ContainsAny(line[:1], "+- ") || strings.HasPrefix(bare, "***") || strings.HasPrefix(bare, "@@") {
			return "", "", false
		}
		if line[0] != '+' {
			expected.WriteString(line[1:])
		}
		if line[0] != '-' {
			left.WriteString(line[1:])
		}
	}
	return expected.String(), left.String(), true
}
