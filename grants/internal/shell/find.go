package shell

import (
	"slices"
	"strings"
)

const whatFindDeletes = "what find deletes"

func (w *walker) find(c *Command, s state) {
	words, prefix := c.Words, "./"
	if starts := findStarts(words[1:]); len(starts) == 1 && !starts[0].Unknown {
		prefix = starts[0].Text
	}
	defer func(in input) { w.input = in }(w.input)
	w.input.handed = namesFrom([]*Command{c})
	if w.input.lister = nil; c.Program() == "find" {
		w.input.lister = c
	}
	for at := 1; at < len(words); at++ {
		action := words[at].Text
		if !among(action, "-exec -execdir -ok -okdir --exec --exec-batch") && (c.Program() == "find" || !among(action, "-x -X")) {
			continue
		}
		end := at + 1
		for end < len(words) && words[end].Text != ";" && (words[end].Text != "+" || words[end-1].Text != "{}") {
			end++
		}
		inside := s
		if strings.HasSuffix(action, "dir") {
			inside.dirs = nil
		}
		if end > at+1 {
			inner := words[at+1 : end]
			if c.Program() != "find" && !slices.ContainsFunc(inner, func(word Word) bool { return strings.Contains(word.Text, "{") }) {
				inner = append(slices.Clone(inner), Word{Text: "{}"}) // fd adds the name by itself
			}
			w.run(c, at+1, replaced(inner, "{}", prefix), inside)
		}
		at = end
	}
}

func findStarts(args []Word) []Word {
	end := slices.IndexFunc(args, func(arg Word) bool { return isOption(arg) || among(arg.Text, "( !") })
	if end < 0 {
		return args
	}
	return args[:end]
}

func (rec *recorder) findFiles(c *Command, s state) {
	args := c.Words[1:]
	starts := findStarts(args)
	rec.mention(c, starts, s)
	rec.useAll(c, Write, optionValues(args, "-fprint -fprint0 -fprintf -fls"), false, s)
	programs := optionValues(args, "-exec -execdir")
	if slices.ContainsFunc(programs, func(word Word) bool { return !among(programName(word), "ls stat du") }) {
		rec.mention(c, withStems(namesFound(args)), s)
	}
	if hasOption(args, "", "-delete") {
		rec.useAll(c, Write, append(slices.Clone(starts), Word{Text: whatFindDeletes, Unknown: true}), false, s)
	} else if slices.ContainsFunc(programs, func(word Word) bool { return programName(word) == "rm" }) {
		rec.useAll(c, Write, starts, false, s)
	}
}

// namesFound returns the names that find looks for, without those that it is told to leave alone.
func namesFound(args []Word) (names []Word) {
	negates := func(word Word) bool { return among(word.Text, "-not !") }
	for i := 0; i+1 < len(args); i++ {
		if among(args[i].Text, "-prune") || negates(args[i]) && args[i+1].Text == "(" {
			return nil
		}
		if among(args[i].Text, "-name -iname") && (i == 0 || !negates(args[i-1])) {
			names = append(names, args[i+1])
		}
	}
	return names
}
