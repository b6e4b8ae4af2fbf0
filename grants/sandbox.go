package grants

import (
	"slices"
	"strings"

	"example.com/assent/grants/internal/effects"
	"example.com/assent/grants/internal/shell"
)

// An owner is spared two kinds of question in a sandbox: about what it stops
// whatever they answer, and about what cannot reach beyond it.

// What a sandbox does to a file, in [Observation.Sandbox].
const (
	SandboxMasks    = "masked"
	SandboxProtects = "read-only"
)

// Files lists where the paths that the actions use lead.
func (o *Observation) Files() (files []string) {
	for name := range o.Paths {
		if real, _, ok := (replay{o}).Resolve(name); ok {
			files = append(files, real)
		}
	}
	return files
}

// failsInSandbox refuses a use that a yes would not make work, and reports whether that settles the file.
func (j *judgement) failsInSandbox(file shell.File, sure bool) bool {
	if !j.situation.Contained {
		return false
	}
	name, next := j.show(file.Real), "Tell the owner what to change there."
	switch state := j.seen.Sandbox[file.Real]; {
	case state == SandboxMasks && file.Use != shell.Write && (file.Unshown || !sure):
		return true // the program may not need it, and cannot open it
	case state == SandboxMasks && sure:
		if file.Use != shell.Write {
			next = "If the work needs it, ask an owner to name it under allow.read, and to start the seat again."
		}
	case state == SandboxProtects && sure && file.Use == shell.Write && j.protects(file) && !j.makesEmptyFolder(file):
	default:
		return false
	}
	if j.verdict.Outcome != Refuse {
		j.refuse(reasonDenied, "the sandbox", name+" is "+j.seen.Sandbox[file.Real]+" in the sandbox, and no signature changes that")
		j.verdict.Next = next
	}
	return true
}

// sealed reports whether the seat's sandbox has no way out but its folder and the proxy. A path could be a daemon's socket.
func (s Seat) sealed() bool {
	return s.Contain && s.Network != nil && len(s.Paths.Read)+len(s.Paths.Write) == 0 && (s.Mode == ModeAllow || s.Mode == ModePrompt)
}

// staysInside reports whether the sandbox takes away the consequence that the tables know of.
// It has its own processes and home folder, no way to other rights, and a read-only system.
func (sc *scene) staysInside(c *shell.Command, effect effects.Effect) bool {
	if !sc.situation.Contained || !sc.seat.sealed() {
		return false
	}
	switch effect {
	case "kills", "admin":
		return slices.Contains(ownProcessesOnly, c.Program())
	case "installs", "system":
		return !actsThroughAnother(c)
	case "secret":
		return slices.Contains([]string{"env", "printenv", "set", "declare", "typeset", "export", "echo", "printf"}, c.Program()) && sc.variablesHoldNoSecret()
	}
	return false
}

// ownProcessesOnly ask no daemon, which the network list could put within reach, and run no command that is not judged by itself.
var ownProcessesOnly = []string{"kill", "pkill", "killall", "killall5", "fuser", "tmux", "screen", "sudo", "doas", "su"}

// actsThroughAnother reports whether c may run a further command or work on another machine.
// The tables give a command one effect, which then hides what else it does.
func actsThroughAnother(c *shell.Command) bool {
	return c.Program() == "pm2" || c.Program() == "at" || slices.ContainsFunc(c.Words[1:], func(word shell.Word) bool {
		return word.Text == "run" || word.Text == "exec" || strings.HasPrefix(word.Text, "-H") || strings.HasPrefix(word.Text, "--host")
	})
}

// variablesHoldNoSecret is true if the seat inherits only a key that stays outside, and the line can load no others.
func (sc *scene) variablesHoldNoSecret() bool {
	placeholder := map[string]string{"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "google": "GEMINI_API_KEY"}[sc.seat.Lab]
	return len(without(sc.seat.Env, []string{placeholder})) == 0 && !slices.ContainsFunc(sc.seen.Files(), func(name string) bool {
		return sc.matchesAny(sc.seat.presets.secrets, name)
	})
}
