package paths

import (
	"slices"
	"strings"
)

// MayMatch is a quick test for a search through many names, which must be in lower case.
// It is true wherever Match is for a generous pattern, and false for most other names.
func (p Pattern) MayMatch(lower string) bool {
	if p.choices != nil {
		return slices.ContainsFunc(p.choices, func(choice Pattern) bool { return choice.MayMatch(lower) })
	}
	last := p.base[strings.LastIndexByte(p.base, '/')+1:]
	return strings.Contains(lower, p.needle) && (last == "." || last == ".." || strings.Contains(lower, last))
}
