package shell

import (
	"path"
	"slices"
	"strings"
)

// guesses treats a program that is not known as a wrapper that might run any tail
// of its arguments, or a string among them.
func (w *walker) guesses(c *Command, s state) {
	if takesNoCommand(c.Words) {
		return
	}
	// Every tail is matched by itself, so the work grows with the square.
	w.charge(len(c.Words) * len(c.Words) / 50)
	for at := 1; at < len(c.Words) && !w.spent(); at++ {
		word, previous := c.Words[at], c.Words[at-1]
		if strings.ContainsAny(word.Text, " \n") {
			w.guessString(c, word, previous, s)
			continue
		}
		if word.wildcard != "" || isOption(word) {
			continue
		}
		tail := &Command{Words: c.Words[at:], Offset: at, Guess: true, Dir: c.Dir, Fed: c.Fed, vars: c.vars}
		c.Runs = append(c.Runs, tail)
		if name := packageName(word); name != "" {
			named := *tail
			named.Words = append(Known(name), tail.Words[1:]...)
			named.Offset = len(c.Words)
			c.Runs = append(c.Runs, &named)
		}
		if !understood(tail.Words) {
			continue
		}
		w.inspect(tail, s)
		if !isOption(previous) || previous.Text == "-m" {
			return
		}
	}
}

// packageName is the program that a word such as vercel@latest, host/goreleaser/v2@latest
// or node_modules/vercel/dist/index.js stands for, if it is such a word.
func packageName(word Word) string {
	if word.Unknown {
		return ""
	}
	if _, inside, ok := strings.Cut(word.Text, "node_modules/"); ok && !strings.HasPrefix(inside, ".") {
		name, _, _ := strings.Cut(inside, "/")
		return name
	}
	at := strings.LastIndexByte(word.Text, '@')
	if at <= 0 {
		return ""
	}
	folder, name := path.Split(word.Text[:at])
	if strings.Trim(name, "0123456789") == "v" {
		return path.Base(folder)
	}
	return name
}

// guessString follows an argument with spaces in it, unless it is plainly text.
func (w *walker) guessString(c *Command, word, previous Word, s state) {
	program := c.Program()
	switch {
	case among(program, "ssh watch su runuser script flock parallel tmux screen concurrently hyperfine nodemon watchexec entr"),
		among(program, "npx pnpx bunx pnpm yarn") && slices.ContainsFunc(c.Words, func(word Word) bool { return among(word.Text, "concurrently nodemon") }):
		w.guessScript(c, word, s)
	case previous.Text == "--command" && among(program, "gcloud az"):
		w.guessScript(c, word, s)
	case isInterpreter(program), among(program, apiClients), isSQL(strings.TrimPrefix(word.Text, "--command=")):
	case strings.HasPrefix(word.Text, "--command="):
		w.guessScript(c, Word{Text: strings.TrimPrefix(word.Text, "--command="), Unknown: word.Unknown}, s)
	case previous.Text == "-c" && slices.ContainsFunc(c.Words, func(word Word) bool { return programName(word) == "psql" }):
		// Behind a wrapper too, this is SQL, however it starts.
	case among(previous.Text, "-c --call --command --cmd --exec --run eval"):
		w.guessScript(c, word, s)
	case !isOption(previous) || previous.Text == "--":
		// It may be prose, so it is not parsed, and only its first word is taken for a program.
		if words := Known(strings.Fields(word.Text)...); len(words) > 0 && !w.charge(len(words)/4) {
			c.Runs = append(c.Runs, &Command{Words: words, Offset: len(c.Words), Guess: true, Dir: c.Dir})
		}
	}
}

// isSQL spares a query, whose * is no wildcard, from being read as a script.
func isSQL(text string) bool {
	words := strings.Fields(text)
	return len(words) > 1 && among(strings.ToLower(words[0]), "select insert update delete explain create alter drop with pragma")
}

// understood reports whether inspect accounts for all the arguments of a command.
func understood(words []Word) bool {
	program := programName(words[0])
	_, wraps := knownWrapper(program)
	// These are also everyday words for subcommands.
	if among(program, "install test exec eval command time env set help type file find patch source . go make just read") {
		return false
	}
	return wraps || isInterpreter(program) || takesNoCommand(words)
}

// inlineCode looks for commands in a short program that starts processes. It finds
// the ones that are spelt out, and no others.
func (w *walker) inlineCode(c *Command, s state) {
	if !isInterpreter(c.Program()) {
		return
	}
	code := c.Words[1:]
	if w.input.text != nil {
		code = append(slices.Clone(code), *w.input.text)
	}
	for _, word := range code {
		if w.charge(len(word.Text) / bytesPerWord) {
			return
		}
		for line := range strings.Lines(word.Text) {
			if call := afterProcessCall(line); call != "" && !w.charge(0) {
				words := strings.FieldsFunc(call, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`,;[]()&|", r) })
				w.run(c, len(c.Words), Known(append([]string{"call"}, words...)...), s).Guess = true
			}
		}
	}
}

func afterProcessCall(line string) string {
	if !strings.Contains(line, "(") {
		return ""
	}
	for _, call := range [...]string{"subprocess.", "system(", "popen(", "execSync(", "execFileSync(", "spawnSync(", "spawn(", ".exec("} {
		if at := strings.Index(line, call); at >= 0 {
			_, args, _ := strings.Cut(line[at:], "(")
			return args
		}
	}
	return ""
}
