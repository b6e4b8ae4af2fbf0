package payload

import (
	"testing"

	"example.com/assent/approve/reported"
)

func TestAPatchHasAResultOnlyIfItFitsExactly(t *testing.T) {
	const text, unknown = "one\nsame\ntwo\nsame\n", "?"
	for patch, want := range map[string]string{
		"@@\n-one\n+1\n":                "1\nsame\ntwo\nsame\n",
		" two\n+more\n":                 "one\nsame\ntwo\nmore\nsame\n",
		"@@\n-one\n@@ two\n-same\n+2\n": "same\ntwo\n2\n",
		"@@\n-same\n+2\n":               unknown,
		"@@\n-ne\n+1\n":                 unknown,
		"@@\n-one \n+1\n":               unknown,
		"@@\n+more\n":                   unknown,
		"@@\n-two\n@@\n-one\n":          unknown,
		"@@ three\n-two\n":              unknown,
		"@@\n-one\n+1\r\n":              unknown,
		"*** Move to: b\n@@\n-one\n":    unknown,
		"@@\n-one\n*** End of File\n":   unknown,
		"@@\n":                          unknown,
		"":                              unknown,
	} {
		got, known := Result(text, reported.Change{Patch: "*** Update File: a\n" + patch})
		if known != (want != unknown) || known && got != want {
			t.Errorf("%q gives %q, %t; want %q", patch, got, known, want)
		}
	}
}
