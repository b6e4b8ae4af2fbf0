package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

const compressors = "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd"

// A packing is a file that gzip or its kin has made, and the file that it took the place of.
type packing struct{ made, from string }

// notePacking remembers what c turns into other files, if it keeps no original.
func (p *Past) notePacking(c *Command) {
	if !among(c.Program(), compressors) {
		return
	}
	args := c.Words[1:]
	if hasOption(args, "kctl", "--keep --stdout --test --list") || strings.HasSuffix(c.Program(), "zstd") && !hasOption(args, "", "--rm") {
		return
	}
	for _, name := range operands(args, "-S -T -o") {
		made := c.compressedName(name)
		if chosen := optionValues(args, "-o"); len(chosen) > 0 {
			made = chosen[0]
		}
		both := c.overwriting(Replaces, []Word{made, name})
		if len(both) == 0 || len(both[0].Args) < 2 {
			continue
		}
		next := packing{both[0].Args[0], both[0].Args[1]}
		if at := slices.IndexFunc(p.packings, func(earlier packing) bool { return earlier.made == next.from }); at >= 0 {
			next.from = p.packings[at].from
		}
		p.packings = append(p.packings, next)
	}
}

// Originals lists the files that the line has turned into what the hazard destroys. A look finds only those.
func (p Past) Originals(h Hazard) (names []string) {
	takesAll := h.Kind == Removes || h.Kind == Cleans
	if !takesAll && h.Kind != Replaces && h.Kind != Rewrites {
		return nil
	}
	for _, file := range p.packings {
		reached := slices.ContainsFunc(h.Reach, func(name string) bool {
			// A wildcard that fits nothing yet is still in the name.
			return fits(name, file.made) || takesAll && paths.Within(name, file.made)
		})
		if reached && (h.Kind != Removes || len(h.Only) == 0 || slices.ContainsFunc(h.Only, func(only string) bool { return fits(only, path.Base(file.made)) })) {
			names = append(names, file.from)
		}
	}
	return names
}

func fits(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}
