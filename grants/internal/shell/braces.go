package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// braces expands {a,b} and {1..3}. It fails if there would be too many words.
func braces(word *syntax.Word) ([][]syntax.WordPart, bool) {
	opened := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(lit.Value, "{")
		}
	}
	if opened > 0 && opened+len(word.Parts) > maxUnrolled {
		return nil, false
	}
	split := &syntax.Word{Parts: word.Parts}
	if opened == 0 || !syntax.SplitBraces(split) {
		return [][]syntax.WordPart{word.Parts}, true
	}
	return alternatives(split.Parts)
}

func alternatives(parts []syntax.WordPart) ([][]syntax.WordPart, bool) {
	variants := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings, ok := [][]syntax.WordPart{{part}}, true
		if brace, isBrace := part.(*syntax.BraceExp); isBrace {
			endings, ok = braceChoices(brace)
		}
		if !ok || len(variants)*len(endings) > maxUnrolled {
			return nil, false
		}
		var longer [][]syntax.WordPart
		for _, variant := range variants {
			for _, ending := range endings {
				longer = append(longer, slices.Concat(variant, ending))
			}
		}
		variants = longer
	}
	return variants, true
}

func braceChoices(brace *syntax.BraceExp) (choices [][]syntax.WordPart, ok bool) {
	if !brace.Sequence {
		for _, elem := range brace.Elems {
			more, ok := alternatives(elem.Parts)
			if !ok {
				return nil, false
			}
			if choices = append(choices, more...); len(choices) > maxUnrolled {
				return nil, false
			}
		}
		return choices, true
	}
	from, fromErr := strconv.ParseInt(brace.Elems[0].Lit(), 10, 32)
	to, toErr := strconv.ParseInt(brace.Elems[1].Lit(), 10, 32)
	padded := strconv.FormatInt(from, 10) != brace.Elems[0].Lit()
	if fromErr != nil || toErr != nil || padded || len(brace.Elems) > 2 || to < from || to-from >= maxUnrolled {
		return nil, false
	}
	for n := from; n <= to; n++ {
		choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: strconv.FormatInt(n, 10)}})
	}
	return choices, true
}
