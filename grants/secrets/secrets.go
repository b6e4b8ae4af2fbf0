// Package secrets recognises secret keys by their shape, so that they stay out
// of records that are kept for ever. It holds against a mistake only: a secret
// of an unknown kind, or one that is split or encoded, passes unnoticed.
package secrets

import "strings"

// A match is the secret at text[start:end].
type match struct {
	start, end int
	kind       string
}

// Find reports the first thing in text that is shaped like a known kind of
// secret key: its line, counted from 1, and its kind, such as "GitHub token".
func Find(text []byte) (line int, kind string, found bool) {
	s := string(text)
	m, found := next(s, 0)
	if !found {
		return 0, "", false
	}
	return 1 + strings.Count(s[:m.start], "\n"), m.kind, true
}

// next finds the first secret at or after from, in time linear in the text.
func next(text string, from int) (match, bool) {
	for i := from; i < len(text); i++ {
		if text[i] == '-' {
			if length := privateKeyLength(text[i:]); length > 0 {
				return match{i, i + length, "private key"}, true
			}
		}
		if !startsWord(text, i) {
			continue
		}
		for at := range shapes {
			shape := &shapes[at]
			if shape.prefix[0] != text[i] {
				continue
			}
			if length := shape.length(text[i:]); length > 0 {
				return match{i, i + length, shape.kind}, true
			}
		}
	}
	return match{}, false
}

// startsWord also counts the place after an escape such as \n or %3D.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlphanumeric(text[i-1]) || i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%'
}

// privateKeyLength measures the PEM or PGP private key that text starts with,
// or returns 0. A header that is only mentioned, with no body, is not a key.
func privateKeyLength(text string) int {
	const dashes, longestLabel, shortestLine, shortestInlineBody = "-----", 48, 4, 32
	rest, ok := strings.CutPrefix(text, dashes+"BEGIN ")
	if !ok {
		return 0
	}
	label, _, ok := strings.Cut(rest[:min(len(rest), longestLabel)], dashes)
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	rest = rest[len(label)+len(dashes):]
	body, onNewLine := skipLineBreaks(rest)
	if run := span(body, isBase64); run < shortestInlineBody && (!onNewLine || run < shortestLine) {
		return 0
	}
	if _, footer, ok := strings.Cut(body, dashes+"END "); ok {
		if _, after, ok := strings.Cut(footer, dashes); ok {
			return len(text) - len(after)
		}
	}
	return len(text)
}

// skipLineBreaks skips white space, and line breaks as a string literal writes them.
func skipLineBreaks(text string) (rest string, sawBreak bool) {
	for {
		switch {
		case strings.HasPrefix(text, `\n`), strings.HasPrefix(text, `\r`):
			text, sawBreak = text[2:], true
		case strings.HasPrefix(text, "\n"), strings.HasPrefix(text, "\r"):
			text, sawBreak = text[1:], true
		case strings.HasPrefix(text, " "), strings.HasPrefix(text, "\t"):
			text = text[1:]
		default:
			return text, sawBreak
		}
	}
}

func span(text string, in func(byte) bool) int {
	for i := range len(text) {
		if !in(text[i]) {
			return i
		}
	}
	return len(text)
}
