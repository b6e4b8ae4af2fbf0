package yamltree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxSuspects bounds how often a refused file is read again.
const maxSuspects = 8

// A lookalike is a character that passes for one that YAML needs, as web pages,
// word processors and input methods leave them.
type lookalike struct {
	name, plain, next string
}

func lookalikeOf(r rune) (lookalike, bool) {
	const space = "Replace it with a plain space, here and on any other line."
	mark := func(name, plain string) (lookalike, bool) {
		return lookalike{fmt.Sprintf("%s (%U)", name, r), plain, "Type a plain " + plain + " in its place, here and on any other line."}, true
	}
	switch {
	case r == '\t':
		return lookalike{"a tab", "  ", "Indent and separate with spaces, not tabs."}, true
	case r <= unicode.MaxASCII:
	case strings.ContainsRune("\u00a0\u2007\u202f", r):
		return lookalike{fmt.Sprintf("a no-break space (%U)", r), " ", space}, true
	case r == '\u3000':
		return lookalike{"a full-width space (U+3000)", "  ", "Replace it with plain spaces, here and on any other line."}, true
	case unicode.Is(unicode.Zs, r):
		return lookalike{fmt.Sprintf("a special space (%U)", r), " ", space}, true
	case unicode.Is(unicode.Cf, r):
		return lookalike{fmt.Sprintf("an invisible character (%U)", r), "", "Type the line again."}, true
	case strings.ContainsRune("“”„‟«»‘’‚‛", r):
		plain := `"`
		if strings.ContainsRune("‘’‚‛", r) {
			plain = "'"
		}
		return lookalike{fmt.Sprintf("the curly quote %c", r), plain, `Use straight quotes: "...".`}, true
	case passesForDash(r):
		return mark("the typographic mark "+string(r), "-")
	case r == '：':
		l, _ := mark("a full-width colon", ":")
		l.plain += " " // it brings its own space
		return l, true
	case r == '，' || r == '、':
		return mark("a full-width comma", ",")
	case '！' <= r && r <= '～':
		return mark("the full-width character "+string(r), string(r-'！'+'!'))
	}
	return lookalike{}, false
}

func passesForDash(r rune) bool {
	return r != '-' && unicode.Is(unicode.Pd, r) || r == '−' || r == '•'
}

// explain returns the error of reading a file, or a better one if a look-alike caused it.
// The parser then reports something else, often on another line. A character is
// blamed only if the error changes without it, since comments and text may hold any.
func explain(file []byte, failure *Error, read func([]byte) *Error) *Error {
	text, err := Text(file)
	if err != nil {
		return failure
	}
	lines := strings.Split(text, "\n")
	for _, s := range suspects(lines, failure.Line) {
		mend := strings.NewReplacer(string(s.char), s.plain)
		mended := slices.Clone(lines)
		mended[s.line-1] = mend.Replace(lines[s.line-1])
		after := read([]byte(strings.Join(mended, "\n")))
		if after == nil || after.Line != failure.Line || mend.Replace(after.Message) != mend.Replace(failure.Message) {
			return errorAt(s.line, s.next, "%s", s.describe(lines[s.line-1]))
		}
	}
	return failure
}

type suspect struct {
	lookalike
	char         rune
	line, column int
}

// suspects finds the look-alikes that are nearest to a line, each once a line.
func suspects(lines []string, near int) []suspect {
	var found []suspect
	for i, line := range lines {
		seen := map[rune]bool{}
		for column, r := range []rune(strings.TrimRight(line, " \t")) {
			if l, ok := lookalikeOf(r); ok && !seen[r] && !strings.HasPrefix(strings.TrimLeft(line, " "), "#") {
				seen[r] = true
				found = append(found, suspect{l, r, i + 1, column + 1})
			}
		}
	}
	distance := func(s suspect) int { return max(s.line-near, near-s.line) }
	slices.SortStableFunc(found, func(a, b suspect) int { return cmp.Compare(distance(a), distance(b)) })
	return found[:min(len(found), maxSuspects)]
}

func (s suspect) describe(line string) string {
	if before, _, _ := strings.Cut(line, string(s.char)); unicode.IsSpace(s.char) && strings.TrimSpace(before) == "" {
		return "this line is indented with " + s.name
	}
	return fmt.Sprintf("this line has %s at column %d", s.name, s.column)
}
