package shell

// A recorder notes what a command's words touch, within the limits on one line. It follows no syntax.
type recorder struct {
	host  Host
	start Start
	top   *Command
	into  *Command // receives the commands found
	input input    // what the current command reads
	zsh   bool     // the text is read as zsh would, and not as bash

	links       []string // links that the line itself creates
	substituted []Search // the files whose names a substitution has put in a word or a variable

	steps int
	words int
	depth int
}

// charge counts work that grows with the text, and reports whether a limit has been passed.
func (rec *recorder) charge(words int) bool {
	rec.words += words
	return (rec.words > maxWords || rec.steps >= maxSteps) && rec.spent()
}

// group adds a command without words, to hold files and doubts.
func (rec *recorder) group() *Command {
	c := &Command{}
	rec.into.Runs = append(rec.into.Runs, c)
	return c
}

func (rec *recorder) newShell(dirs []string) state {
	s := state{dirs: dirs, vars: map[string]string{}}
	for _, known := range [...][2]string{{"HOME", rec.start.Home}, {"TMPDIR", rec.start.Temp}, {"ASSENT_HOME", rec.start.State}} {
		if known[1] != "" {
			s.vars[known[0]] = known[1]
		}
	}
	return s
}

// spent counts one step and reports whether a limit has been passed.
func (rec *recorder) spent() bool {
	if rec.steps++; rec.steps <= maxSteps && rec.words <= maxWords && rec.depth <= maxDepth {
		return false
	}
	rec.steps = maxSteps
	if len(rec.top.Doubts) == 0 {
		rec.top.doubt("it is too long or too deeply nested to follow")
	}
	return true
}
