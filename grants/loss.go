package grants

import "example.com/assent/grants/internal/shell"

// losses asks about what a command would lose. Under presets it is given each command,
// redirection and write that no rule of the seat's own allows. discards is set if the
// tables say that the command removes or discards, so that it may not pass without facts.
func (j *judgement) losses(c *shell.Command, discards bool) {
	if discards {
		j.presetAsks(brief(c)+" may lose work that cannot be brought back", j.exact())
	}
}
