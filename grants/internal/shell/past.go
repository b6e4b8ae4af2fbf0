package shell

import (
	"maps"
	"path"
	"slices"

	"example.com/assent/grants/internal/paths"
)

// Earlier lists the commands of the line top that may have run by the time that c does, and
// returns the command that runs c. found is false if c is not part of that line.
func Earlier(top, c *Command) (earlier []*Command, within *Command, found bool) {
	all := steps(top, nil)
	at := slices.IndexFunc(all, func(s step) bool { return s.Command == c })
	if at < 0 {
		return nil, nil, false
	}
	if parents := all[at].parents; len(parents) > 0 {
		within = parents[len(parents)-1]
	}
	return before(all, at), within, true
}

// Past is what earlier commands may have done to the facts that a machine reports.
type Past struct {
	// written were changed, made were filled from nothing, folders were created, and
	// moved hold what may have no other copy.
	written, made, folders, moved []string
	movedFrom                     []string
	packings                      []packing
	// opaque is set if a program ran that may change any file.
	opaque   bool
	gitVerbs []string
	// spelt has, by path, the text of a file whose last write was a here-document.
	spelt map[string]string
}

// PastOf sums up the commands. disposable reports whether a path is scratch space.
func PastOf(earlier []*Command, disposable func(string) bool) (p Past) {
	p.spelt = map[string]string{}
	for i, c := range earlier {
		switch verb := gitVerb(c); {
		case verb == "":
			p.opaque = p.opaque || !c.transparent() && !among(c.Program(), "sed awk find gh")
		case among(verb, "checkout switch") && hasOption(c.Words[1:], "bc", ""):
			p.gitVerbs = append(p.gitVerbs, "tag") // a new name for what is checked out
		case verb == "reset" && hasOption(c.Words[1:], "", "--hard"):
			p.gitVerbs = append(p.gitVerbs, "reset-hard")
		default:
			p.gitVerbs = append(p.gitVerbs, verb)
		}
		p.notePacking(c)
		if sources, targets := c.transfer(); among(c.Program(), "mv ln") || hasOption(c.Words, "", "--remove-source-files") {
			fresh := func(name string) bool {
				return (disposable(name) || slices.Contains(p.made, name)) && !overlap(p.moved, name)
			}
			if slices.ContainsFunc(c.Files, func(f File) bool { return f.Real == "" && f.Use == Write }) {
				p.moved = append(p.moved, "/")
			} else if slices.ContainsFunc(sources, func(name string) bool { return !fresh(name) }) {
				p.moved, p.movedFrom = append(p.moved, targets...), append(p.movedFrom, sources...)
			}
		}
		for _, file := range c.Files {
			if file.Use == Write && c.Program() != "chmod" {
				delete(p.spelt, file.Real)
			}
			switch {
			case file.Use != Write, among(c.Program(), "chmod rm rmdir touch"), among(gitVerb(c), "checkout restore"):
			case file.Real == "":
				p.opaque = true
			case c.Program() == "mkdir":
				p.folders = append(p.folders, file.Real)
			case file.Fate == Rewrites:
				p.made, p.written = append(p.made, file.Real), append(p.written, file.Real)
				// A redirection is listed just before its command.
				if next := earlier[min(i+1, len(earlier)-1)]; next.String() == "cat" && next.Input != nil && !next.Input.Unknown {
					p.spelt[file.Real] = next.Input.Text
				}
			default:
				p.written = append(p.written, file.Real)
			}
		}
	}
	return p
}

func overlap(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return paths.Within(other, name) || paths.Within(name, other) })
}

// Made reports whether the line itself has filled the file.
func (p Past) Made(name string) bool { return slices.Contains(p.made, name) }

// MovedFrom lists where the files that were moved are now, before the line runs.
func (p Past) MovedFrom() []string { return p.movedFrom }

// Endangers reports whether something may have been moved into the hazard's way, which no look
// can see. With wildcards in the line, that may be anywhere.
func (p Past) Endangers(h Hazard, wildcards bool) bool {
	if h.Kind == Removes && wildcards && len(p.moved) > 0 {
		return true
	}
	return among(h.Kind, Removes+" "+Replaces+" "+Rewrites+" "+Cleans) && slices.ContainsFunc(h.Reach, func(name string) bool {
		intoNewFolder := h.Kind == Replaces && slices.Contains(p.folders, name)
		return !intoNewFolder && overlap(p.moved, name)
	})
}

// MayHaveChanged reports whether what git holds of the hazard's files or commits may have changed.
func (p Past) MayHaveChanged(h Hazard) bool {
	harmless := gitLooks + " fetch push tag add"
	switch h.Kind {
	case Unstash, Rewinds:
		return p.opaque || p.ranOtherThan(harmless+" clean restore")
	case Unbranch:
		if slices.Contains(h.Only, UnlessCurrent) {
			return p.ranOtherThan(harmless + " init config remote commit")
		}
		return p.opaque || p.ranOtherThan(harmless+" clean restore checkout switch pull merge worktree")
	}
	ignoresAnew := h.Kind == Cleans && slices.ContainsFunc(p.written, func(name string) bool { return path.Base(name) == ".gitignore" })
	return p.opaque || ignoresAnew || p.ranOtherThan(harmless+" clean restore checkout switch pull worktree commit branch reset-hard") ||
		h.Kind != Cleans && slices.ContainsFunc(h.Reach, func(name string) bool { return overlap(p.written, name) })
}

// Spelt lists, in pairs, the files that the line has filled from a here-document, and their texts.
func (p Past) Spelt() (pairs []string) {
	for _, name := range slices.Sorted(maps.Keys(p.spelt)) {
		pairs = append(pairs, name, p.spelt[name])
	}
	return pairs
}

// Rewrote reports whether the line has written to the file, other than a text that it spells out.
func (p Past) Rewrote(name string) bool {
	_, known := p.spelt[name]
	return !known && slices.ContainsFunc(p.written, func(written string) bool { return paths.Within(written, name) })
}

// MayHaveWritten reports whether the file may no longer be what it was before the line.
func (p Past) MayHaveWritten(name string) bool { return p.opaque || overlap(p.written, name) }

// ChecksOut reports whether git has brought in other versions of tracked files.
func (p Past) ChecksOut() bool {
	return slices.ContainsFunc(p.gitVerbs, func(verb string) bool {
		return among(verb, "checkout switch pull merge rebase cherry-pick apply am reset-hard")
	})
}

func (p Past) ranOtherThan(verbs string) bool {
	return slices.ContainsFunc(p.gitVerbs, func(verb string) bool { return !among(verb, verbs) })
}

// EndsWith reports whether tail is made of c's last words.
func (c *Command) EndsWith(tail *Command) bool {
	return len(tail.Words) > 0 && len(c.Words) > 0 && &c.Words[len(c.Words)-1] == &tail.Words[len(tail.Words)-1]
}
