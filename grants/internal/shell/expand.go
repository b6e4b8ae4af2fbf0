package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

// field is a word before its wildcards are expanded.
type field struct {
	Word
	pattern string // Text, with the quoted parts escaped
}

// fields collects the words that one word of source expands to.
type fields struct {
	done          []field
	next          Word // without its text
	text, pattern []byte
	begun         bool
}

func (f *fields) add(text, pattern string) {
	f.text, f.pattern, f.begun = append(f.text, text...), append(f.pattern, pattern...), true
}

func (f *fields) quoted(text string) { f.add(text, paths.Escape(text)) }

func (f *fields) bare(pattern string) { f.add(paths.Unescape(pattern), pattern) }

func (f *fields) unknown(source string, splits bool) {
	if !f.next.Unknown {
		f.next.Unknown, f.next.Prefix = true, string(f.text)
	}
	f.next.Splits = f.next.Splits || splits
	f.add(source, "")
}

// whole is the result where the shell makes one string and not words.
func (f *fields) whole() Word {
	return Word{Text: string(f.text), Unknown: f.next.Unknown || len(f.done) > 0, Prefix: f.next.Prefix}
}

func (f *fields) end() {
	if f.begun {
		f.next.Text = string(f.text)
		*f = fields{done: append(f.done, field{f.next, string(f.pattern)})}
	}
}

// split adds the value of an unquoted expansion, which blanks divide into words.
func (f *fields) split(value string) {
	for value != "" {
		blank := strings.IndexAny(value, " \t\n")
		if blank < 0 {
			blank = len(value)
		}
		if blank > 0 {
			f.bare(strings.ReplaceAll(value[:blank], `\`, `\\`))
			value = value[blank:]
			continue
		}
		f.end()
		value = value[1:]
	}
}

// expand does what the shell does to arguments, as far as that can be known.
func (w *walker) expand(source []*syntax.Word, s *state) []Word {
	words := make([]Word, 0, len(source))
	for _, word := range source {
		variants, ok := braces(word)
		if !ok {
			w.sideEffects(word, s)
			words = append(words, Word{Text: w.text(word), Unknown: true, Splits: true})
		}
		for _, parts := range variants {
			var f fields
			w.parts(&f, parts, false, s)
			f.end()
			for _, field := range f.done {
				words = w.glob(words, field, *s)
			}
		}
		if w.words+len(words) > maxWords || w.steps >= maxSteps {
			break
		}
	}
	w.charge(len(words))
	return words
}

// value expands a word that is neither split nor matched against files.
func (w *walker) value(word *syntax.Word, s *state) Word {
	var f fields
	if word != nil {
		w.parts(&f, word.Parts, true, s)
	}
	return f.whole()
}

func (w *walker) parts(f *fields, parts []syntax.WordPart, whole bool, s *state) {
	defer func(before int) { w.charge(max(len(f.text)-before, 0) / bytesPerWord) }(len(f.text))
	if w.zsh {
		parts = withModifiers(parts)
	}
	for i, part := range parts {
		if w.charge(min(i, 1)) {
			f.unknown("…", !whole)
			return
		}
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && strings.HasPrefix(text, "~") {
				text = tilde(f, text, *s)
			} else if name, value, _ := strings.Cut(text, "="); i == 0 && !whole && !w.zsh && strings.HasPrefix(value, "~") && syntax.ValidName(name) {
				f.bare(name + "=")
				text = tilde(f, value, *s)
			}
			if w.zsh && !whole {
				text = numberRange().ReplaceAllString(text, "[0-9]*")
			}
			if text != "" {
				f.bare(text)
			}
		case *syntax.SglQuoted:
			if text, ok := singleQuoted(part); ok {
				f.quoted(text)
			} else {
				f.unknown(w.text(part), false)
			}
		case *syntax.DblQuoted:
			w.doubleQuoted(f, part.Parts, "$`\"\\", s)
		default:
			w.substitute(f, part, whole, s)
		}
	}
}

// tilde expands a leading ~ and returns the rest of text.
func tilde(f *fields, text string, s state) string {
	user, _, _ := strings.Cut(text, "/")
	home, known := s.vars["HOME"]
	switch {
	case user == "~" && known, known && user[1:] == path.Base(home):
		f.quoted(home)
	case user == "~+" && s.dir() != "":
		f.quoted(s.dir())
	default:
		f.unknown(user, false)
	}
	return text[len(user):]
}

func singleQuoted(part *syntax.SglQuoted) (string, bool) {
	if !part.Dollar {
		return part.Value, true
	}
	var text []byte
	for rest := part.Value; rest != ""; {
		if rest[0] != '\\' {
			text, rest = append(text, rest[0]), rest[1:]
			continue
		}
		char, _, tail, err := strconv.UnquoteChar(rest, '\'')
		if err != nil || char == 0 || char > 127 {
			return "", false
		}
		text, rest = append(text, byte(char)), tail
	}
	return string(text), true
}

// doubleQuoted expands text in which a backslash quotes only the escapable characters.
func (w *walker) doubleQuoted(f *fields, parts []syntax.WordPart, escapable string, s *state) {
	if len(parts) == 0 {
		f.quoted("")
	}
	if w.zsh {
		parts = withModifiers(parts)
	}
	for i, part := range parts {
		if w.charge(min(i, 1)) {
			f.unknown("…", false)
			return
		}
		lit, ok := part.(*syntax.Lit)
		if !ok {
			w.substitute(f, part, true, s)
			continue
		}
		text := make([]byte, 0, len(lit.Value))
		for i := 0; i < len(lit.Value); i++ {
			if lit.Value[i] == '\\' && i+1 < len(lit.Value) && strings.IndexByte(escapable, lit.Value[i+1]) >= 0 {
				i++
			}
			text = append(text, lit.Value[i])
		}
		f.quoted(string(text))
	}
}

func (w *walker) hereText(node *syntax.Redirect, s *state) Word {
	body := w.hereBody(node, s)
	w.charge(len(body.Text) / bytesPerWord)
	if node.Op == syntax.DashHdoc {
		var text strings.Builder
		for line := range strings.Lines(body.Text) {
			text.WriteString(strings.TrimLeft(line, "\t"))
		}
		body.Text, body.Prefix = text.String(), ""
	}
	return body
}

func (w *walker) hereBody(node *syntax.Redirect, s *state) Word {
	if node.Op == syntax.WordHdoc {
		return w.value(node.Word, s)
	}
	if node.Hdoc == nil {
		return Word{}
	}
	if delimiter := node.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return Word{Text: node.Hdoc.Lit()}
	}
	var f fields
	w.doubleQuoted(&f, node.Hdoc.Parts, "$`\\", s)
	return f.whole()
}

func (rec *recorder) glob(words []Word, f field, s state) []Word {
	if paths.Within(rec.start.Home, f.Text) {
		f.fromHome = "~" + f.Text[len(rec.start.Home):]
	}
	if f.Unknown || !paths.HasWildcard(f.pattern) {
		return append(words, f.Word)
	}
	dirs := s.dirs
	if path.IsAbs(f.Text) {
		dirs = []string{"/"}
	}
	if dirs == nil {
		prefix := f.Text[:strings.IndexAny(f.Text, "*?[")]
		return append(words, Word{Text: f.Text, Unknown: true, Prefix: prefix, Splits: true})
	}
	before, pattern := len(words), f.pattern
	if rec.zsh {
		pattern = rec.zshPattern(pattern)
	}
	for _, dir := range dirs {
		matches, ok := rec.host.Glob(dir, pattern)
		if top, _, deep := strings.Cut(pattern, paths.AnyDepth); !ok && deep && !paths.HasWildcard(top) {
			// Too many to list, so it stands for all that is under its folder.
			words = append(words, Word{Text: f.Text, under: paths.Unescape(top) + "."})
		} else if !ok {
			rec.into.doubt("the files that " + f.Text + " stands for could not all be listed")
		}
		words = append(words, Known(matches...)...)
	}
	if len(words) == before {
		f.wildcard = f.pattern
		return append(words, f.Word)
	}
	return words
}

// text is the source of a node.
func (w *walker) text(node syntax.Node) string {
	from, to := int(node.Pos().Offset()), int(node.End().Offset())
	if from > to || to > len(w.source) {
		return "…"
	}
	return w.source[from:to]
}
