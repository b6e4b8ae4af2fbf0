package grants

import (
	"path"
	"slices"

	"example.com/assent/grants/internal/effects"
	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// maxHandedOn bounds how many programs in a row may each run the next, as in "uv run python -m pytest".
const maxHandedOn = 16

// byPresets applies the presets to a command that no rule of the seat's own allows, and
// reports whether they settle it. Of a guessed command they judge only what they would ask about.
func (j *judgement) byPresets(c *shell.Command, how standing) (settled bool) {
	if j.ownTask && !c.Guess {
		j.underOwnRule(c)
	}
	if j.seat.presets == nil || j.muted || j.underExec {
		return false
	}
	if len(c.Words) == 0 {
		j.losses(c, false)
		return true
	}
	for _, variable := range c.Variables() {
		if consequence := j.seat.presets.programs.OfVariable(variable).Consequence(); consequence != "" {
			j.presetAsks("the setting "+brief(&shell.Command{Words: []shell.Word{variable}})+" "+consequence, j.exact())
		}
	}
	found := j.seat.presets.programs.Of(c, j.action.Target, j.seen.Place.Root)
	if found.ByPath && found.Effect == effects.Builds && j.builtElsewhere(c) || j.staysInside(c, found.Effect) {
		found.Effect = effects.Unknown
	}
	read, isProgram := false, c.Built
	if found.Task && !c.Built {
		read, isProgram = j.task(c)
	}
	if found.ByPath && found.Effect == effects.Unknown && !found.Remote && (c.Built || isProgram && j.inWorkFolder(programFile(c))) {
		found.Effect = effects.Builds
	}
	for _, implied := range c.Implied {
		if implied.Guess {
			j.command(implied, guessed)
		} else {
			j.command(implied, how)
		}
	}
	j.losses(c, found.Effect == effects.Discards)
	switch consequence := found.Effect.Consequence(); {
	case consequence != "":
		// A script whose text was read needs no guess from its name.
		if !read || found.Effect != "seems" {
			j.presetAsks(brief(c)+" "+consequence, j.exact())
		}
		return true
	case found.Effect == effects.Runs:
		j.handOn(c, found.At, how)
		return true
	case found.Effect == effects.Fetches:
		return how == guessed || j.fetchAll(found.Addresses)
	case found.Effect == effects.Unknown && !read:
		return false
	case j.seat.Mode == ModeReadOnly && found.Effect != effects.Looks && found.Effect != effects.Wraps:
		return false
	}
	if how != guessed {
		j.allowedBy(rulePreset)
	}
	return true
}

// programFile is the file of a program that is named by its path.
func programFile(c *shell.Command) string { return path.Clean(paths.Join(c.Dir, c.Words[0].Text)) }

// handOn judges the command that begins at one of c's words.
func (j *judgement) handOn(c *shell.Command, at int, how standing) {
	if j.handedOn++; j.handedOn > maxHandedOn {
		j.doubt("it is too deeply nested to follow")
	} else if !c.RunsAt(at) {
		j.command(c.Tail(at), how)
	}
	j.handedOn--
}

func (j *judgement) fetchAll(addresses []shell.Word) bool {
	if slices.ContainsFunc(addresses, func(address shell.Word) bool { return address.Unknown }) {
		return false
	}
	j.allowedBy(rulePreset)
	for _, address := range addresses {
		j.fetch(address.Text)
	}
	return true
}

// accountsFor reports whether inner is a guess at what c's arguments mean, or lies within the words that
// are spelt out, and a table or an allow rule of the seat's own covers it. The presets then leave it alone.
func (sc *scene) accountsFor(c, inner *shell.Command, spelt int) bool {
	if sc.seat.presets == nil || !inner.Guess && inner.Offset >= spelt || len(c.Words) == 0 {
		return false
	}
	isArgument := inner.Guess && len(inner.Words) > 0 && !inner.InCode() && (sc.seat.presets.programs.Knows(c) || effects.IsCommonWord(inner.Program()))
	return isArgument || len(sc.allowing(sc.seat.allow, c)) > 0
}

func (sc *scene) allowing(l *list, c *shell.Command) (rules []Rule) {
	for rule := range l.shellRules(c) {
		if rule.pattern.Allows(c, sc.seen.Place.Root) {
			rules = append(rules, rule.Rule)
		}
	}
	return rules
}
