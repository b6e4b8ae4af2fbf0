package grants

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// A PermitIndex spares a verdict the permits that cannot bear on it. It is safe for concurrent use.
type PermitIndex struct {
	places map[string][]int // by key, in rising order
	length int
}

// IndexPermits returns the index for a [Situation] whose Permits begin with these.
func (g *Gate) IndexPermits(permits []Permit) *PermitIndex {
	index := &PermitIndex{make(map[string][]int, len(permits)), len(permits)}
	for at, p := range permits {
		key := g.keyOf(p)
		index.places[key] = append(index.places[key], at)
	}
	return index
}

// keyOf is a permit's Match, or for a pattern of commands how they all begin.
func (g *Gate) keyOf(p Permit) string {
	if p.Kind != KindShell || p.Scope != ScopePattern {
		return p.Match
	}
	rule, err := g.signedRule(p.Match)
	if err != nil {
		return p.Match
	}
	return rule.Opening()
}

// first returns the place of the first permit that covers accepts, or -1. No permit
// that it accepts may have another key than one of keys.
func (s *Situation) first(keys []string, covers func(Permit) bool) int {
	var places []int
	indexed := 0
	if s.Index != nil {
		indexed = s.Index.length
		for _, key := range keys {
			places = append(places, s.Index.places[key]...)
		}
		slices.Sort(places)
	}
	for _, at := range places {
		if covers(s.Permits[at]) {
			return at
		}
	}
	if at := slices.IndexFunc(s.Permits[indexed:], covers); at >= 0 {
		return indexed + at
	}
	return -1
}

func (sc *scene) holds(permit Permit) bool {
	return sc.situation.first(sc.keysOf(permit), func(p Permit) bool { return p == permit }) >= 0
}

// keysOf returns no keys if there is no index to look them up in.
func (sc *scene) keysOf(permits ...Permit) (keys []string) {
	if sc.situation.Index != nil {
		for _, p := range permits {
			keys = append(keys, sc.gate.keyOf(p))
		}
	}
	return keys
}

func (sc *scene) openingsOf(c *shell.Command) []string {
	if sc.situation.Index == nil {
		return nil
	}
	return c.Openings()
}

// foldersAround lists the keys of every folder that a name lies in.
func foldersAround(name string) (keys []string) {
	for name = path.Clean(name); strings.Count(name, "/") > 0 && name != "/"; name = path.Dir(name) {
		keys = append(keys, name)
	}
	return append(keys, name)
}
