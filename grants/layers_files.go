package grants

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// secret applies the presets to a file that is read, and reports whether they stop that.
func (j *judgement) secret(file shell.File, names []string) bool {
	p := j.seat.presets
	if p == nil || j.matchesAny(j.seat.allow.files[KindRead], file.Real) {
		return false
	}
	among := func(rules []fileRule) bool {
		return slices.ContainsFunc(names, func(name string) bool { return j.matchesAny(rules, name) && !j.matchesAny(p.samples, name) })
	}
	shown := j.show(names[len(names)-1])
	switch {
	case among(p.credentials):
		j.refuse(reasonDenied, rulePreset, shown+" is where your credentials are kept, and the team's presets let no agent read it")
	case file.Unshown:
		return false
	case among(p.secrets):
		j.presetAsks(shown+" usually holds passwords or keys, and this reads it", j.exactFile(KindRead, file))
	case file.Tree && slices.ContainsFunc(p.credentials, func(rule fileRule) bool { return rule.pattern.Under(j.anchors, file.Real) }):
		j.presetAsks("reading all of "+shown+" may reach your credentials", j.exactFile(KindRead, file))
	default:
		return file.Search != nil && j.showsSecret(*file.Search)
	}
	return true
}

// instructs reports whether the presets take a file for one that tells agents what to do.
func (sc *scene) instructs(file shell.File) bool {
	return sc.seat.presets != nil && sc.matchesAny(sc.seat.presets.instructions, file.Real) &&
		!sc.scratch(file.Real) && !sc.matchesAny(sc.seat.allow.files[KindWrite], file.Real)
}

// makesEmptyFolder reports whether a write is a mkdir among an agent's settings, which tells it nothing.
func (fo *focus) makesEmptyFolder(file shell.File) bool {
	return fo.seat.presets != nil && fo.outer != nil && fo.outer.Program() == "mkdir" && path.Ext(file.Real) == "" && !strings.Contains(file.Real, "/.git/")
}

// makesFolderAtHome reports whether a write is a plain mkdir in the home folder, which can lose nothing.
func (sc *scene) makesFolderAtHome(file shell.File) bool {
	return sc.seat.presets != nil && file.Program == "mkdir" && paths.Within(sc.seen.Place.Home, file.Real) &&
		!sc.matchesAny(sc.seat.presets.credentials, file.Real)
}

// tellsGitNothing reports whether a write in .git only adds a remote, to which a push is asked
// like any other, or removes the lock that a git which was killed leaves behind.
// A sandbox lets no remote be added, and the agent is told so.
func (j *judgement) tellsGitNothing(file shell.File) bool {
	return j.seat.presets != nil && (file.NewRemote && !j.situation.Contained || file.Program == "rm" && !file.Tree && path.Base(file.Real) == "index.lock")
}

// harmlessAnywhere reports whether the presets pass the use of a file whose name is not
// known in full: a read, a mkdir, or a write whose name begins in scratch space.
func (sc *scene) harmlessAnywhere(file shell.File) bool {
	return sc.seat.presets != nil && (file.Use != shell.Write || !strings.Contains(file.Name, "..") && sc.scratch(file.Name) ||
		file.Program == "mkdir" && sc.needsNoNames() && !sc.asksNothing())
}

// redirectsHarmlessly reports whether c is a redirection whose only doubt is a name that does not matter.
func (sc *scene) redirectsHarmlessly(c *shell.Command) bool {
	return len(c.Words) == 0 && len(c.Doubts) == 1 && len(c.Files) == 1 && c.Files[0].Real == "" && c.Files[0].Use != shell.Mention && sc.harmlessAnywhere(c.Files[0])
}

// fileBelow reports whether an imported rule or a preset allows this use of a file.
func (j *judgement) fileBelow(kind Kind, name string) bool {
	names := []string{name}
	for usual, folder := range j.seen.Place.Settings {
		if rel, inside := paths.Rel(folder, name); inside {
			names = append(names, path.Join(j.seen.Place.Home, usual, rel))
		}
	}
	return j.allowedBelow(kind, func(l *list) (found []Rule) {
		for _, rule := range l.files[kind] {
			if slices.ContainsFunc(names, func(name string) bool { return rule.pattern.Match(j.anchors, name) }) {
				found = append(found, rule.Rule)
			}
		}
		return found
	})
}

// inWorkFolder reports whether name is in the seat's folder. With presets, that is its folder in any checkout of the project.
func (sc *scene) inWorkFolder(name string) bool {
	folder, place := sc.within(sc.seat.Folder), sc.seen.Place
	if sc.gate.policy.EachRepository && place.Repository == "" {
		return false
	}
	rel, inCheckout := paths.Rel(place.Root, folder)
	return paths.Within(folder, name) || sc.seat.presets != nil && inCheckout &&
		slices.ContainsFunc(append([]string{place.Project}, place.Worktrees...), func(checkout string) bool {
			return path.IsAbs(checkout) && paths.Within(path.Join(checkout, rel), name)
		})
}
