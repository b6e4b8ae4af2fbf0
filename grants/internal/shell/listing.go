package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

// A Listing bounds the names of files that a search hands on.
type Listing struct {
	// Starts are absolute, and each file lies at or below one.
	Starts []string
	// Patterns, if there are any, are names of which each file has one.
	Patterns []string
	// Empty is set if each is an empty file or folder.
	Empty bool
}

// listerOf returns the search whose names the last of the commands prints, or nil.
func listerOf(commands []*Command) *Command {
	if len(commands) == 0 || len(commands[len(commands)-1].Words) == 0 {
		return nil
	}
	c := commands[len(commands)-1]
	switch program, args := c.Program(), c.Words[1:]; {
	case among(program, "sort uniq head tail grep") && len(c.Files) == 0 && !hasOption(args, "o", ""):
		return c.lister
	case program == "find" && len(c.Runs) == 0 && !hasOption(args, "", "-printf -ls"),
		among(program, "grep rg") && hasOption(args, "l", "--files-with-matches --files"):
		return c
	}
	return nil
}

func (c *Command) describeFiles() {
	program, unshown := c.Program(), c.showsNoText()
	for i, file := range c.Files {
		c.Files[i].Program, c.Files[i].Unshown = program, unshown || c.loads(file)
		if listing, ok := c.edited(file); ok {
			c.Files[i].Among = &listing
		}
		if file.Use == Write && file.Real == "" {
			c.Files[i].Swept = c.swept(file)
		}
	}
}

// isListed reports whether the unknown word stands for the names that c's lister finds.
func (c *Command) isListed(word string) bool {
	if c.lister == nil || c.Dir == "" || c.Dir != c.lister.Dir {
		return false
	}
	return word == c.listedAs || c.listedAs == "" && among(word, "… {}")
}

// foundBy returns the find that gives c its only operand, or nil.
func (c *Command) foundBy(names []Word) *Command {
	if len(names) == 1 && names[0].Unknown && c.isListed(names[0].Text) && c.lister.Program() == "find" {
		return c.lister
	}
	return nil
}

// swept says where an unknown file lies that c removes, if find names it.
func (c *Command) swept(file File) *Listing {
	from := c
	if c.Program() == "rm" || c.Program() == "rmdir" {
		from = c.foundBy(operands(c.Words[1:], ""))
	} else if c.Program() != "find" || file.Name != whatFindDeletes {
		return nil
	}
	if from == nil {
		return nil
	}
	starts := findStarts(from.Words[1:])
	if len(starts) == 0 {
		starts = Known(".")
	}
	where, hazards := from.removal(starts), from.findHazards()
	switch {
	case where.Unknown || len(hazards) > 0 && hazards[0].Unknown:
		return nil
	case len(hazards) == 0:
		return &Listing{Starts: where.Args, Empty: true}
	}
	return &Listing{Starts: where.Args, Patterns: hazards[0].Only}
}

// isPlainPipe reports whether all that the statement prints comes from its last command.
func isPlainPipe(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		stmt = pipe.Y
	}
	_, plain := stmt.Cmd.(*syntax.CallExpr)
	return plain
}

// loopLister returns the search in "for f in $(search)", once those items are expanded, or nil.
func (rec *recorder) loopLister(items []*syntax.Word) *Command {
	if len(items) != 1 || len(items[0].Parts) != 1 {
		return nil
	}
	if output, ok := items[0].Parts[0].(*syntax.CmdSubst); ok && len(output.Stmts) == 1 && isPlainPipe(output.Stmts[0]) {
		return listerOf(rec.into.Runs)
	}
	return nil
}

// takeLoopLister notes the search whose names c is given by a loop's variable.
func (w *walker) takeLoopLister(c *Command) {
	for _, word := range c.Words {
		name, _ := strings.CutPrefix(word.Text, "$")
		if from := w.listers[strings.Trim(name, "{}")]; from != nil && word.Unknown && name != word.Text {
			c.lister, c.listedAs = from, word.Text
		}
	}
}

// edited says where a file lies that c edits in place, if its name comes from a search by way of xargs, find -exec or a loop.
func (c *Command) edited(file File) (listing Listing, ok bool) {
	from := c.lister
	if !among(c.Program(), "sed perl chmod") || !c.isListed(file.Name) {
		return listing, false
	}
	args := from.Words[1:]
	var starts, patterns []Word
	if from.Program() == "find" {
		starts, patterns = findStarts(args), namesFound(args)
		if ors := slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return !among(arg.Text, "-o -or") }); len(ors) >= len(patterns) {
			patterns = nil
		}
	} else {
		starts, patterns = searched(args), optionValues(args, "--include -g --glob")
		patterns = slices.DeleteFunc(patterns, func(glob Word) bool { return strings.HasPrefix(glob.Text, "!") })
	}
	if len(starts) == 0 {
		starts = Known(".")
	}
	for _, start := range starts {
		listing.Starts = append(listing.Starts, paths.Join(c.Dir, start.Text))
	}
	listing.Patterns = texts(patterns)
	return listing, allKnown(starts) && allKnown(patterns) && !hasOption(args, "", "-L -follow --follow -R")
}

// showsNoText reports whether c prints only counts or names, or whether its files match.
func (c *Command) showsNoText() bool {
	switch c.Program() {
	case "wc":
		return true
	case "grep", "egrep", "fgrep", "rg":
		return slices.ContainsFunc(c.Words[1:], func(arg Word) bool {
			return among(arg.Text, "--count --quiet --files --files-with-matches --files-without-match") ||
				isOption(arg) && among(strings.Trim(arg.Text[1:], "iEFHIPRZnrsvwx"), "c q l L")
		})
	}
	return false
}

// loads reports whether c only takes the variables of the program that it starts from the file.
func (c *Command) loads(file File) bool {
	if !among(c.Program(), javaScripts+" npx pnpm bunx uv docker docker-compose podman uvicorn") {
		return false
	}
	args := c.Words[1:]
	named := func(word Word) bool {
		return path.Base(word.Text[strings.LastIndexByte(word.Text, '=')+1:]) == path.Base(file.Name)
	}
	times := func(words []Word) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(word Word) bool { return !named(word) }))
	}
	if name := path.Base(file.Name); strings.Contains(name, "prod") || strings.Contains(name, "stag") {
		return false // the program would then work on what others use
	}
	loaded := times(optionValues(args, "--env-file --env-file-if-exists"))
	return loaded > 0 && loaded == times(args)
}

// EntersContainer reports whether c hands a command to a container, whose files are its own.
func (c *Command) EntersContainer() bool {
	return among(c.Program(), "docker podman nerdctl docker-compose podman-compose") &&
		slices.ContainsFunc(c.Words, func(word Word) bool { return among(word.Text, "exec run") })
}
