package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

// The ways in which a command can destroy something.
const (
	Removes  = "remove"  // the files and folders in Args
	Replaces = "replace" // them with other files
	Rewrites = "rewrite" // them with text that the line makes, which is how work files are edited
	Edits    = "edit"    // them in place
	Splits   = "split"   // what the pieces of a name in Args stand for, if it has a space, since xargs cuts it there
	Reverts  = "revert"  // the edits to what the git pathspecs in Args match
	Cleans   = "clean"   // the files that git clean finds for those pathspecs
	Unstash  = "stash"   // the stashes in Args, or all
	Unbranch = "branch"  // the branches in Args
	Rewinds  = "rewind"  // the present branch, to the commit in Args
)

// A Hazard is what a command would destroy, if it is there.
type Hazard struct {
	Kind string
	// Dir is where git runs. For files it is empty, and Args are absolute; for Splits they are as find was given them there.
	Dir  string
	Args []string
	// Only narrows it: to what has one of these names for Removes and Edits, to what also lies in one of
	// these folders for Replaces, and by these options for Reverts and Cleans.
	Only []string
	// Unknown is set if it also reaches something that only running would tell.
	Unknown bool
	// Perhaps is set if an archive or a search decides which of the files in Args it takes.
	Perhaps bool
	// Archive is the path of the archive whose files replace those in Args, if it says which.
	Archive string
	// Reach lists the paths that it stays within.
	Reach []string
}

// Hazards says what c would destroy. known is false for a program of which that cannot be said.
// within is the command that runs c, if any.
func (c *Command) Hazards(within *Command) (hazards []Hazard, known bool) {
	if len(c.Words) == 0 {
		for _, fate := range []string{Rewrites, Replaces, Removes} {
			hazards = append(hazards, c.ofFiles(fate, func(f File) bool { return f.Fate == fate })...)
		}
		return hazards, true
	}
	all := func(File) bool { return true }
	switch program, args := c.Program(), c.Words[1:]; {
	case program == "git":
		return c.gitHazards()
	case program == "find" && hasOption(args, "", "-delete"):
		return c.findHazards(), true
	case program == "find", program == "rmdir":
	case among(program, "rm unlink shred rimraf del del-cli"):
		names := operands(args, "")
		if within != nil && within.Program() == "find" && len(names) == 1 && names[0].Text == "{}" {
			return within.findHazards(), true
		}
		if from := c.foundBy(names); from != nil {
			return append(from.findHazards(), c.splitHazards(from)...), true
		}
		return []Hazard{c.removal(names)}, true
	case among(program, "sed perl yq awk gawk"):
		return c.editHazards(), true
	case among(program, compressors):
		return c.compressHazards(), true
	case program == "tar" && hasOption(args, "", "--remove-files"):
		return append(c.ofFiles(Rewrites, all), c.archivedAway()), true
	case program == "tar" && hasOption(tarOptions(args), "c", "--create"):
		return c.ofFiles(Rewrites, all), true
	case among(program, "cp mv ln install rsync"):
		return c.transferHazards(), true
	case program == "zip" && hasOption(args, "m", "--move"):
		names := operands(withoutExclusions(program, args), "")
		return append(c.outputHazards(), c.removal(names[min(1, len(names)):])), true
	case among(program, "tar unzip"):
		return c.unpackHazards(), true
	case among(program, "truncate dd"):
		return c.ofFiles(Replaces, all), true
	case among(program, "tee sponge") && !hasOption(args, "a", "--append"), among(program, "sort uniq curl wget"):
		return append(c.outputHazards(), c.ofFiles(Rewrites, func(f File) bool { return !hasOption(args, "P", "") })...), true
	default:
		return append(c.outputHazards(), c.rewriteHazards()...), false
	}
	return nil, true
}

// fateUnder tells a redirection that only empties a file from one that fills it anew.
func fateUnder(command syntax.Command) string {
	if call, ok := command.(*syntax.CallExpr); command == nil || ok && len(call.Args) == 1 && among(call.Args[0].Lit(), ": true echo") {
		return Replaces
	} else if ok && len(call.Args) > 2 && call.Args[0].Lit() == "git" && among(call.Args[1].Lit(), "show cat-file") && strings.Contains(call.Args[len(call.Args)-1].Lit(), ":") {
		return Replaces // this is git restore by other means
	}
	return Rewrites
}

func setFate(files []File, fate string) {
	for i := range files {
		files[i].Fate = fate
	}
}

func (c *Command) ofFiles(kind string, chosen func(File) bool) []Hazard {
	h := Hazard{Kind: kind}
	for _, file := range c.Files {
		if file.Use == Write && file.Real != "" && !paths.IsDevice(file.Real) && chosen(file) {
			h.Args = append(h.Args, file.Real)
		}
	}
	if h.Reach = h.Args; len(h.Args) == 0 {
		return nil
	}
	return []Hazard{h}
}

func (c *Command) removal(names []Word) Hazard {
	h := Hazard{Kind: Removes}
	for _, name := range names {
		text := name.Text
		// These programs expand wildcards themselves.
		if at := strings.IndexAny(text, "*?[{"); at >= 0 && among(c.Program(), "rimraf del del-cli") {
			if text = path.Dir(text[:at] + "x"); len(names) == 1 && !strings.Contains(name.Text, "{") && path.Base(name.Text) != "**" {
				h.Only = []string{path.Base(name.Text)}
			}
		} else if name.under != "" {
			text = name.under
		}
		switch {
		case name.Unknown || c.Dir == "" && !path.IsAbs(text):
			h.Unknown = true
		case text != "":
			// Not cleaned: a final slash makes rm follow a link.
			h.Args, h.Reach = append(h.Args, paths.Join(c.Dir, text)), append(h.Reach, path.Clean(paths.Join(c.Dir, text)))
		}
	}
	for _, file := range c.Files {
		if file.Use == Write && file.Real != file.Name && file.Real != "" {
			h.Reach = append(h.Reach, file.Real)
		}
	}
	return h
}

// splitHazards is for an rm that gets the names of a find from xargs, or from a loop over its output.
func (c *Command) splitHazards(find *Command) []Hazard {
	if !c.splitsNames && c.listedAs == "" {
		return nil
	}
	args := find.Words[1:]
	starts := findStarts(args)
	if len(starts) == 0 {
		starts = Known(".")
	}
	return []Hazard{{Kind: Splits, Dir: c.Dir, Args: texts(starts), Only: findSearch(args).Only, Perhaps: true}}
}

// editHazards takes the files that c edits in place, or all among which a search finds them.
func (c *Command) editHazards() []Hazard {
	hazards := c.ofFiles(Edits, func(File) bool { return true })
	for _, file := range c.Files {
		if file.Use == Write && file.Among != nil {
			hazards = append(hazards, Hazard{Kind: Edits, Args: file.Among.Starts, Only: file.Among.Patterns, Perhaps: true})
		}
	}
	return hazards
}

// findHazards takes all below find's starts, narrowed by names where each match must have one.
func (c *Command) findHazards() []Hazard {
	args := c.Words[1:]
	starts := findStarts(args)
	tests := args[len(starts):]
	if len(starts) == 0 {
		starts = Known(".")
	}
	h := c.removal(starts)
	isAction := func(word Word) bool { return among(word.Text, "-delete -exec -execdir -ok -okdir") }
	if !slices.ContainsFunc(tests, isAction) { // another command removes what it prints
		isAction = func(word Word) bool { return among(word.Text, "-print -print0") }
		if !slices.ContainsFunc(tests, isAction) {
			tests = slices.Concat(tests, Known("-print"))
		}
	}
	end := slices.IndexFunc(tests, isAction)
	if end < 0 || slices.ContainsFunc(tests[end+1:], isAction) || !allKnown(tests) || hasOption(tests, "", "-L -H -follow") {
		h.Unknown = h.Unknown || hasOption(tests, "", "-L -H -follow")
		return []Hazard{h}
	}
	var names []string
	alternatives, empty := false, false
	for i, word := range tests[:end] {
		negated := i > 0 && among(tests[i-1].Text, "! -not")
		switch {
		case negated && word.Text == "(", word.Text == ",":
			return []Hazard{h}
		case among(word.Text, "-o -or"):
			if alternatives = true; i < 2 || tests[i-2].Text != "-name" || i > 2 && among(tests[i-3].Text, "! -not") || tests[i+1].Text != "-name" {
				return []Hazard{h}
			}
		case word.Text == "-name" && !negated:
			names = append(names, strings.ReplaceAll(tests[i+1].Text, "[!", "[^"))
		case word.Text == "-empty" && !negated:
			empty = true
		}
	}
	if h.Only = names; empty && !alternatives {
		return nil
	}
	return []Hazard{h}
}

// transfer returns what cp and its kin read, and where they put it.
func (c *Command) transfer() (sources, targets []string) {
	for _, file := range c.Files {
		switch {
		case file.Real == "":
		case file.Use == Mention:
			sources = append(sources, file.Real)
		case file.Use == Write && !slices.Contains(sources, file.Real):
			targets = append(targets, file.Real)
		}
	}
	return sources, targets
}

func (c *Command) transferHazards() []Hazard {
	program, args := c.Program(), c.Words[1:]
	sources, targets := c.transfer()
	if names := operands(args, "-e --exclude --include"); program == "rsync" && len(names) > 1 && !hasOption(args, "n", "--dry-run") {
		last := names[len(names)-1:]
		if slices.ContainsFunc(names[:len(names)-1], func(name Word) bool { return strings.HasSuffix(name.Text, "/") }) {
			targets = c.removal(last).Reach // the folder's contents go straight there
		}
		if slices.ContainsFunc(args, func(arg Word) bool { return strings.HasPrefix(arg.Text, "--del") }) {
			return []Hazard{{Kind: Removes, Args: targets, Reach: targets}}
		}
	}
	spares := hasOption(args, "nb", "--no-clobber --backup --dry-run --ignore-existing") && !hasOption(args, "f", "--force")
	if len(targets) == 0 || spares || program == "ln" && !hasOption(args, "f", "--force") || program == "install" && hasOption(args, "d", "") {
		return nil
	}
	return []Hazard{{Kind: Replaces, Args: targets, Only: sources, Reach: targets}}
}
