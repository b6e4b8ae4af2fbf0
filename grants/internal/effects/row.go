package effects

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A row gives the effect of the commands that meet all its conditions.
type row struct {
	effect   Effect
	operands []choices
	tests    []func(*arguments) bool
}

// choices are the spellings of one word, in which * stands for any text.
type choices []string

func parseRow(effect Effect, words []string) (row, error) {
	r := row{effect: effect}
	if !effect.valid() {
		return r, fmt.Errorf("%q is not an effect", effect)
	}
	for _, word := range words {
		condition, negated := strings.CutPrefix(word, "!")
		test, err := parseTest(condition)
		switch {
		case err != nil:
			return r, err
		case test == nil:
			r.operands = append(r.operands, strings.Split(word, "|"))
		default:
			r.tests = append(r.tests, func(a *arguments) bool { return test(a) != negated })
		}
	}
	return r, nil
}

// parseTest returns nil for a word that is an operand.
func parseTest(word string) (func(*arguments) bool, error) {
	switch {
	case word == "@local":
		return (*arguments).staysLocal, nil
	case word == "@remote":
		return (*arguments).namesRemote, nil
	case strings.HasPrefix(word, "-"):
		options := choices(strings.Split(word, "|"))
		return func(a *arguments) bool { return slices.ContainsFunc(a.options, options.match) }, nil
	case !strings.HasPrefix(word, "~"):
		return nil, nil
	}
	source, wholeLine := strings.CutPrefix(word[1:], "~")
	pattern, err := regexp.Compile("(?is)" + source)
	if wholeLine {
		return func(a *arguments) bool { return pattern.MatchString(a.line) }, err
	}
	return func(a *arguments) bool { return pattern.MatchString(a.text()) }, err
}

// match returns how many operands the row accounts for.
func (r row) match(a *arguments) (used int, ok bool) {
	used, ok = matchOperands(r.operands, a.operands, 0)
	return used, ok && !slices.ContainsFunc(r.tests, func(test func(*arguments) bool) bool { return !test(a) })
}

func matchOperands(wanted []choices, operands []operand, at int) (int, bool) {
	switch {
	case len(wanted) == 0:
		return at, true
	case wanted[0][0] == "$":
		return at, at == len(operands)
	case wanted[0][0] == "...":
		for ; at < len(operands); at++ {
			if used, ok := matchOperands(wanted[1:], operands, at); ok {
				return used, true
			}
		}
		return 0, false
	case at < len(operands) && wanted[0].match(operands[at].text):
		return matchOperands(wanted[1:], operands, at+1)
	}
	return 0, false
}

func (c choices) match(text string) bool {
	return slices.ContainsFunc(c, func(pattern string) bool { return matchStars(pattern, text) })
}

func matchStars(pattern, text string) bool {
	piece, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, piece)
	if !starred || !ok {
		return ok && text == ""
	}
	for {
		if piece, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(text, piece)
		}
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
}
