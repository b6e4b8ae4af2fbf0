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
func (sc *scene) sweeps(file shell.File) bool {
	listing := file.Swept
	if listing == nil || !sc.needsNoNames() {
		return false
	}
	anywhere := listing.Empty || len(listing.Patterns) > 0 && len(without(listing.Patterns, sc.seat.presets.Rebuilt)) == 0
	return !slices.ContainsFunc(listing.Starts, func(start string) bool {
		real, _, known := replay{sc.seen}.Resolve(start)
		if !known {
			real = path.Clean(start)
		}
		return !sc.disposable(real) && (!sc.inWorkFolder(real) || !anywhere && !sc.mayGoUnasked(real))
	})
}

func onlySources(patterns []string) bool {
	return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool {
		return !slices.Contains(strings.Fields(sourceEndings), path.Ext(pattern))
	})
}

// builtElsewhere reports whether c's program is in a build folder that is neither the project's, nor among an agent's skills.
func (fo *focus) builtElsewhere(c *shell.Command) bool {
	name := c.Words[0].Text
	if path.Ext(name) != "" {
		return false // a script is taken as it is behind its interpreter
	}
	full := path.Clean(paths.Join(cmp.Or(c.Dir, fo.action.Dir), name))
	real, _, known := replay{fo.seen}.Resolve(full)
	ours := func(name string) bool { return paths.Within(fo.seen.Place.Root, name) || fo.inWorkFolder(name) }
	isSkill := slices.ContainsFunc(fo.seen.Place.settingsFiles(), func(setting string) bool { return paths.Within(setting, full) })
	return !isSkill && !ours(full) && (!known || !ours(real)) && !fo.inContainer(full)
}

// editsWorkFiles reports whether the file is one of those that a search finds among the
// project's sources, or in an ordinary folder of it, and is edited in place.
func (fo *focus) editsWorkFiles(file shell.File) bool {
	listing := file.Among
	if listing == nil || !fo.needsNoNames() {
		return false
	}
	return !slices.ContainsFunc(listing.Starts, func(start string) bool {
		if path.Clean(start) == fo.seen.Place.Root {
			return !onlySources(listing.Patterns) || !fo.inWorkFolder(fo.seen.Place.Root)
		}
		real, _, known := replay{fo.seen}.Resolve(start)
		rel, inside := paths.Rel(fo.seen.Place.Root, real)
		tree := shell.File{Name: real, Real: real, Tree: true}
		return !known || !inside || !fo.inWorkFolder(real) || strings.Contains("/"+rel, "/.") || fo.protects(tree) || fo.instructs(tree)
	})
}

// inContainer reports whether the command in hand runs in a container, at a place that is not the project's.
func (fo *focus) inContainer(name string) bool {
	return fo.seat.presets != nil && fo.outer != nil && fo.outer.EntersContainer() && !fo.inWorkFolder(name)
}

// harmlessInContainer reports whether a write in a container loses nothing, even if the folder is one of this machine's.
func (fo *focus) harmlessInContainer(file shell.File) bool {
	return fo.inContainer(file.Name) && (slices.Contains([]string{"mkdir", "touch"}, file.Program) ||
		file.Program == "rm" && slices.Contains(fo.seat.presets.Rebuilt, path.Base(file.Name)))
}
