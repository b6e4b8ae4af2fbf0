// Package permissions reads the permission rules in agent programs' own settings, as
// patterns for a team file. An allow rule never comes out wider than it was written,
// and an ask or deny rule never narrower without a word on what is missing.
package permissions

import (
	"errors"
	"path"
	"strings"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/lazy"
	"example.com/assent/grants/internal/yamltree"
)

// The lists of a team file.
const (
	Allow = "allow"
	Ask   = "ask"
	Deny  = "deny"
)

// The kinds of action, as a team file names them.
const (
	shell = "shell"
	read  = "read"
	write = "write"
	fetch = "fetch"
	tool  = "tool"
)

// maxChoices bounds the patterns that one rule stands for.
const maxChoices = 200

// Rule is one rule of a settings file. One with neither Patterns nor Left allows what needs no rule.
type Rule struct {
	// Text names the rule for its writer.
	Text string
	// List is empty if the rule's decision is not known.
	List     string
	Patterns []dialect.Pattern
	// Left says why the rule will not do what it did.
	Left string
}

func (r Rule) left(why string) Rule {
	r.Patterns, r.Left = nil, why
	return r
}

func (r *Rule) add(kind, match string) {
	r.Patterns = append(r.Patterns, dialect.Pattern{Kind: kind, Match: match})
}

var (
	jsonSettings = lazy.Regexp(`(?s)^\s*[{/].*"(permissions|tools|allowedTools|excludeTools)"\s*:`)
	codexRules   = lazy.Regexp(`(?m)^\s*(prefix|network)_rule\s*\(`)
	geminiRules  = lazy.Regexp(`(?m)^\s*\[\[\s*rule\s*\]\]`)
)

type reader func(text string, inRepository bool) ([]Rule, error)

func readerFor(name, text string) reader {
	switch extension := strings.ToLower(path.Ext(name)); {
	case extension == ".rules" || extension != ".json" && codexRules().MatchString(text):
		return readCodex
	case extension == ".toml" || geminiRules().MatchString(text):
		return readGemini
	case jsonSettings().MatchString(text) || extension == ".json" && !strings.Contains(text, `"seats"`):
		return readSettings
	}
	return nil
}

// Recognises reports whether a file is one that Read understands, by its name or its text.
func Recognises(name string, file []byte) bool {
	text, _ := yamltree.Text(file) // the name may tell, and Read names the fault
	return readerFor(name, text) != nil
}

// Read returns the rules in Claude Code's or Gemini CLI's settings, Codex's rules or Gemini CLI's policies.
func Read(name string, file []byte, inRepository bool) ([]Rule, error) {
	text, failure := yamltree.Text(file)
	if failure != nil {
		return nil, errors.New(failure.Message)
	}
	rules := readerFor(name, text)
	if rules == nil {
		return nil, errors.New("it holds no permission rules that Assent knows")
	}
	return rules(text, inRepository)
}

var plainWord = lazy.Regexp(`^[\w./@+,:=~-]*[\w./@+~-]$`)

// literal spells a word so that a shell pattern matches it to the letter.
func literal(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func literalWords(command string) string {
	words := strings.Fields(command)
	for i, word := range words {
		words[i] = literal(word)
	}
	return strings.Join(words, " ")
}

// product joins each start to each end. It gives nil if they are more than maxChoices.
func product(starts, ends []string) (joined []string) {
	if len(starts)*len(ends) > maxChoices {
		return nil
	}
	for _, start := range starts {
		for _, end := range ends {
			joined = append(joined, start+end)
		}
	}
	return joined
}
