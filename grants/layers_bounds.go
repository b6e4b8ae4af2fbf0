package grants

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// Some writes name no file of this machine, and are still known to do no harm.

// sourceEndings are those of files that hold neither an agent's instructions nor, as a rule, secrets.
const sourceEndings = ".c .h .cc .cpp .hpp .cs .css .scss .dart .go .html .java .js .jsx .cjs .mjs .kt .php .py .rb .rs .sh .sql .svelte .swift .ts .tsx .vue"

// needsNoNames reports whether the presets apply, and no rule of the seat's own has to know which files are written.
func (sc *scene) needsNoNames() bool {
	return sc.seat.presets != nil && sc.seat.Mode != ModeReadOnly &&
		len(sc.seat.Ask[KindWrite])+len(sc.seat.Deny[KindWrite])+len(sc.seat.hidden) == 0
}

// sweeps reports whether the file is one of those that find names for removal, and they are all empty, in
// scratch space, or named like what a build makes again. The look at what is lost still applies.
func (j *judgement) sweeps(file shell.File) bool {
	listing := file.Swept
	if listing == nil || !j.needsNoNames() {
		return false
	}
	anywhere := listing.Empty || len(listing.Patterns) > 0 && len(without(listing.Patterns, j.seat.presets.Rebuilt)) == 0
	return !slices.ContainsFunc(listing.Starts, func(start string) bool {
		real, _, known := replay{j.seen}.Resolve(start)
		if !known {
			real = path.Clean(start)
		}
		return !j.disposable(real) && (!j.inWorkFolder(real) || !anywhere && !j.mayGoUnasked(real))
	})
}

func onlySources(patterns []string) bool {
	return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool {
		return !slices.Contains(strings.Fields(sourceEndings), path.Ext(pattern))
	})
}

// builtElsewhere reports whether c's program is in a build folder that is neither the project's, nor among an agent's skills.
func (j *judgement) builtElsewhere(c *shell.Command) bool {
	name := c.Words[0].Text
	if path.Ext(name) != "" {
		return false // a script is taken as it is behind its interpreter
	}
	full := path.Clean(paths.Join(cmp.Or(c.Dir, j.action.Dir), name))
	real, _, known := replay{j.seen}.Resolve(full)
	ours := func(name string) bool { return paths.Within(j.seen.Place.Root, name) || j.inWorkFolder(name) }
	isSkill := slices.ContainsFunc(j.seen.Place.settingsFiles(), func(setting string) bool { return paths.Within(setting, full) })
	return !isSkill && !ours(full) && (!known || !ours(real)) && !j.inContainer(full)
}

// editsWorkFiles reports whether the file is one of those that a search finds among the
// project's sources, or in an ordinary folder of it, and is edited in place.
func (j *judgement) editsWorkFiles(file shell.File) bool {
	listing := file.Among
	if listing == nil || !j.needsNoNames() {
		return false
	}
	return !slices.ContainsFunc(listing.Starts, func(start string) bool {
		if path.Clean(start) == j.seen.Place.Root {
			return !onlySources(listing.Patterns) || !j.inWorkFolder(j.seen.Place.Root)
		}
		real, _, known := replay{j.seen}.Resolve(start)
		rel, inside := paths.Rel(j.seen.Place.Root, real)
		tree := shell.File{Name: real, Real: real, Tree: true}
		return !known || !inside || !j.inWorkFolder(real) || strings.Contains("/"+rel, "/.") || j.protects(tree) || j.instructs(tree)
	})
}

// inContainer reports whether the command in hand runs in a container, at a place that is not the project's.
func (j *judgement) inContainer(name string) bool {
	return j.seat.presets != nil && j.outer != nil && j.outer.EntersContainer() && !j.inWorkFolder(name)
}

// harmlessInContainer reports whether a write in a container loses nothing, even if the folder is one of this machine's.
func (j *judgement) harmlessInContainer(file shell.File) bool {
	return j.inContainer(file.Name) && (slices.Contains([]string{"mkdir", "touch"}, file.Program) ||
		file.Program == "rm" && slices.Contains(j.seat.presets.Rebuilt, path.Base(file.Name)))
}
