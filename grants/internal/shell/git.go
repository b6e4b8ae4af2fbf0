package shell

import (
	"cmp"
	"slices"
	"strings"
)

const gitValued = "-C -c --git-dir --work-tree --namespace --config-env"

// gitSubcommand returns the place of git's subcommand; len(words) if there is none.
func gitSubcommand(words []Word) int {
	return wrapper{valued: gitValued}.commandAt(words)
}

// git follows the ways in which git runs other commands or changes its own settings.
func (w *walker) git(c *Command, s state) {
	at := gitSubcommand(c.Words)
	options, outside := c.Words[1:at], s
	for _, dir := range optionValues(options, "-C") {
		s = w.changeDir("cd", []Word{{Text: "-P"}, dir}, s).ok
	}
	if hasOption(options, "", "--config-env --exec-path") {
		c.doubt("what git runs with these options cannot be known without running it")
	}
	for _, setting := range optionValues(options, "-c") {
		w.gitSetting(c, setting, at, s)
	}
	if at == len(c.Words) {
		return
	}
	verb, args := c.Words[at].Text, c.Words[at+1:]
	w.gitFiles(c, verb, args, s)
	w.gitAlias(c, at, outside, s)
	switch rest := operands(args, ""); {
	case verb == "rebase", verb == "difftool":
		for _, script := range optionValues(args, "-x --exec --extcmd") {
			w.subshell(c, len(c.Words), script, nil, s)
		}
	case verb == "submodule" && len(rest) > 1 && rest[0].Text == "foreach", verb == "bisect" && len(rest) > 1 && rest[0].Text == "run":
		from := slices.Index(args, rest[1])
		w.subshell(c, at+1+from, joined(args[from:]), nil, state{vars: s.vars})
	case verb == "subtree" && slices.Contains(rest, Word{Text: "push"}), verb == "send-pack":
		w.run(c, len(c.Words), Known("git", "push"), s).Guess = true
	case verb == "grep":
		for _, pager := range optionValues(args, "-O --open-files-in-pager") {
			w.subshell(c, len(c.Words), pager, nil, s)
		}
	case among(verb, "fetch pull clone ls-remote"):
		for _, script := range optionValues(args, "--upload-pack") {
			w.subshell(c, len(c.Words), script, nil, s)
		}
	}
}

// gitOwnVerbs are common subcommands, for which no alias can stand, and so none is looked for.
const gitOwnVerbs = gitLooks + " add commit push fetch pull checkout switch restore reset branch merge rebase stash tag remote config clone init rm mv clean apply worktree"

// gitAlias follows the subcommand at this place if it is an alias. inside is outside after any -C.
func (w *walker) gitAlias(c *Command, at int, outside, inside state) {
	verb, args := c.Words[at], c.Words[at+1:]
	if w.start.GitAlias == nil || verb.Unknown || among(verb.Text, gitOwnVerbs) {
		return
	}
	value := w.start.GitAlias(cmp.Or(inside.dir(), w.start.Root), verb.Text)
	script, isShell := strings.CutPrefix(value, "!")
	switch {
	case value == "":
		return
	case isShell:
		w.guessScript(c, Word{Text: script + " " + spell(args)}, inside)
	case strings.ContainsAny(value, `'"\`):
		w.guessScript(c, Word{Text: "git " + value + " " + spell(args)}, inside)
	default:
		w.run(c, len(c.Words), slices.Concat(c.Words[:at], Known(strings.Fields(value)...), args), outside).Guess = true
	}
	c.aliasFor = c.Runs[len(c.Runs)-1]
}

// gitSetting follows one -c NAME=VALUE.
func (w *walker) gitSetting(c *Command, setting Word, subcommand int, s state) {
	name, value, _ := strings.Cut(setting.Text, "=")
	name = strings.ToLower(name)
	switch {
	case harmlessGitSetting(name):
	case setting.Unknown, strings.HasPrefix(name, "include"), name == "help.autocorrect":
		c.doubt("what git runs with " + setting.Text + " cannot be known without running it")
	case strings.HasPrefix(name, "alias."):
		script, isShell := strings.CutPrefix(value, "!")
		if !isShell {
			script = "git " + value
		}
		w.guessScript(c, Word{Text: script + " " + spell(c.Words[min(subcommand+1, len(c.Words)):])}, s)
		c.doubt("it defines a git alias")
	case strings.Contains(value, " "):
		w.guessScript(c, Word{Text: strings.TrimPrefix(value, "!")}, s)
	}
}

func harmlessGitSetting(name string) bool {
	section, _, _ := strings.Cut(strings.ToLower(name), ".")
	return among(section, "user color advice init pull")
}

func (rec *recorder) gitFiles(c *Command, verb string, args []Word, s state) {
	// These tell of a file, or forget it, without reading it.
	if among(verb, "check-ignore status") || verb == "ls-files" && !hasOption(args, "o", "--others") || verb == "rm" && hasOption(args, "", "--cached") {
		return
	}
	files := operands(args, "-m -am --message -S -G -e --grep --author --format --pretty")
	if verb == "grep" && !hasOption(args, "e", "") && len(files) > 0 {
		files = files[1:]
	}
	rec.mention(c, slices.Concat(files, optionValues(args, "--file --pathspec-from-file")), s)
	rec.useAll(c, Write, optionValues(args, "--output"), false, s)
	switch verb {
	case "mv", "rm":
		rec.useAll(c, Write, files, true, s)
	case "checkout", "restore":
		if dashes := slices.Index(args, Word{Text: "--"}); dashes >= 0 {
			files = args[dashes+1:]
		} else if verb == "checkout" {
			// Each may be a branch, so only what forbids or asks applies.
			perhaps := &Command{Guess: true}
			c.Runs = append(c.Runs, perhaps)
			rec.useAll(perhaps, Write, slices.DeleteFunc(operands(args, "-b -B"), func(file Word) bool { return file.Unknown }), false, s)
			return
		}
		if !hasOption(args, "", "--staged") || hasOption(args, "W", "--worktree") {
			rec.useAll(c, Write, files, false, s)
		}
	case "remote":
		if len(files) > 0 && among(files[0].Text, "set-url add remove rm rename") {
			before := len(c.Files)
			rec.use(c, Write, Word{Text: ".git/config"}, false, s)
			for i := before; i < len(c.Files); i++ {
				c.Files[i].NewRemote = files[0].Text == "add" && len(args) == 3 && allKnown(args)
			}
		}
	case "config":
		if len(files) > 0 && files[0].Text == "set" {
			files = files[1:]
		}
		changes := len(files) > 1 && files[0].Text != "get" && !hasOption(args, "", "--get --get-all --get-regexp") ||
			hasOption(args, "e", "--unset --unset-all --edit --remove-section")
		global := hasOption(args, "", "--global --system")
		if changes && global {
			rec.use(c, Write, Word{Text: rec.start.Home + "/.gitconfig"}, false, s)
		} else if changes && (len(files) == 0 || !harmlessGitSetting(files[0].Text)) {
			rec.use(c, Write, Word{Text: ".git/config"}, false, s)
		}
	}
}
