package shell

import "slices"

// AssentVerb returns the command of Assent that c runs, and whether c runs it plainly:
// by the program's bare name and with no assignment that could change what runs.
func (c *Command) AssentVerb() (verb string, plainly bool) {
	if c.Program() != "assent" {
		return "", false
	}
	at := afterOptions(c.Words, 1, "")
	if at == len(c.Words) {
		return "", false
	}
	return c.Words[at].Text, c.Words[0].Text == "assent" && len(c.Env) == 0
}

// assent follows the commands that Assent itself starts.
func (w *walker) assent(c *Command, s state) {
	verbAt := afterOptions(c.Words, 1, "")
	at := len(c.Words)
	switch verb, _ := c.AssentVerb(); {
	case verbAt < at && c.Words[verbAt].Unknown:
		c.doubt("which command of Assent " + verb + " is cannot be known without running it")
	case verb == "check", verb == "explain":
		return // their target is only asked about
	case verb == "exec":
		at = afterOptions(c.Words, verbAt+1, "--reason --timeout")
	case verb == "verify":
		if dashes := slices.Index(c.Words, Word{Text: "--"}); dashes > 0 {
			at = dashes + 1
		} else if !allKnown(c.Words) {
			c.doubt("whether assent verify starts a command cannot be known without running it")
		}
	}
	w.mention(c, c.Words[:at], s)
	if at < len(c.Words) {
		w.run(c, at, c.Words[at:], s)
	}
}
