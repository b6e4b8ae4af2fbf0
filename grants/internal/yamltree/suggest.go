package yamltree

import (
	"fmt"
	"strings"
)

// Suggest names the choice that a word is probably a slip for, or else all of them.
func Suggest(word string, choices []string) string {
	if strings.Contains(word, ":") {
		return "Put a space after the colon."
	}
	if near, ok := Nearest(word, choices); ok {
		return fmt.Sprintf("Did you mean %q?", near)
	}
	return "Use one of: " + strings.Join(choices, ", ") + "."
}

// Nearest returns the choice that is within two slips of a word.
func Nearest(word string, choices []string) (string, bool) {
	typed := squeeze(word)
	best, bestDistance := "", min(3, len(typed)/2+1)
	for _, choice := range choices {
		if d := distance(typed, squeeze(choice)); d < bestDistance {
			best, bestDistance = choice, d
		}
	}
	return best, best != ""
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
