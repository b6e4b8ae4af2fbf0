package grants

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// What a sentence says of {a,b} choices. The file's own text is shown below the sentences.
const (
	// maxReadings is how many whole commands of one rule are listed. More are told word by word.
	maxReadings = 12
	// maxSpellings is how many choices of one word, or paths of one rule, are listed.
	maxSpellings = 24
	// maxChoiceRules is how many rules with choices one sentence spells out.
	// More are a wall that no one reads, so it then names their programs.
	maxChoiceRules = 4
)

// spellChoices tells a pattern without its braces, as items of a list. say words a pattern that has none.
func spellChoices(kind Kind, pattern string, say func(string) string) []string {
	if kind == KindRead || kind == KindWrite {
		names, more := paths.Spellings(pattern, maxSpellings)
		if names = mapEach(names, say); more {
			names = append(names, "the further paths that the same rule in the file lists")
		}
		return names
	}
	words := choicesOf(pattern)
	if kind != KindShell || words == nil {
		return []string{say(pattern)}
	}
	readings := []string{""}
	for _, word := range words {
		if len(readings)*len(word) > maxReadings {
			return []string{wordByWord(words)}
		}
		var longer []string
		for _, reading := range readings {
			longer = append(longer, mapEach(word, func(choice string) string { return reading + " " + choice })...)
		}
		readings = longer
	}
	return mapEach(readings, func(reading string) string { return say(reading[1:]) })
}

// choicesOf returns the spellings of each word of a command's pattern, or nil if it has no choices.
func choicesOf(pattern string) [][]string {
	rule, err := shell.ParseRule(pattern)
	if err != nil {
		return nil
	}
	if words := rule.Spellings(); slices.ContainsFunc(words, func(word []string) bool { return len(word) > 1 }) {
		return words
	}
	return nil
}

// wordByWord gives such as "(npm or yarn) run (build, test or lint)", and always says if more words may follow.
func wordByWord(words [][]string) string {
	if last := len(words) - 1; slices.Equal(words[last], []string{"*"}) {
		return strings.Join(mapEach(words[:last], eitherOf), " ") + " with any arguments"
	}
	return strings.Join(mapEach(words, eitherOf), " ")
}

// eitherOf keeps the shortest of too many choices, since those are the plainest and, with a *, the widest.
func eitherOf(choices []string) string {
	if len(choices) == 1 {
		return quoteIfOdd(choices[0])
	}
	listed := mapEach(choices, quoteIfOdd)
	if len(choices) > maxSpellings {
		slices.SortStableFunc(listed, func(a, b string) int { return len(a) - len(b) })
		listed = append(listed[:maxReadings], fmt.Sprintf("one of %d more that the file lists", len(choices)-maxReadings))
	}
	last := len(listed) - 1
	return "(" + strings.Join(listed[:last], ", ") + " or " + listed[last] + ")"
}

// programsOf returns the programs of a rule with choices, or nil unless the rule
// starts with plain names and has no condition.
func programsOf(r Rule) []string {
	words := choicesOf(r.Match)
	if r != (Rule{Match: r.Match}) || words == nil || strings.ContainsAny(strings.Join(words[0], ""), `*='\`) {
		return nil
	}
	return mapEach(words[0], quoteIfOdd)
}

// commands is list for the patterns of commands.
func (d *sentences) commands(effect Effect, patterns []string, format string, args ...any) {
	var items []string
	for _, pattern := range patterns {
		items = append(items, spellChoices(KindShell, pattern, quoteIfOdd)...)
	}
	if len(items) > 0 {
		d.add(effect, format, append(args, inWords(items))...)
	}
}
