package shell

import (
	"slices"
	"strings"
)

// Narrowest returns the narrowest useful pattern for commands like c: one that keeps
// its subcommand or script and leaves the other arguments open. It returns "" where
// any such pattern would open an interpreter, an API client or the like.
func Narrowest(c *Command) string {
	keep := fixedWords(c.Words)
	// A yes to a rehearsal is no yes to the real thing.
	if at := slices.IndexFunc(c.Words, func(word Word) bool { return strings.HasPrefix(word.Text, "--dry-run") }); keep > 0 && at >= keep {
		keep = at + 1
	}
	if keep == 0 || c.Setting || !allKnown(c.Env) || !allKnown(c.Words[:keep]) {
		return ""
	}
	return strings.TrimSpace(spell(c.Env)+" "+spell(c.Words[:keep])) + " *"
}

// fixedWords is how many leading words a pattern must keep; 0 if none is safe.
func fixedWords(words []Word) int {
	if len(words) == 0 {
		return 0
	}
	program := programName(words[0])
	if wrap, ok := knownWrapper(program); ok {
		if program == "command" && len(words) > 1 && words[1].Text == "-v" {
			return 2
		}
		at := wrap.commandAt(words)
		for program == "env" && at < len(words) && strings.Contains(words[at].Text, "=") {
			at++
		}
		return behind(words, at)
	}
	switch {
	case among(program, apiClients), among(program, "rm rmdir shred dd chown trap alias watch su parallel tmux screen"):
		return 0
	case among(program, plainTools), among(program, "chmod pkill tar patch"):
		return 1
	case program == "find" && !hasOption(words, "", "-exec -execdir -ok -okdir -delete"):
		return 1
	case program == "sed" && len(words) > 1 && among(words[1].Text, "-n -i"):
		return 2
	case among(program, "npx bunx pnpx uvx"):
		return behind(words, afterOptions(words, 1, "-p --package --from --with --python"))
	case isInterpreter(program) && (len(words) < 2 || !among(program+":"+words[1].Text, "bun:run bun:test bun:install bun:add bun:x deno:run deno:task deno:test")):
		return scriptWords(words)
	}
	return subcommandWords(program, words)
}

func behind(words []Word, at int) int {
	if inner := fixedWords(words[min(at, len(words)):]); inner > 0 {
		return at + inner
	}
	return 0
}

func afterOptions(words []Word, from int, valued string) int {
	return from - 1 + wrapper{valued: valued}.commandAt(words[from-1:])
}

// scriptWords keeps the script file or module that an interpreter is given.
func scriptWords(words []Word) int {
	program := programName(words[0])
	at := 1
	for at < len(words) && among(words[at].Text, "-u -B -x -I") {
		at++
	}
	switch {
	case at == len(words), among(program, "awk gawk mawk sed eval"):
		return 0
	case isPython(program) && words[at].Text == "-m":
		if at+1 < len(words) && among(words[at+1].Text, "timeit pdb code runpy cProfile trace") {
			return 0
		}
		return behind(words, at+1)
	case isOption(words[at]), !strings.ContainsAny(words[at].Text, "./"), strings.HasPrefix(words[at].Text, "/dev/"):
		return 0
	case strings.HasSuffix(words[at].Text, "manage.py"), strings.HasSuffix(words[at].Text, "setup.py"):
		return behind(words, at)
	}
	return at + 1
}

// subcommandWords keeps the subcommand, and what a subcommand such as "run" runs.
func subcommandWords(program string, words []Word) int {
	const valued = "-C -c -f --file --prefix --cwd --dir --directory --project --filter -F -w --workspace -R --repo -n --namespace --context -p --git-dir --work-tree -j"
	at := afterOptions(words, 1, valued)
	hasSubcommands := among(program, "git gh glab go cargo npm pnpm yarn bun deno uv poetry pdm pipenv hatch pip pip3 make just task docker docker-compose podman kubectl helm")
	if at == len(words) || at > 1 && !hasSubcommands {
		return optionWords(words, hasSubcommands)
	}
	// As in "make ENV=dev seed" and "cargo +nightly test".
	for at < len(words)-1 && (strings.Contains(words[at].Text, "=") || strings.HasPrefix(words[at].Text, "+")) {
		at++
	}
	verb, next := words[at].Text, at+1
	switch {
	case mayBeValue(words, at), isOption(words[at]), strings.Contains(verb, "="):
		return 0
	case among(verb, "api eval shell console repl ssh config dbshell"), program == "find",
		among(verb, "run exec") && among(program, "docker podman kubectl docker-compose"):
		return 0
	case verb == "exec", among(verb, "x dlx") && hasSubcommands, verb == "run" && among(program, "uv poetry pdm pipenv hatch pipx conda"):
		return behind(words, afterOptions(words, next, "--with --extra --group --package --python --project --directory -n -p"))
	case program == "yarn" && verb == "workspace":
		return behind(words, next)
	case program == "uv" && verb == "tool" && next < len(words) && words[next].Text == "run":
		return behind(words, next+1)
	case among(verb, "run run-script task tool") && program != "gh" && program != "cargo" && hasSubcommands:
		return nextOperand(words, next)
	case verb == "run" && !hasSubcommands && next < len(words) && !isOption(words[next]):
		return next + 1
	case among(program, "gh glab"), among(verb, "compose container image volume network system") && among(program, "docker podman"),
		program == "uv" && among(verb, "pip tool"), program == "npm" && among(verb, "dist-tag owner access"), program == "git" && among(verb, "remote submodule worktree bisect"):
		if end := nextOperand(words, next); end > 0 && !among(words[end-1].Text, "run exec foreach") {
			return end
		}
		return 0
	case among(program, "make just task git"):
	case isInterpreter(programName(words[at])), among(verb, apiClients):
		return behind(words, at)
	}
	return next
}

func nextOperand(words []Word, from int) int {
	if at := afterOptions(words, from, "-f --file -p -tags -w --workspace --filter --profile --env-file"); at < len(words) && !mayBeValue(words, at) {
		return at + 1
	}
	return 0
}

// mayBeValue reports whether a word follows an option that might take it, so that the subcommand may lie further on.
func mayBeValue(words []Word, at int) bool {
	option := words[at-1].Text
	return isOption(words[at-1]) && !strings.ContainsAny(option, "=0123456789") && !strings.HasSuffix(option, someNumber) &&
		!among(option, "-- -s -r -q -y -v -k -B -P -g -race --silent --quiet --no-pager --recursive --yes --if-present --offline")
}

// optionWords keeps the first option of a program that starts with one, and all up to
// the first plain words after it, which may be its subcommand or a program that it runs.
func optionWords(words []Word, hasSubcommands bool) int {
	runsCode := slices.ContainsFunc(words[1:], func(word Word) bool {
		return among(word.Text, "-c -e --eval --command --exec --") || isInterpreter(programName(word)) && word.Text != "."
	})
	if len(words) == 1 || hasSubcommands || runsCode {
		return 0
	}
	isPlain := func(word Word) bool {
		return word.Text != "" && !isOption(word) && strings.Trim(word.Text, "abcdefghijklmnopqrstuvwxyz-") == ""
	}
	keep := 2 + slices.IndexFunc(words[1:], isPlain)
	if keep > 2 && keep < len(words) && isPlain(words[keep]) {
		keep++
	}
	return max(keep, 2)
}
