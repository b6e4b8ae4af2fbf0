package shell

import (
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// A Listing bounds the names of files that a search hands on.
type Listing struct {
	// Starts are absolute, and each file lies at or below one.
	Starts []string
	// Patterns, if there are any, are names of which each file has one.
	Patterns []string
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
		c.Files[i].Program, c.Files[i].Unshown = program, unshown
		if listing, ok := c.edited(file); ok {
			c.Files[i].Among = &listing
		}
	}
}

// edited says where a file lies that c edits in place, if its name comes from a search by way of xargs or find -exec.
func (c *Command) edited(file File) (listing Listing, ok bool) {
	from := c.lister
	if from == nil || !among(c.Program(), "sed perl chmod") || !among(file.Name, "… {}") || c.Dir == "" || c.Dir != from.Dir {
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
	case "grep", "rg":
		return slices.ContainsFunc(c.Words[1:], func(arg Word) bool {
			return among(arg.Text, "--count --quiet --files") || isOption(arg) && among(strings.Trim(arg.Text[1:], "iEFrsvwx"), "c q l")
		})
	}
	return false
}

// EntersContainer reports whether c hands a command to a container, whose files are its own.
func (c *Command) EntersContainer() bool {
	return among(c.Program(), "docker podman nerdctl docker-compose podman-compose") &&
		slices.ContainsFunc(c.Words, func(word Word) bool { return among(word.Text, "exec run") })
}
