package paths

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Anchors are the folders that relative and "~/" patterns start from.
type Anchors struct{ Root, Home string }

// Pattern matches paths. One that names a folder matches all that is in it.
type Pattern struct {
	base     string    // the leading folders, which have no wildcard
	rest     string    // what follows base; empty if the pattern has no wildcard
	tree     string    // rest, and all that is under it
	needle   string    // text that every match contains
	place    string    // see Places
	choices  []Pattern // of a generous pattern, with its braces written out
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
	p := compile(text, generous)
	if generous && strings.Contains(text, "{") {
		for _, choice := range choices(text) {
			p.choices = append(p.choices, compile(choice, generous))
		}
	}
	return p, nil
}

func compile(text string, generous bool) Pattern {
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
	return p
}

// Places are the files or folders that the pattern starts from, as they were written. For one
// that matches in any folder, that is the match at the top. The checkout itself is left out.
func (p Pattern) Places() (places []string) {
	for _, choice := range p.choices {
		places = append(places, choice.Places()...)
	}
	if p.choices == nil && p.place != "" {
		places = append(places, p.place)
	}
	return places
}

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

// Glob spells a generous pattern as an absolute one in lower case. What lies below a match is not part of it.
func (p Pattern) Glob(at Anchors) string {
	if p.anywhere {
		return "/" + p.rest
	}
	return path.Join(Escape(p.Base(at)), p.rest)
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
	if p.anywhere {
		return false
	}
	return WithinFold(dir, p.Base(at)) || p.leadsThrough(at, dir) || slices.ContainsFunc(p.choices, func(choice Pattern) bool { return choice.Under(at, dir) })
}

// leadsThrough reports whether dir is a folder on the way to a match, as prod/eu is for prod/*/db.yml.
// A pattern that starts with a wildcard, or has come to a **, would claim every folder.
func (p Pattern) leadsThrough(at Anchors, dir string) bool {
	rel, inside := Rel(strings.ToLower(p.Base(at)), strings.ToLower(dir))
	if !inside || p.base == "." {
		return false
	}
	parts, depth := strings.Split(p.rest, "/"), strings.Count(rel, "/")+1
	if depth >= len(parts) || slices.Contains(parts[:depth], "**") {
		return false
	}
	matches, _ := doublestar.Match(path.Join(parts[:depth]...), rel) // one that is cut within braces matches nothing
	return matches
}
