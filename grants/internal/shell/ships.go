package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// shippingWords, with "deploy" and "publish", are what programs call sending work out or tearing it down.
const shippingWords = "push release upload ship submit dcommit promote destroy"

// Ships reports whether the command seems to push, publish or deploy. A yes to one
// such command is no yes to the next, and a yes to other work is none to this.
func (c *Command) Ships() bool {
	if c.aliasFor != nil && slices.ContainsFunc(steps(c.aliasFor, nil), func(s step) bool { return len(s.Words) > 0 && ships(s.Words) }) {
		return true
	}
	// The arguments of a program that is understood mean what they mean to it, as in "uv run pytest -k upload".
	for _, inner := range c.Runs {
		if inner.Offset > 0 && inner.Offset < len(c.Words) && len(inner.Words) > 0 && understood(inner.Words) {
			return ships(c.Words[:inner.Offset]) || inner.Ships()
		}
	}
	return ships(c.Words)
}

func ships(words []Word) bool {
	program, args := programName(words[0]), words[1:]
	switch {
	case program == "git":
		args = words[gitSubcommand(words):]
		if len(args) == 0 || !among(args[0].Text, "lfs svn flow subtree") {
			args = args[:min(len(args), 1)]
		}
	case among(program, "gh glab"):
		verbs := operands(args, "-R --repo")
		return len(verbs) > 1 && among(verbs[1].Text, "create merge upload delete edit sync run rerun")
	case !among(program, "make just") && takesNoCommand(words):
		return false
	case isInterpreter(program) && len(args) > 0 && namesShipping(path.Base(args[0].Text)):
		return true
	}
	return namesShipping(program) || slices.ContainsFunc(args, func(arg Word) bool {
		if strings.ContainsAny(arg.Text, "/ ") || arg.Text == "--release" {
			return false
		}
		return namesShipping(arg.Text) || program != "git" && among(arg.Text, "apply restart undo type=registry")
	})
}

func namesShipping(name string) bool {
	if len(name) > maxPath || strings.HasPrefix(name, "test_") {
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if among(word, shippingWords) || strings.Contains(word, "deploy") || strings.Contains(word, "publish") {
			return true
		}
	}
	return false
}
