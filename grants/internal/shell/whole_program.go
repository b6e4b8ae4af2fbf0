package shell

import "slices"

// WholeProgram names c's program if one yes may stand for all that it does. It returns "" where
// the arguments say what else to run, and where the command seems to publish or deploy.
func WholeProgram(c *Command) string {
	if len(c.Words) == 0 || len(c.Env) > 0 || c.Setting || !allKnown(c.Words[:1]) {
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
	if !ordinary || handsOn || len(c.Words) > 1 && Narrowest(c) == "" || c.Ships() || c.LeavesFolder(1) {
		return ""
	}
	return spell(c.Words[:1])
}
