package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/assent/grants/internal/paths"
)

// inspect works out what else a simple command runs, and which files it uses.
func (w *walker) inspect(c *Command, s state) {
	c.Dir, c.Fed, c.inputFile, c.after = s.dir(), w.input.fed, w.input.file, s.after
	c.Input, c.lister, c.handed, c.splitsNames = w.input.text, w.input.lister, w.input.handed, w.input.splitsNames
	c.source = w.input.source
	w.takeLoopLister(c)
	if w.spent() || w.charge(len(c.Words)) {
		return
	}
	w.depth++
	defer func() { w.depth-- }()
	if first := c.Words[0]; first.Unknown || first.wildcard != "" {
		c.doubt("which program " + first.Text + " is cannot be known without running it")
	}
	program := c.Program()
	if wrap, ok := knownWrapper(program); ok {
		w.wrapped(c, wrap, s)
		return
	}
	if among(program, "apply_patch applypatch") {
		w.patch(c, s)
		return
	}
	if program == "assent" {
		w.assent(c, s)
		return
	}
	w.files(c, s)
	w.noteShown(c, s)
	c.describeFiles()
	c.maskValues()
	w.imply(c, s)
	switch args := c.Words[1:]; {
	case among(program, shells), among(program, "source ."):
		w.shell(c, s)
	case program == "git":
		w.git(c, s)
	case among(program, "find fd fdfind"):
		w.find(c, s)
	case program == "trap" && len(args) > 1 && args[0].Text != "-" && w.task:
		// Scripts clean up this way, with the variables and functions that they have by then.
		w.top.unordered = true
		w.within(c, 1, false, func() outcome { return w.scriptWord(args[0], s) })
	case program == "trap" && len(args) > 1 && args[0].Text != "-":
		w.subshell(c, 1, args[0], nil, state{vars: s.vars})
	case program == "alias" && len(args) > 0, program == "parallel" && len(operands(args, "-j")) == 0:
		c.doubt("what " + program + " leads to cannot be known without running it")
	case strings.HasPrefix(program, "git-"):
		w.run(c, 0, append(Known("git", program[len("git-"):]), args...), s).Guess = true
	case program == "docker-compose":
		w.run(c, 0, append(Known("docker", "compose"), args...), s).Guess = true
	case program == "ssh" && w.input.text != nil && runsItsInput(operands(args, "-p -i -o -l -F -J")):
		script := *w.input.text
		defer func(in input) { w.input = in }(w.input)
		w.input = input{}
		w.guessScript(c, script, s)
		w.guesses(c, s)
	case program == "go", program == "rg":
		for _, script := range optionValues(args, "-exec -toolexec -vettool --pre") {
			w.subshell(c, len(c.Words), script, nil, s)
		}
		w.guesses(c, s)
	case program == "eval":
	default:
		w.inlineCode(c, s)
		w.guesses(c, s)
	}
}

// runsItsInput reports whether ssh, given a host and perhaps a command, hands its input to a shell.
func runsItsInput(hostAndCommand []Word) bool {
	return len(hostAndCommand) < 2 || slices.ContainsFunc(hostAndCommand[1:], func(word Word) bool {
		return slices.ContainsFunc(strings.Fields(word.Text), func(name string) bool { return among(path.Base(name), shells) })
	})
}

// run adds the command that parent starts.
func (w *walker) run(parent *Command, offset int, words []Word, s state) *Command {
	inner := &Command{Words: words, Offset: offset, vars: parent.vars}
	parent.Runs = append(parent.Runs, inner)
	w.inspect(inner, s)
	return inner
}

func (w *walker) wrapped(c *Command, wrap wrapper, s state) {
	program, at := c.Program(), wrap.commandAt(c.Words)
	own := c.Words[1:at]
	if program == "command" && hasOption(own, "vV", "") {
		return
	}
	w.mention(c, own, s)
	if slices.ContainsFunc(own, func(word Word) bool { return word.Splits }) {
		c.doubt("what " + program + " runs cannot be known without running it")
	}
	if among(program, "env sudo") {
		if hasOption(own, "S", "--split-string") || program == "sudo" && hasOption(own, "si", "") && at == len(c.Words) {
			c.doubt("what " + program + " runs cannot be known without running it")
		}
		for _, dir := range optionValues(own, "-C -D --chdir") {
			s = w.changeDir("cd", []Word{dir}, s).ok
		}
		at = w.leadingVariables(c, at, s)
	}
	if program == "time" {
		w.useAll(c, Write, optionValues(own, "-o --output"), false, s)
	}
	if at == len(c.Words) {
		return
	}
	words := c.Words[at:]
	if program == "xargs" {
		words = xargsWords(own, words)
		defer func(in input) { w.input = in }(w.input)
		w.input.splitsNames = !hasOption(own, "0dIi", "--null --delimiter --replace")
	}
	w.run(c, at, words, s)
}

// leadingVariables reads the NAME=value words of env and returns what follows them.
func (w *walker) leadingVariables(c *Command, from int, s state) int {
	end := from
	for end < len(c.Words) && !c.Words[end].Splits {
		if name, _, ok := strings.Cut(c.Words[end].Text, "="); !ok || !syntax.ValidName(name) {
			break
		}
		end++
	}
	program := ""
	if end < len(c.Words) {
		program = programName(c.Words[end])
	}
	before := len(c.Env)
	for _, word := range c.Words[from:end] {
		name, value, _ := strings.Cut(word.Text, "=")
		w.prefix(c, name, Word{Text: value, Unknown: word.Unknown}, program, s)
	}
	c.Env, c.steered = c.Env[:before], len(c.Env) > before
	return end
}

func xargsWords(options, words []Word) []Word {
	if marks := optionValues(options, "-I -J --replace"); len(marks) > 0 {
		return replaced(words, marks[0].Text, "")
	}
	if hasOption(options, "iI", "--replace") {
		words = replaced(words, "{}", "")
	}
	return append(slices.Clone(words), Word{Text: "…", Unknown: true, Splits: true})
}

// replaced marks as unknown the words in which mark gives way to text that begins with prefix.
func replaced(words []Word, mark, prefix string) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		if before, _, found := strings.Cut(word.Text, mark); found && !word.Unknown {
			words[i] = Word{Text: word.Text, Unknown: true, Prefix: before + prefix}
		}
	}
	return words
}

// shell follows sh -c, and a shell that reads its commands from standard input.
func (w *walker) shell(c *Command, s state) {
	at := wrapper{valued: "-o -O --rcfile --init-file -eo -euo -euxo -exo -uo -Eeo -Eeuo -Eeuxo -eEuo -xeuo -ueo"}.commandAt(c.Words)
	options, rest := c.Words[1:at], c.Words[at:]
	switch {
	case hasOption(options, "n", "--version --help") && !hasOption(options, "c", ""):
	case hasOption(options, "c", "--command") && len(rest) > 0:
		w.subshell(c, at, rest[0], rest[min(2, len(rest)):], s)
	case len(rest) > 0 && !hasOption(options, "s", "") && rest[0].Text != "-" && !paths.IsDevice(rest[0].Text):
		if rest[0].Unknown || strings.HasPrefix(rest[0].Text, "+") {
			c.doubt("which script " + c.Program() + " runs cannot be known without running it")
		}
		w.run(c, at, rest, s).Guess = true
	case w.input.text != nil:
		script := *w.input.text
		defer func(in input) { w.input = in }(w.input)
		w.input = input{}
		w.subshell(c, len(c.Words), script, nil, s)
	case w.input.fed || len(rest) > 0:
		c.doubt("the commands that " + c.Program() + " reads from its input cannot be known without running it")
	}
}
