package pathrules

import (
	"cmp"
	"path/filepath"
	"slices"
)

// A Plan is a sandbox's whole file system. A back end must see to it that the deepest rule
// above a path decides, that nothing else exists, and that a rule's path cannot be renamed.
type Plan struct {
	// Rules has one rule for a path, parents first.
	Rules []Rule
	// Protected lists the paths that were made read-only inside something writable.
	Protected []string
}

// Resolve weighs the needs against each other.
func Resolve(needs []Need) Plan {
	needs = slices.Clone(needs)
	slices.SortStableFunc(needs, func(a, b Need) int {
		return cmp.Or(cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Purpose, b.Purpose))
	})
	needs = slices.Compact(needs)
	var p Plan
	for _, need := range needs {
		if p.applies(need, needs) {
			p.add(need)
		}
	}
	slices.SortStableFunc(p.Rules, func(a, b Rule) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	return p
}

// At returns the rule that decides what the seat finds at path.
func (p *Plan) At(path string) (deepest Rule) {
	for _, rule := range p.Rules {
		if Within(rule.Path, path) && len(rule.Path) > len(deepest.Path) {
			deepest = rule
		}
	}
	return deepest
}

// With returns the rules that give this access.
func (p *Plan) With(access Access) []Rule {
	return slices.DeleteFunc(slices.Clone(p.Rules), func(rule Rule) bool { return rule.Access != access })
}

func (p *Plan) applies(need Need, all []Need) bool {
	under := func(purpose Purpose) bool {
		return slices.ContainsFunc(all, func(other Need) bool { return other.Purpose == purpose && Within(other.Path, need.Path) })
	}
	over := p.At(need.Path)
	if over.Access == Link {
		return false
	}
	switch need.Purpose {
	case Write:
		return !under(Hide)
	case Read:
		return !over.ShowsReal() && !under(Hide)
	case Substitute:
		return !over.ShowsReal()
	case Tool:
		// A link gives nothing away, and version managers put theirs beside the owner's sockets.
		return !over.ShowsReal() && over.Path != need.Path && !under(Hide) && (need.Access == Link || !under(Secret))
	case Protect:
		return over.WritesReal()
	case Secret:
		return over.ShowsReal() && !slices.Contains(all, Show(Read, need.Path)) && !slices.Contains(all, Show(Write, need.Path))
	case Hide:
		return over.ShowsReal()
	}
	return true
}

func (p *Plan) add(need Need) {
	p.pinParents(need.Path)
	p.Rules = slices.DeleteFunc(p.Rules, func(rule Rule) bool { return rule.Path == need.Path })
	p.Rules = append(p.Rules, need.Rule)
	if need.Purpose == Protect {
		p.Protected = append(p.Protected, need.Path)
	}
}

// pinParents gives every writable folder above path a rule of its own. It then
// cannot be renamed, so the seat cannot move path away and put its own there.
func (p *Plan) pinParents(path string) {
	parent := filepath.Dir(path)
	if over := p.At(parent); over.WritesReal() && over.Path != parent {
		p.pinParents(parent)
		p.Rules = append(p.Rules, Show(Write, parent).Rule)
	}
}
