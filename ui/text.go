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
// tabs stay, and so does one that ordinary writing needs: the joiner in an emoji,
// the Persian half-space, the full-width space in Japanese.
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

// isOrdinary reports whether an invisible character is part of the writing around it.
func isOrdinary(before, r, after rune) bool {
	const viramas = "\u094D\u09CD\u0A4D\u0ACD\u0B4D\u0BCD\u0C4D\u0CCD\u0D4D\u0DCA"
	const emojiStyle, keycap = '\uFE0F', '\u20E3'
	switch r {
	case emojiStyle:
		return isPicture(before) || after == keycap && strings.ContainsRune("0123456789#*", before)
	case '\u200D':
		return (isPicture(before) || before == emojiStyle) && isPicture(after) || strings.ContainsRune(viramas, before)
	case '\u200C':
		return unicode.Is(unicode.Arabic, before) && unicode.Is(unicode.Arabic, after) || strings.ContainsRune(viramas, before)
	case '\u3000':
		return isWide(after) || isWide(before) && (unicode.IsLetter(after) || unicode.IsDigit(after)) && isVisible(after)
	}
	return false
}

func isPicture(r rune) bool {
	return r > unicode.MaxLatin1 && r != utf8.RuneError && unicode.In(r, unicode.So, unicode.Sk) && isVisible(r)
}

func isWide(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) && isVisible(r) || strings.ContainsRune("、。「」ー", r)
}

func escape(s string, keep func(rune) bool) string {
	var out strings.Builder
	out.Grow(len(s))
	var printed rune // the last character, unless it was escaped
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		after, _ := utf8.DecodeRuneInString(s[size:])
		before := printed
		printed = 0
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02X`, s[0])
		case keep(r), isOrdinary(before, r, after):
			printed = r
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
