package shell

import (
	"path"
	"slices"
	"strings"
)

// WholeProgram names c's program if one yes may stand for all that it does. It returns "" where
// the arguments say what else to run, and where the command seems to publish or deploy.
func WholeProgram(c *Command) string {
	if len(c.Words) == 0 || slices.ContainsFunc(c.Env, redirects) || c.Setting || !allKnown(c.Words[:1]) {
		return ""
	}
	// Interpreters, wrappers and API clients keep no subcommand, whatever it is.
	ordinary := fixedWords([]Word{c.Words[0], {Text: "status"}}) > 1
	runners := "exec x dlx"
	if among(c.Program(), "go cargo uv poetry pdm pipenv hatch pipx conda bun deno") {
		runners += " run tool"
	}
	handsOn := slices.ContainsFunc(c.Words[1:], func(word Word) bool { return among(word.Text, runners) }) ||
		slices.ContainsFunc(c.Runs, func(inner *Command) bool { return !inner.Guess })
	if !ordinary || handsOn || len(c.Words) > 1 && Narrowest(&Command{Words: c.Words}) == "" || c.Ships() || c.LeavesFolder(1) {
		return ""
	}
	return spell(c.Words[:1])
}

// redirects reports whether an assignment may have a program run other code, or work on another machine or account.
func redirects(assignment Word) bool {
	name, value, _ := strings.Cut(assignment.Text, "=")
	if name == "PATH" {
		return slices.ContainsFunc(strings.Split(value, ":"), func(folder string) bool { return !holdsOwnPrograms(folder) })
	}
	const telling = "COMMAND CMD EDITOR PAGER SHELL OPTIONS OPTS FLAGS ARGS PLUGIN PLUGINS PROFILE CONTEXT ACCOUNT PROJECT STAGE REGISTRY INDEX ENDPOINT SERVER"
	upper := strings.ToUpper(name)
	return assignment.Unknown || steers(name) || strings.Contains(value, "://") || strings.Contains(strings.ToLower(value), "prod") ||
		slices.ContainsFunc(strings.Split(upper, "_"), func(part string) bool { return among(part, telling) }) ||
		slices.ContainsFunc(strings.Fields("PATH HOME HOST CONFIG PROXY RC LIB"), func(end string) bool { return strings.HasSuffix(upper, end) })
}

// holdsOwnPrograms reports whether an entry of PATH is the present PATH, a folder below this one, or one of installed programs.
func holdsOwnPrograms(folder string) bool {
	switch {
	case among(folder, "$PATH ${PATH}"):
		return true
	case strings.ContainsAny(folder, "$`…"), strings.Contains(folder, ".."), strings.Contains(folder, "/tmp/"):
		return false
	}
	return !path.IsAbs(folder) && !strings.HasPrefix(folder, "~") || among(path.Base(folder), "bin .bin sbin shims")
}
