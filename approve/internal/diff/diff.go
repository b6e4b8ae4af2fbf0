// Package diff compares two texts line by line, for an owner to read.
package diff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Past either bound, what is left is drawn as removed and added again. The diff is
// then longer than it need be, but still leaves no change out.
const (
	maxSearch = time.Second
	maxLines  = 100_000 // lines that both texts have, between the first change and the last
)

// Unified returns the shortest diff in the unified format, or "" if the texts are equal.
func Unified(old, new string) string {
	if old == new {
		return ""
	}
	return "--- before\n+++ after\n" + hunks(compare(slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(new))))
}

// A row is a line with its mark: ' ', '-' or '+'.
type row struct {
	mark byte
	text string
}

func compare(old, new []string) []row {
	rows := make([]row, 0, max(len(old), len(new)))
	i, j := 0, 0
	for _, pair := range append(unchanged(old, new), [2]int{len(old), len(new)}) {
		for ; i < pair[0]; i++ {
			rows = append(rows, row{'-', old[i]})
		}
		for ; j < pair[1]; j++ {
			rows = append(rows, row{'+', new[j]})
		}
		if i < len(old) {
			rows = append(rows, row{' ', old[i]})
		}
		i, j = i+1, j+1
	}
	return rows
}

// unchanged pairs the places of the lines that stay, in order.
func unchanged(old, new []string) (pairs [][2]int) {
	head, tail, shorter := 0, 0, min(len(old), len(new))
	for ; head < shorter && old[head] == new[head]; head++ {
		pairs = append(pairs, [2]int{head, head})
	}
	for head+tail < shorter && old[len(old)-1-tail] == new[len(new)-1-tail] {
		tail++
	}
	for _, pair := range search(old[head:len(old)-tail], new[head:len(new)-tail]) {
		pairs = append(pairs, [2]int{head + pair[0], head + pair[1]})
	}
	for ; tail > 0; tail-- {
		pairs = append(pairs, [2]int{len(old) - tail, len(new) - tail})
	}
	return pairs
}

// search finds the most lines in common. Lines that only one side has are left out
// first, so that a large rewrite costs little.
func search(old, new []string) (pairs [][2]int) {
	letters := sharedLetters(old, new)
	a, oldAt := spell(old, letters)
	b, newAt := spell(new, letters)
	if len(oldAt) == 0 || max(len(oldAt), len(newAt)) > maxLines {
		return nil
	}
	// Without a timeout of its own the library takes no short cuts. It needs two letters a side.
	const padding = "\x00"
	i, j := -1, -1
	for _, part := range (&diffmatchpatch.DiffMatchPatch{}).DiffBisect(padding+a, padding+b, time.Now().Add(maxSearch)) {
		for range part.Text {
			if part.Type == diffmatchpatch.DiffEqual && i >= 0 {
				pairs = append(pairs, [2]int{oldAt[i], newAt[j]})
			}
			if part.Type != diffmatchpatch.DiffInsert {
				i++
			}
			if part.Type != diffmatchpatch.DiffDelete {
				j++
			}
		}
	}
	return pairs
}

// sharedLetters gives a letter to each line that both sides have, since the library compares letters.
func sharedLetters(old, new []string) map[string]rune {
	inOld := make(map[string]bool, len(old))
	for _, line := range old {
		inOld[line] = true
	}
	letters, next := map[string]rune{}, rune(0)
	for _, line := range new {
		if inOld[line] && letters[line] == 0 {
			for next++; utf16.IsSurrogate(next); {
				next++
			}
			letters[line] = next
		}
	}
	return letters
}

func spell(lines []string, letters map[string]rune) (word string, places []int) {
	var spelt []rune
	for at, line := range lines {
		if letter := letters[line]; letter != 0 {
			spelt, places = append(spelt, letter), append(places, at)
		}
	}
	return string(spelt), places
}
