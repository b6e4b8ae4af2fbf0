package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/lazy"
	"example.com/assent/grants/internal/paths"
)

// imply notes what c seems to do by way of code, a patch or an option that its Files leave out.
func (w *walker) imply(c *Command, s state) {
	w.implyExposure(c, s)
	switch program, args := c.Program(), c.Words[1:]; {
	case strings.Contains(c.Words[0].Text, "/") && w.compiled(c):
		c.Built = true
	case readsAsCode(program):
		w.implyCode(c, s)
	case c.Input != nil && (program == "patch" || gitVerb(c) == "apply") && !hasOption(args, "", "--check --dry-run --stat"):
		for _, match := range find(patchedFiles, c.Input.Text, "+++ ") {
			w.implyFile(c, Write, "", match[1], s)
		}
	case among(program, "awk gawk mawk sed"):
		outputs := awkOutputs
		if program == "sed" {
			outputs = sedOutputs
		}
		for _, match := range find(outputs, joined(args).Text, ">", "w ") {
			w.implyFile(c, Write, Rewrites, match[1], s)
		}
	case among(program, "pg_dump pandoc"), among(program, "docker podman") && slices.Contains(args, Word{Text: "save"}):
		options := "-o --output"
		if program == "pg_dump" {
			options = "-f --file"
		}
		for _, file := range optionValues(args, options) {
			w.implyFile(c, Write, Rewrites, file.Text, s)
		}
	case among(program, "docker podman kubectl") && len(args) > 2 && slices.Contains(args[:2], Word{Text: "cp"}):
		if from, to := args[len(args)-2].Text, args[len(args)-1]; strings.Contains(from, ":") {
			if w.isFolder(to, s) {
				to.Text = path.Join(to.Text, path.Base(from))
			}
			w.implyFile(c, Write, Rewrites, to.Text, s)
		}
	case among(program, "pytest py.test"):
		w.implyRemoval(c, optionValues(args, "--basetemp"), s)
	case program == "virtualenv" && hasOption(args, "", "--clear"):
		w.implyRemoval(c, operands(args, "-p --python"), s)
	}
}

// compiled reports whether an earlier command of the line builds c's program.
func (rec *recorder) compiled(c *Command) bool {
	if c.Dir == "" || rec.charge(len(rec.into.Runs)/50) {
		return false
	}
	program := path.Clean(paths.Join(c.Dir, c.Words[0].Text))
	for _, earlier := range slices.Backward(rec.into.Runs) {
		if among(earlier.Program(), compilers) && slices.ContainsFunc(optionValues(earlier.Words[1:], "-o"), func(file Word) bool {
			return path.Clean(paths.Join(earlier.Dir, file.Text)) == program
		}) {
			return true
		}
		if earlier.Program() != "chmod" && slices.ContainsFunc(earlier.Files, func(file File) bool { return file.Use == Write && file.Name == program }) {
			break
		}
	}
	return false
}

var (
	patchedFiles = lazy.Regexp(`(?m)^(?:\+\+\+|---) (?:[ab]/)?(\S+)`)
	awkOutputs   = lazy.Regexp(`\bprintf?\b[^;}>]*>\s*"([^"]+)"`)
	sedOutputs   = lazy.Regexp(`(?:^|-n |; ?|/[^/\s]+/g?)w (\S*[^/\s])(?:\s|$)`)
)

func (w *walker) implyCode(c *Command, s state) {
	args := c.Words[1:]
	if len(args) > 1 && args[0].Text == "-m" && args[1].Text == "venv" && hasOption(args, "", "--clear") {
		w.implyRemoval(c, operands(args[2:], "--prompt"), s)
	}
	text := joined(c.Words).Text + w.givenCode(c)
	if !strings.ContainsAny(text, "(\"'`") || w.charge(len(text)/bytesPerWord) {
		return
	}
	k := newCode(c.Program(), text)
	read, written, extended := k.files()
	for _, name := range read {
		w.implyFile(c, Mention, "", name, s)
	}
	for _, name := range slices.Concat(written, extended) {
		fate := Rewrites
		if slices.Contains(read, name) || slices.Contains(extended, name) {
			fate = "" // an edit
		}
		w.implyFile(c, Write, fate, name, s)
	}
	for _, line := range k.commands() {
		if _, err := parse(line, false); err == nil {
			started := &Command{Guess: true}
			w.guessScript(started, Word{Text: line}, s)
			c.Implied = append(c.Implied, started)
		}
	}
	var removed []string
	c.Code, removed = k.withoutTidying()
	w.implyRemoval(c, Known(removed...), s)
}

// givenCode is the text that the line hands to c: as a here-document, by echo, or in a file that it has just written.
func (w *walker) givenCode(c *Command) (text string) {
	if c.Input != nil {
		return "\n" + c.Input.Text
	}
	earlier := w.into.Runs
	if at := len(earlier) - 2; c.Fed && at >= 0 && among(earlier[at].Program(), "echo printf") && len(operands(c.Words[1:], "")) == 0 && !hasOption(c.Words[1:], "cep", "") {
		return "\n" + joined(earlier[at].Words[1:]).Text
	}
	if !strings.Contains(w.source, "<<") || hasOption(c.Words[1:], "mcl", "--check") || w.charge(len(earlier)/50) {
		return ""
	}
	for i, writer := range earlier {
		if writer.Input == nil || !among(writer.Program(), "cat tee") {
			continue
		}
		// A redirection is listed just before its command.
		for _, file := range slices.Concat(earlier[max(i-1, 0)].Files, writer.Files) {
			if file.Use == Write && slices.ContainsFunc(c.Files, func(script File) bool { return script.Name == file.Name }) {
				text = "\n" + writer.Input.Text
			}
		}
	}
	return text
}

func (rec *recorder) implyFile(c *Command, use Use, fate, name string, s state) {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = paths.Join(rec.start.Home, rest)
	}
	if strings.ContainsAny(name, "${\n") || len(name) > maxPath {
		return
	}
	user := &Command{}
	rec.use(user, use, Word{Text: name}, false, s)
	setFate(user.Files, fate)
	// A folder is only the start of a name, as in resolve("data", name).
	if len(user.Files) > 0 && user.Files[0].Real != "" && !rec.isFolder(Word{Text: name}, s) {
		c.Implied = append(c.Implied, user)
	}
}

func (w *walker) implyRemoval(c *Command, names []Word, s state) {
	if len(names) > 0 {
		c.Implied = append(c.Implied, w.run(&Command{}, 0, slices.Concat(Known("rm", "-r", "--"), names), s))
	}
}

var setsEnvironment = lazy.Regexp(`^(in zsh, )?(` +
	`the commands in \$\((\S*/)?(fnm env|(py|rb|nod)env init|(conda|mamba) shell\.\w+ hook|brew shellenv|mise (activate|env)|opam env)[\w =-]*( 2> ?/dev/null)?\)|` +
	`which variables export \$\((cat|grep)( [^()|;&]+)? \S*\.env[\w.]*( \| grep [^()|;&]+)*( \| xargs)?\) sets) cannot be known without running it$`)

// OnlySetsEnvironment reports whether a doubt is about no more than the variables that
// a version manager sets, or that are exported from a .env file.
func OnlySetsEnvironment(doubt string) bool { return setsEnvironment().MatchString(doubt) }
