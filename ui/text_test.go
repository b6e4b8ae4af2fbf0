package ui_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"example.com/assent/ui"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain\n\tcafé 日本語 שלום 🙂 \uFFFD":          "plain\n\tcafé 日本語 שלום 🙂 \uFFFD",
		"\x1b[2Jgone\rover\b\x7f\x00":              `\u{001B}[2Jgone\rover\u{0008}\u{007F}\u{0000}`,
		"\u009b31m":                                `\u{009B}31m`,
		"a\u202Eb\u2066c\u061C":                    `a\u{202E}b\u{2066}c\u{061C}`,
		"\u200B\uFEFF\u00AD\u00A0":                 `\u{200B}\u{FEFF}\u{00AD}\u{00A0}`,
		"\u3164\u2800\uFE0F\u2028":                 `\u{3164}\u{2800}\u{FE0F}\u{2028}`,
		"❤\uFE0F 👩🏽\u200D💻 1\uFE0F\u20E3":          "❤\uFE0F 👩🏽\u200D💻 1\uFE0F\u20E3",
		"می\u200Cروم 日本\u3000語":                    "می\u200Cروم 日本\u3000語",
		"r\u200Cm a\u200Db 語\u3000# ❤\uFE0F\uFE0F": `r\u{200C}m a\u{200D}b 語\u{3000}# ❤` + "\uFE0F" + `\u{FE0F}`,
		"tag\U000E0041":                            `tag\u{E0041}`,
		"\xff\xe2\x80":                             `\xFF\xE2\x80`,
	} {
		if got := ui.Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got, want := ui.Line("one\ntwo\tthree\u202E"), `one\ntwo\tthree\u{202E}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b]0;title\a\u202E\xff\n")
	f.Fuzz(func(t *testing.T, text string) {
		got := ui.Line(text)
		hidden := strings.ContainsFunc(got, func(r rune) bool {
			return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r)
		})
		if hidden || !utf8.ValidString(got) || ui.Line(got) != got {
			t.Errorf("Line(%q) = %q", text, got)
		}
	})
}
