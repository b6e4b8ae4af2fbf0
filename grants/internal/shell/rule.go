package shell

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSpellings bounds what the braces in one word of a rule may stand for.
const maxSpellings = 256

// Rule is a compiled shell pattern.
type Rule struct {
	Text    string
	vars    []token // leading assignments
	tokens  []token // the program and its arguments
	program token   // the first of tokens, without folders
	open    bool    // it ends in " *"
	// needsDashes is set if it catches only a command with "--" among its words.
	needsDashes bool
}

// token is one word of a rule: the spellings that its braces stand for, each cut
// into pieces at its wildcards.
type token [][]string

// ParseRule reads a pattern such as "git {status,diff} *".
func ParseRule(text string) (*Rule, error) {
	rule := &Rule{Text: text}
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		var next token
		var err error
		if next, rest, err = parseToken(rest, " \t\n"); err != nil {
			return nil, err
		}
		if name, _, ok := strings.Cut(next[0][0], "="); ok && syntax.ValidName(name) && len(rule.tokens) == 0 {
			rule.vars = append(rule.vars, next)
		} else {
			rule.tokens = append(rule.tokens, next)
		}
	}
	last := len(rule.tokens) - 1
	if last < 0 {
		return nil, errors.New("it names no program")
	}
	if rule.open = rule.tokens[last].isStar(); rule.open && last > 0 {
		rule.tokens = rule.tokens[:last]
	}
	rule.program = rule.tokens[0].withoutFolders()
	return rule, nil
}

// parseToken reads up to the first unquoted character in stops.
func parseToken(text, stops string) (token, string, error) {
	word := token{{""}}
	for text != "" && strings.IndexByte(stops, text[0]) < 0 {
		next, rest := token{{text[:1]}}, text[1:]
		var err error
		switch char := text[0]; {
		case char == '*':
			next = token{{"", ""}}
		case char == '\\' && rest != "":
			next, rest = token{{rest[:1]}}, rest[1:]
		case char == '\'' || char == '"':
			quoted, after, closed := strings.Cut(rest, text[:1])
			if !closed {
				return nil, "", errors.New("a quote is not closed")
			}
			next, rest = token{{quoted}}, after
		case char == '{' && !strings.Contains(stops, "}") && strings.Contains(rest[:max(strings.IndexByte(rest, '}'), 0)], ","):
			next, rest, err = parseChoices(rest)
		case char == '|' || char == '&' || char == ';':
			err = errors.New("a pattern describes one command, and each command in a line is judged by itself: write one pattern for each, or quote the " + text[:1])
		}
		if err != nil {
			return nil, "", err
		}
		if len(word)*len(next) > maxSpellings {
			return nil, "", errors.New("its braces stand for too many words")
		}
		word, text = word.followedBy(next), rest
	}
	return word, text, nil
}

func parseChoices(text string) (choices token, rest string, err error) {
	for {
		choice, rest, err := parseToken(text, ",} \t\n")
		if err != nil {
			return nil, "", err
		}
		if rest == "" || rest[0] != ',' && rest[0] != '}' {
			return nil, "", errors.New("braces hold single words with commas and no spaces between them, as in {status,diff}")
		}
		if choices, text = append(choices, choice...), rest[1:]; rest[0] == '}' {
			return choices, text, nil
		}
	}
}

func (t token) followedBy(next token) (longer token) {
	for _, start := range t {
		for _, end := range next {
			last := len(start) - 1
			longer = append(longer, slices.Concat(start[:last], []string{start[last] + end[0]}, end[1:]))
		}
	}
	return longer
}

func (t token) isStar() bool {
	return len(t) == 1 && len(t[0]) == 2 && t[0][0] == "" && t[0][1] == ""
}

func (t token) isOption() bool {
	return strings.HasPrefix(t[0][0], "-") && (len(t[0][0]) > 1 || len(t[0]) > 1)
}

func (t token) matches(text string) bool {
	for _, pieces := range t {
		if matchPieces(pieces, text) {
			return true
		}
	}
	return false
}

func matchPieces(pieces []string, text string) bool {
	text, ok := strings.CutPrefix(text, pieces[0])
	if !ok || len(pieces) == 1 {
		return ok && text == ""
	}
	last := len(pieces) - 1
	for _, piece := range pieces[1:last] {
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, pieces[last])
}

// Programs lists the programs that the rule can match, or nil if it has a wildcard there.
func (r *Rule) Programs() (names []string) {
	for _, pieces := range r.tokens[0] {
		name := pieces[len(pieces)-1]
		if len(pieces) > 1 && !strings.Contains(name, "/") {
			return nil
		}
		names = append(names, programName(Word{Text: name}))
	}
	return names
}

// Length is the number of words that the rule spells out.
func (r *Rule) Length() int {
	length := len(r.tokens)
	for length > 0 && r.tokens[length-1].isStar() {
		length--
	}
	return length
}

// Allows matches strictly: word for word, with no assignment that the rule does
// not name. root is the checkout, whose programs may be spelt with its path.
func (r *Rule) Allows(c *Command, root string) bool {
	return r.Fits(c, root) && !r.overreaches(c)
}

// Fits is Allows with no regard to what a wildcard stands for.
func (r *Rule) Fits(c *Command, root string) bool {
	if r.isLocalCurl() {
		if len(c.Words) == 0 || c.Words[0].Text != "curl" || !curlStaysLocal(c.Words[1:]) {
			return false
		}
	} else if len(c.Words) > len(r.tokens) && !r.open || !r.begins(c.Words, c.Dir, root) {
		return false
	}
	// "export *" must not let a later command through a changed PATH.
	if c.Setting && len(r.tokens) < 2 || c.steered && len(r.tokens) < 2 {
		return false
	}
	for _, variable := range c.Env {
		if !slices.ContainsFunc(r.vars, func(t token) bool { return t.allows(variable) }) {
			return false
		}
	}
	return r.varsAreSet(c)
}

func (r *Rule) varsAreSet(c *Command) bool {
	for _, t := range r.vars {
		if !slices.ContainsFunc(c.vars, t.allows) {
			return false
		}
	}
	return true
}

func (r *Rule) begins(words []Word, dir, root string) bool {
	if len(words) < len(r.tokens) || !r.tokens[0].allowsProgram(words[0], dir, root) {
		return false
	}
	for i, t := range r.tokens[1:] {
		if !t.allows(words[i+1]) {
			return false
		}
	}
	return true
}

func (t token) allows(word Word) bool {
	if word.Unknown {
		return !word.Splits && slices.ContainsFunc(t, func(pieces []string) bool {
			return len(pieces) == 2 && pieces[1] == "" && strings.HasPrefix(word.Prefix, pieces[0])
		})
	}
	// "scripts/*" does not reach "scripts/../elsewhere".
	climbs := strings.Contains(word.Text, "/../") && !t.isStar()
	return slices.ContainsFunc(t, func(pieces []string) bool {
		return (!climbs || len(pieces) == 1) && (matchPieces(pieces, word.Text) || word.fromHome != "" && matchPieces(pieces, word.fromHome))
	})
}

// allowsProgram never takes a program found by its path for one found by its name.
func (t token) allowsProgram(word Word, dir, root string) bool {
	if t.isStar() || !strings.Contains(word.Text, "/") {
		return !word.Unknown && t.matches(word.Text)
	}
	spellings := []Word{word}
	full := path.Clean(word.Text)
	if !path.IsAbs(full) && dir != "" {
		full = path.Join(dir, full)
	}
	for _, from := range [...]string{dir, root} {
		if rel, ok := strings.CutPrefix(full, from+"/"); ok && from != "" && !word.Unknown {
			spellings = append(spellings, Word{Text: "./" + rel}, Word{Text: rel})
		}
	}
	for _, pieces := range t {
		hasPath := slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(piece, "/") })
		if hasPath && slices.ContainsFunc(spellings, token{pieces}.allows) {
			return true
		}
	}
	return false
}

// Unwraps returns where the command behind this transparent wrapper begins, or 0.
func (r *Rule) Unwraps(c *Command, root string) int {
	if len(c.Env) > 0 || c.steered || !r.begins(c.Words, c.Dir, root) {
		return 0
	}
	for _, inner := range c.Runs {
		if !inner.Guess && inner.Offset >= len(r.tokens) {
			return inner.Offset
		}
	}
	at := len(r.tokens)
	for ; at < len(c.Words) && isOption(c.Words[at]); at++ {
		switch option := c.Words[at].Text; {
		case among(option, "-- -y --yes -q --quiet --frozen --locked --offline --no-sync --no-install --no-project --all-extras --all-groups --dev --active"):
		case at+2 < len(c.Words) && !c.Words[at+1].Splits && (among(option, "--extra --group") || c.Program() == "uv" && among(option, "--with --python --package")):
			at++
		default:
			return 0
		}
	}
	return at
}

// Tail is the command that starts at one of c's words, for a wrapper that only
// the policy knows. What it runs and uses is already among c's guesses.
func (c *Command) Tail(at int) *Command {
	for _, inner := range c.Runs {
		if inner.Offset == at && len(inner.Words) > 0 && (!inner.Guess || understood(inner.Words)) {
			return inner
		}
	}
	tail := &Command{Words: c.Words[at:], Offset: at, Dir: c.Dir, Fed: c.Fed, vars: c.vars}
	for _, inner := range c.Runs {
		if inner.Offset > at {
			shifted := *inner
			shifted.Offset -= at
			tail.Runs = append(tail.Runs, &shifted)
		}
	}
	if _, wraps := knownWrapper(tail.Program()); wraps || tail.Words[0].Unknown || among(tail.Program(), "find install patch eval source .") {
		tail.doubt("what " + tail.Words[0].Text + " does behind a wrapper cannot be known without running it")
	}
	return tail
}

// RunsAt reports whether c is known to run a command that begins at this word.
func (c *Command) RunsAt(at int) bool {
	return slices.ContainsFunc(c.Runs, func(inner *Command) bool { return inner.Offset == at && !inner.Guess })
}
