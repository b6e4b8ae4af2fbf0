package grants

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestALookalikeIsNamedOnWhicheverLineItIs(t *testing.T) {
	lines := strings.Split(smallTeam+"      read:\n        - .env\n", "\n")
	clean := parsed(t, strings.Join(lines, "\n"))
	for _, c := range []struct{ plain, typed, want string }{
		{"  ", "\t", "tab"}, {"    ", "\t", "tab"}, {"  ", " \t", "tab"},
		{"  ", "\u00a0\u00a0", "no-break space"}, {"  ", "\u3000", "U+3000"},
		{": ", ":\u00a0", "no-break space"}, {":", "\u00a0:", "no-break space"}, {":", ":\u00a0", "no-break space"},
		{": ", ":\u202f", "no-break space"}, {": ", ":\u2009", "U+2009"}, {"- ", "-\u00a0", "no-break space"},
		{":", "\u200b:", "U+200B"}, {":", ":\ufeff", "U+FEFF"},
		{": ", "：", "full-width colon"}, {":", "：", "full-width colon"}, {"200, ", "200，", "full-width comma"},
		{"{", "｛", "full-width"}, {"- ", "– ", "U+2013"}, {"- ", "• ", "U+2022"}, {"read-", "read‑", "U+2011"},
		{`["`, "[“", "curly quote"}, {`"]`, "”]", "curly quote"}, {"shop", "‘shop’", "curly quote"},
	} {
		for i, line := range lines {
			if !strings.Contains(line, c.plain) {
				continue
			}
			typed := strings.Replace(line, c.plain, c.typed, 1)
			policy, err := Parse([]byte(strings.Replace(strings.Join(lines, "\n"), line, typed, 1)))
			if err == nil && reflect.DeepEqual(policy, clean) {
				continue
			}
			if e, ok := errors.AsType[*FileError](err); !ok || e.Line != i+1 || !strings.Contains(e.Message, c.want) {
				t.Errorf("%q: want %q on line %d, got %v", typed, c.want, i+1, err)
			}
		}
	}
}

func TestAFileIndentedThroughoutWithLookalikesSaysSo(t *testing.T) {
	for indent, want := range map[string]string{"\t": "indented with a tab", "\u00a0\u00a0": "indented with a no-break space"} {
		if _, err := Parse([]byte(strings.ReplaceAll(smallTeam, "  ", indent))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAHarmlessLookalikeIsNotBlamed(t *testing.T) {
	harmless := strings.Replace(smallTeam, `"rm -rf *"]`, "\"echo 注意：it’s\"]\t# a\u00a0“note”", 1)
	parsed(t, harmless)
	for _, mistake := range [][2]string{{"shell", "shlel"}, {"deny", "dney"}} {
		_, err := Parse([]byte(strings.Replace(harmless, mistake[0], mistake[1], 1)))
		if err == nil || !strings.Contains(err.Error(), mistake[1]) {
			t.Errorf("want the error about %q, got %v", mistake[1], err)
		}
	}
}
