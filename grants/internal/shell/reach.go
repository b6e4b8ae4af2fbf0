package shell

import (
	"slices"
	"strings"
)

// overreaches reports whether a wildcard of the rule stands for text that changes
// what the word names, as in "feature/x:main" under "feature/*".
func (r *Rule) overreaches(c *Command) bool {
	refs := len(c.Words)
	// The rule may spell out a wrapper before git.
	if git := slices.IndexFunc(c.Words, func(word Word) bool { return programName(word) == "git" }); git >= 0 {
		if at := git + gitSubcommand(c.Words[git:]); at > git && at < refs && among(c.Words[at].Text, "push fetch pull") {
			refs = at + 1
		}
	}
	var branches token
	for i, word := range c.Words {
		switch {
		case i == 0:
		case i >= len(r.tokens):
			// Further words may be options, but no other branches.
			if branches != nil && (word.Unknown || !isOption(word)) && !branches.namesRef(word) {
				return true
			}
		case r.tokens[i].isStar() || r.tokens[i].spells(word.Text):
		case strings.HasSuffix(word.Text, "/.."):
			return true
		case i >= refs && !r.tokens[i].isOption() && r.tokens[i].hasWildcard():
			if branches = r.tokens[i]; !branches.namesRef(word) {
				return true
			}
		}
	}
	return false
}

func (t token) spells(text string) bool {
	return slices.ContainsFunc(t, func(pieces []string) bool { return len(pieces) == 1 && pieces[0] == text })
}

func (t token) hasWildcard() bool {
	return slices.ContainsFunc(t, func(pieces []string) bool { return len(pieces) > 1 })
}

// namesRef reports whether a refspec stays within what the token names: no wildcard
// stands for its colon, for the + that forces, or for the dash of an option.
func (t token) namesRef(word Word) bool {
	return !word.Unknown && word.Text != "" && slices.ContainsFunc(t, func(pieces []string) bool {
		if pieces[0] == "" && strings.ContainsAny(word.Text[:1], "+-:") {
			return false
		}
		from, to, _ := strings.Cut(word.Text, ":")
		if colons := strings.Count(strings.Join(pieces, ""), ":"); colons != strings.Count(word.Text, ":") {
			return colons == 0 && !strings.Contains(to, ":") && matchPieces(pieces, from) && matchPieces(pieces, to)
		}
		return matchPieces(pieces, word.Text)
	})
}

// PastDashes returns the ask or deny rule that was meant by one with "--" among its
// words, or nil. Catches passes over that word in a command, and so never finds it.
func (r *Rule) PastDashes() *Rule {
	at := slices.IndexFunc(r.tokens, func(t token) bool { return len(t) == 1 && t.spells("--") })
	if at < 1 {
		return nil
	}
	meant := *r
	meant.tokens = slices.Clone(r.tokens)
	meant.tokens[at] = token{{"", ""}}
	// Words after the dashes mean the same without them; otherwise the dashes are the point.
	meant.needsDashes = at == len(r.tokens)-1
	return &meant
}

func (c *Command) hasDashes() bool {
	return slices.ContainsFunc(c.Words, func(word Word) bool { return word.Text == "--" })
}

const (
	anyText     = "q0q" // stands for a wildcard in an example; no rule is likely to name it
	maxExamples = 16
)

// Examples lists command lines that stand for all that the rule spells, or nil if they are too many.
func (r *Rule) Examples() (examples []string) {
	lines := [][]string{nil}
	for _, t := range r.tokens {
		if len(lines)*len(t) > maxExamples {
			return nil
		}
		var longer [][]string
		for _, line := range lines {
			for _, pieces := range t {
				longer = append(longer, append(slices.Clone(line), strings.Join(pieces, anyText)))
			}
		}
		lines = longer
	}
	var vars []Word
	for _, t := range r.vars {
		vars = append(vars, Word{Text: strings.Join(t[0], anyText)})
	}
	for _, line := range lines {
		example := (&Command{Env: vars, Words: Known(line...)}).String()
		if examples = append(examples, example); r.open {
			examples = append(examples, example+strings.Repeat(" "+anyText, 3))
		}
	}
	return examples
}

// MayMeet reports whether this ask or deny rule might catch a command that the allow
// rule lets through. It says no only where their programs or subcommands differ.
func (r *Rule) MayMeet(allow *Rule) bool {
	if programs := allow.Programs(); programs != nil && !slices.ContainsFunc(programs, r.namesProgram) {
		return false
	}
	if len(r.tokens) < 2 || len(allow.tokens) < 2 || !slices.Equal(allow.Programs(), []string{"git"}) && !slices.Equal(allow.Programs(), []string{"go"}) {
		return true
	}
	mine, theirs := r.tokens[1], allow.tokens[1]
	return mine.isOption() || theirs.isOption() || theirs.hasWildcard() ||
		slices.ContainsFunc(theirs, func(pieces []string) bool { return mine.matches(pieces[0]) })
}
