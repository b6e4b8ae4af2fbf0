package grants

import (
	"slices"

	"example.com/assent/grants/internal/shell"
)

// showsSecret stops a command that would print a line of a file which it does not name: one of
// secrets, or one that the seat's own ask and deny rules cover. It reports whether it did.
func (j *judgement) showsSecret(search shell.Search) bool {
	p := j.seat.presets
	if len(search.Starts) == 0 {
		return false
	}
	for _, start := range search.Starts {
		if search.Depth != 1 && !onlySources(search.Only) && slices.ContainsFunc(p.credentials, func(rule fileRule) bool { return rule.pattern.Under(j.anchors, start) }) {
			j.presetAsks("reading all of "+j.show(start)+" may reach your credentials", j.exact())
			return true
		}
	}
	look := Look{
		Kind: LookSearch, Args: search.Starts, Depth: search.Depth, Lines: search.Lines, Only: search.Only,
		Secrets: slices.Clone(p.Secrets), Rebuilt: slices.Concat(search.Skips, p.Rebuilt),
	}
	denied, asked := j.seat.deny.files[KindRead], j.seat.ask.files[KindRead]
	for _, rule := range slices.Concat(denied, asked) {
		look.Secrets = append(look.Secrets, rule.pattern.Glob(j.anchors))
	}
	found := j.find(look)
	if found.Unknown != "" {
		j.presetAsks("searching "+j.show(search.Starts[0])+" may show passwords or keys, and that is not known, since "+found.Unknown, j.exact())
		return true
	}
	stopped := false
	for _, file := range found.Files {
		subject := "showing lines of " + j.show(file.Path)
		switch {
		case j.caught(KindRead, subject, j.rulesFor(denied, file.Path), j.rulesFor(asked, file.Path), j.exact()):
			if j.verdict.Outcome == Refuse {
				j.verdict.Next = "Leave that file out, or read a narrower folder."
				return true
			}
		case !stopped && j.matchesAny(p.secrets, file.Path) && !j.matchesAny(p.samples, file.Path) && !j.matchesAny(j.seat.allow.files[KindRead], file.Path):
			j.presetAsks(j.show(file.Path)+" usually holds passwords or keys, and this may show lines of it", j.exact())
		default:
			continue
		}
		stopped = true
	}
	return stopped
}

func (sc *scene) rulesFor(rules []fileRule, name string) (found []Rule) {
	for _, rule := range rules {
		if rule.pattern.Match(sc.anchors, name) {
			found = append(found, rule.Rule)
		}
	}
	return found
}
