package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// output follows a command substitution, and knows what a few everyday ones print.
func (w *walker) output(node *syntax.CmdSubst, s state) (string, bool) {
	if text, ok := w.catOfHereDocument(node, s); ok {
		return strings.TrimRight(text.Text, "\n"), !text.Unknown
	}
	before := len(w.into.Runs)
	w.stmts(node.Stmts, s)
	w.noteNames(w.into.Runs[before:])
	if w.task {
		if folder, ok := ownFolder(w.into.Runs[before:]); ok {
			return folder, true
		}
	}
	if len(w.into.Runs) != before+1 || len(s.funcs) > 0 {
		return "", false
	}
	c := w.into.Runs[before]
	if allKnown(c.Words) && len(c.Env) == 0 {
		switch c.Program() {
		case "mktemp":
			return temporaryName(c.Words[1:], s)
		case "seq":
			return sequence(c.Words[1:])
		}
	}
	switch c.String() {
	case "nproc":
		return someNumber, true
	case "pwd":
		return c.Dir, c.Dir != ""
	case "git rev-parse --show-toplevel":
		return w.start.Root, c.Dir == w.start.Dir
	}
	return "", false
}

// temporaryName is a name in the folder where mktemp would make one.
func temporaryName(args []Word, s state) (string, bool) {
	temp, known := s.vars["TMPDIR"]
	templates := operands(args, "--suffix")
	switch {
	case hasOption(args, "p", "--tmpdir") || len(templates) > 1:
		return "", false
	case len(templates) == 1 && !hasOption(args, "t", ""):
		return templates[0].Text, true
	}
	return path.Join(temp, "tmp.XXXXXXXXXX"), known
}

// sequence is what seq prints for a short, rising range.
func sequence(args []Word) (string, bool) {
	if len(args) == 1 {
		args = append(Known("1"), args...)
	}
	if len(args) != 2 {
		return "", false
	}
	first, errFirst := strconv.ParseUint(args[0].Text, 10, 16)
	last, errLast := strconv.ParseUint(args[1].Text, 10, 16)
	if errFirst != nil || errLast != nil || last < first || last-first >= maxUnrolled {
		return "", false
	}
	var lines []string
	for n := first; n <= last; n++ {
		lines = append(lines, strconv.FormatUint(n, 10))
	}
	return strings.Join(lines, "\n"), true
}
