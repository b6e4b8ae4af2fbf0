package paths

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Anchors are the folders that relative and "~/" patterns start from.
type Anchors struct{ Root, Home string }

// Pattern matches paths. One that names a folder matches all that is in it.
type Pattern struct {
	base     string // the leading folders, which have no wildcard
	rest     string // what follows base; empty if the pattern has no wildcard
	tree     string // rest, and all that is under it
	needle   string // text that every match contains
	place    string // see Place
	fromHome bool
	anywhere bool
	generous bool
}

// Compile reads a path pattern. A generous pattern ignores letter case, and
// matches in any folder if it starts with "**/" or is a bare name.
func Compile(text string, generous bool) (Pattern, error) {
	if text == "" || !doublestar.ValidatePattern(text) {
		return Pattern{}, errors.New("it is not a path pattern: check its brackets and braces")
	}
	p := Pattern{generous: generous, place: placeOf(text)}
	if text == "~" || strings.HasPrefix(text, "~/") {
		p.fromHome, text = true, "."+text[1:]
	}
	if generous {
		text = strings.ToLower(text)
		if !p.fromHome && !strings.Contains(text, "/") && strings.Trim(text, ".*") != "" {
			text = "**/" + text
		}
		p.anywhere = strings.HasPrefix(text, "**/")
	}
	p.base = path.Clean(text)
	if strings.ContainsAny(text, `*?[{\`) {
		p.base, p.rest = doublestar.SplitPattern(p.base)
		p.tree = p.rest + "/**"
		p.needle = longestLiteral(p.rest)
	}
	return p, nil
}

// Place is the file or folder that the pattern starts from, as it was written. For one
// that matches in any folder, it is the match at the top. It is empty for the checkout itself.
func (p Pattern) Place() string { return p.place }

func placeOf(text string) string {
	text = strings.TrimPrefix(text, "**/")
	if strings.ContainsAny(text, `*?[{\`) {
		text, _ = doublestar.SplitPattern(text)
	}
	if text = path.Clean(text); text == "." || text == "/" {
		return ""
	}
	return text
}

func longestLiteral(pattern string) (longest string) {
	if strings.ContainsAny(pattern, `[{\`) {
		return ""
	}
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// Base is the deepest folder or file that holds every match; empty if unknown.
func (p Pattern) Base(at Anchors) string {
	from := at.Root
	if p.fromHome {
		from = at.Home
	}
	switch {
	case path.IsAbs(p.base):
		return p.base
	case from == "":
		return ""
	case p.generous:
		from = strings.ToLower(from)
	}
	if p.base == "." {
		return from
	}
	return path.Join(from, p.base)
}

// Match reports whether the clean, absolute name matches.
func (p Pattern) Match(at Anchors, name string) bool {
	if p.generous {
		name = strings.ToLower(name)
	}
	if !strings.Contains(name, p.needle) || p.base[0] != '.' && !strings.Contains(name, p.base) {
		return false
	}
	rel, inside := Rel(p.Base(at), name)
	if !inside && p.anywhere {
		rel, inside = name[1:], true
	}
	switch {
	case !inside || p.rest == "":
		return inside
	case rel == ".":
		return p.rest == "**"
	case !p.generous:
		return doublestar.MatchUnvalidated(p.rest, rel)
	}
	return doublestar.MatchUnvalidated(p.rest, rel) || doublestar.MatchUnvalidated(p.tree, rel)
}

// Under reports whether the pattern names a place inside the folder dir.
func (p Pattern) Under(at Anchors, dir string) bool {
	return !p.anywhere && WithinFold(dir, p.Base(at))
}
