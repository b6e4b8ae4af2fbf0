package ui

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes untrusted text safe to print in a terminal, and hides none of
// it. Control, invisible and direction-changing characters become escapes such
// as \u{202E}, and bytes that are not UTF-8 escapes such as \xFF. Newlines and
// tabs stay.
func Printable(s string) string {
	return escape(s, func(r rune) bool { return r == '\n' || r == '\t' || isVisible(r) })
}

// Line is [Printable] for text that must not start a line or a column of its
// own: it also escapes newlines and tabs.
func Line(s string) string {
	return escape(s, isVisible)
}

func isVisible(r rune) bool {
	const blankBraille = 0x2800
	if r < utf8.RuneSelf {
		return unicode.IsPrint(r)
	}
	return unicode.IsPrint(r) && r != blankBraille &&
		!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func escape(s string, keep func(rune) bool) string {
	var out strings.Builder
	out.Grow(len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02X`, s[0])
		case keep(r):
			out.WriteString(s[:size])
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		default:
			fmt.Fprintf(&out, `\u{%04X}`, r)
		}
		s = s[size:]
	}
	return out.String()
}
