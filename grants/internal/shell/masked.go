package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/lazy"
)

// Agents look at which settings a .env file has by cutting off the values.

// bareSecret fits what such a cut would still show: a key in a comment, or one that runs over several lines.
const bareSecret = `(?m)^[^=\n]*([a-z+/][A-Za-z0-9+/]{15,}|BEGIN |://\S*@|[a-z][-_]\w*\d\w{8,})`

var dropsValues = lazy.Regexp(`^(cut -d ?= -f ?1|cut -f ?1 -d ?=|awk -F ?= \{ ?print \$1 ?\}|sed (-[Er] )?s/=\.[*+]\$?/[^/&\\]*/g?|grep -E?oE? \^\[[\w-]+\][*+]=?)$`)

// passingOn returns the last of the commands, if all that it prints goes into the pipe and is lines from their start.
func passingOn(link *syntax.BinaryCmd, commands []*Command) *Command {
	// Anything but such a tool, spelt plainly, could share its input with other commands.
	reader, ok := link.Y.Cmd.(*syntax.CallExpr)
	if !ok || len(reader.Args) == 0 || !among(reader.Args[0].Lit(), "cut awk sed cat grep egrep sort head") {
		return nil
	}
	stmt := link.X
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		stmt = pipe.Y
	}
	if len(commands) == 0 || slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.N == nil || r.N.Value != "2" }) {
		return nil
	}
	if c := commands[len(commands)-1]; among(c.Program(), "cat grep egrep sort head") && !hasOption(c.Words[1:], "ozZ", "--only-matching --output") {
		return c
	}
	return nil
}

// maskValues notes the .env files of which c shows only the names.
func (c *Command) maskValues() {
	if !among(c.Program(), "cut awk sed grep") {
		return
	}
	words := c.Words
	if len(c.Files) > 0 {
		words = words[:len(words)-1]
	}
	for from := c; from != nil; from = from.source {
		for i, file := range from.Files {
			if name := path.Base(file.Real); file.Use == Mention && !file.Tree && strings.HasPrefix(name+".", ".env.") &&
				allKnown(words) && dropsValues().MatchString(joined(words).Text) {
				from.Files[i].Unshown = true
				c.Implied = append(c.Implied, &Command{Files: []File{{Name: "…", Search: &Search{Starts: []string{file.Real}, Lines: bareSecret}}}})
			}
		}
	}
}
