package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// The options in a hazard of the kind Reverts.
const (
	AlsoStaged   = "staged"    // what is staged goes too
	NotConflicts = "conflicts" // it picks a side of a merge
	PerhapsPaths = "perhaps"   // each of Args may be a branch
)

// UnlessCurrent, in a hazard of the kind Unbranch, spares the branch that is checked out: it is only set to itself.
const UnlessCurrent = "unless-current"

func (c *Command) gitHazards() (hazards []Hazard, known bool) {
	at := gitSubcommand(c.Words)
	if at == len(c.Words) {
		return nil, false
	}
	options, verb, args := c.Words[1:at], c.Words[at].Text, c.Words[at+1:]
	dir := c.Dir
	for _, to := range optionValues(options, "-C") {
		if to.Unknown || dir == "" && !path.IsAbs(to.Text) {
			dir = ""
		} else {
			dir = paths.Join(dir, to.Text)
		}
	}
	elsewhere := hasOption(options, "", "--git-dir --work-tree") || slices.ContainsFunc(c.vars, func(v Word) bool {
		name, _, _ := strings.Cut(v.Text, "=")
		return among(name, "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE")
	})
	hazards, known = gitVerbHazards(verb, args, dir)
	hazards = append(hazards, branchSetAnew(verb, args)...)
	for i := range hazards {
		h := &hazards[i]
		h.Unknown = h.Unknown || dir == "" || elsewhere || hasOption(args, "", "--pathspec-from-file --recurse-submodules")
		if h.Kind == Removes || h.Kind == Replaces || h.Kind == Rewrites {
			continue
		}
		h.Dir = dir
		for _, spec := range h.Args {
			if strings.ContainsAny(spec, ":*?[") {
				h.Reach = nil
				break
			}
			h.Reach = append(h.Reach, path.Clean(paths.Join(dir, spec)))
		}
		if h.Reach == nil {
			h.Reach = []string{"/"}
		}
	}
	return hazards, known
}

func gitVerbHazards(verb string, args []Word, dir string) (hazards []Hazard, known bool) {
	// An unknown word may be any path, or an option that forces.
	revert := func(specs []Word, only ...string) []Hazard {
		if !allKnown(specs) {
			return []Hazard{{Kind: Reverts, Only: []string{AlsoStaged}}}
		}
		if hasOption(args, "", "--ours --theirs") {
			only = append(only, NotConflicts)
		}
		return []Hazard{{Kind: Reverts, Args: texts(specs), Only: only}}
	}
	named := func(kind string, names []Word) []Hazard {
		return []Hazard{{Kind: kind, Args: texts(names), Unknown: !allKnown(names)}}
	}
	rest := operands(args, "-s --source -b -B --orphan -e --exclude")
	forces := hasLongStart(args, "--force") || hasOption(args, "f", "")
	switch {
	case verb == "archive":
		return (&Command{Dir: dir}).overwriting(Rewrites, optionValues(args, "-o --output")), true
	case verb == "sparse-checkout" && len(rest) > 0 && among(rest[0].Text, "set init reapply"):
		return thinning(args, rest[1:]), true
	case !among(verb, "checkout restore switch reset clean rm mv stash branch worktree"):
		return nil, false
	case verb == "checkout":
		dashes := slices.Index(args, Word{Text: "--"})
		switch {
		case dashes >= 0 && dashes < len(args)-1 && len(operands(args[:dashes], "")) == 0:
			return revert(args[dashes+1:]), true
		case dashes >= 0 && dashes < len(args)-1:
			return revert(args[dashes+1:], AlsoStaged), true
		case forces, len(rest) == 0 && hasOption(args, "p", "--patch --pathspec-from-file"):
			return revert(nil, AlsoStaged), true
		case len(rest) == 0, hasOption(args, "bB", "--orphan"):
		case len(rest) == 1:
			return revert(rest, PerhapsPaths), true
		default:
			return revert(rest, PerhapsPaths, AlsoStaged), true
		}
	case verb == "restore" && hasOption(args, "S", "--staged") && !hasOption(args, "W", "--worktree"):
	case verb == "restore" && hasOption(args, "sS", "--source --staged"), verb == "rm" && forces && !hasOption(args, "n", "--cached --dry-run"):
		return revert(rest, AlsoStaged), true
	case verb == "mv" && forces && len(rest) > 1:
		h := (&Command{Dir: dir}).removal(rest)
		if last := len(h.Args) - 1; last > 0 {
			h.Kind, h.Only, h.Args, h.Reach = Replaces, h.Reach[:last], h.Reach[last:], h.Reach[last:]
		}
		return []Hazard{h}, true
	case verb == "restore":
		return revert(rest), true
	case verb == "switch" && (forces || hasLongStart(args, "--discard-changes")):
		return revert(nil, AlsoStaged), true
	case verb == "reset" && (hasLongStart(args, "--hard") || hasLongStart(args, "--merge") || !allKnown(rest)):
		if hazards = revert(nil, AlsoStaged); len(rest) > 0 && rest[0].Text != "HEAD" {
			hazards = append(hazards, named(Rewinds, rest[:1])...)
		}
	case verb == "clean" && !hasOption(withoutValues(args, "-e"), "n", "--dry-run"):
		return cleaning(args, rest), true
	case verb == "stash" && len(rest) > 0 && rest[0].Text == "clear":
		return named(Unstash, nil), true
	case verb == "stash" && len(rest) > 0 && rest[0].Text == "drop":
		return named(Unstash, append(rest[1:], Word{Text: "0"})[:1]), true
	case verb == "branch" && (hasOption(args, "D", "") || forces && hasOption(args, "d", "--delete")) && !hasOption(args, "r", "--remotes"):
		return named(Unbranch, rest), true
	case verb == "worktree" && len(rest) > 1 && rest[0].Text == "remove":
		h := (&Command{Dir: dir}).removal(rest[1:])
		h.Dir = dir // git also takes the last part of a worktree's path for its name
		return []Hazard{h}, true
	}
	return hazards, true
}

// branchSetAnew is the hazard of giving a branch's name to another commit.
func branchSetAnew(verb string, args []Word) []Hazard {
	var name []Word
	rest := operands(args, "-B -C")
	switch {
	case verb == "checkout", verb == "worktree":
		name = optionValues(args, "-B")
	case verb == "switch":
		name = optionValues(args, "-C --force-create")
	case verb != "branch", hasOption(args, "dD", "--delete"), !hasOption(args, "fMC", "--force"):
	default:
		if rest = operands(args, ""); hasOption(args, "mMcC", "--move --copy") {
			slices.Reverse(rest)
		}
		name, rest = rest[:min(1, len(rest))], rest[min(1, len(rest)):]
	}
	if len(name) == 0 {
		return nil
	}
	h := Hazard{Kind: Unbranch, Args: texts(name), Unknown: !allKnown(name)}
	if len(rest) == 0 {
		h.Only = []string{UnlessCurrent}
	}
	return []Hazard{h}
}

// thinning is the hazard of a sparse checkout: with each folder that it leaves out goes what git ignores there.
func thinning(args, kept []Word) []Hazard {
	h := Hazard{Kind: Cleans, Args: []string{":/"}, Only: []string{"d", "X", "sparse"}, Perhaps: true}
	if allKnown(kept) && !hasOption(args, "", "--no-cone") {
		for _, folder := range kept {
			h.Only = append(h.Only, "k"+folder.Text)
		}
	}
	return []Hazard{h}
}

func cleaning(args, specs []Word) []Hazard {
	h := Hazard{Kind: Cleans, Args: texts(specs), Unknown: !allKnown(args)}
	for _, letter := range []string{"d", "x", "X"} {
		if hasOption(withoutValues(args, "-e"), letter, "") {
			h.Only = append(h.Only, letter)
		}
	}
	for _, pattern := range optionValues(args, "-e --exclude") {
		h.Only = append(h.Only, "e"+pattern.Text)
	}
	return []Hazard{h}
}

// withoutValues drops a short option whose value is attached, since its letters are no options.
func withoutValues(args []Word, option string) []Word {
	return slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return strings.HasPrefix(arg.Text, option) })
}

// hasLongStart finds a long option, which git also takes cut short.
func hasLongStart(args []Word, option string) bool {
	return slices.ContainsFunc(args, func(arg Word) bool { return len(arg.Text) > len("--x") && strings.HasPrefix(option, arg.Text) })
}
