package grants

import (
	"slices"

	"example.com/assent/grants/internal/shell"
)

// ownCommand judges a command of Assent itself, and reports whether that settles it.
func (j *judgement) ownCommand(c *shell.Command, how standing) bool {
	verb, plainly := c.AssentVerb()
	switch verb {
	case "stop", "revoke", "run", "undo":
		// A seat that is only hooked would run these with the machine's own token.
		j.teamCommand(verb)
		if plainly {
			j.parts(c, guessed, 0)
		}
		return plainly
	case "uninstall":
		// No allow rule and no mode lets this pass.
		if why := "this removes Assent, after which nothing checks any agent"; j.asksNothing() {
			j.refuse(reasonNotListed, j.mode(), why+", and this agent cannot ask for more ("+j.mode()+")")
		} else {
			j.ask("Assent itself", why, "", j.whole())
		}
	case "exec":
		if !plainly || how == guessed || j.asksNothing() && !slices.ContainsFunc(c.Runs, j.mayBeAsked) {
			return false
		}
		// It asks the owner by itself, and one signature is enough.
		j.allowedBy("assent exec, which asks by itself")
		defer func(before bool) { j.underExec = before }(j.underExec)
		j.underExec = true
		j.parts(c, guessed, 0)
		return true
	}
	return false
}

// mayBeAsked reports whether the seat's lists provide for asking about the command.
func (sc *scene) mayBeAsked(c *shell.Command) bool {
	return sc.seat.ask.firstCatch(c) != nil || sc.seat.outside.firstCatch(c) != nil
}

// keepInside sends a contained seat the way that works, before an owner signs in vain.
func (j *judgement) keepInside(c *shell.Command) {
	if rule := j.seat.outside.firstCatch(c); rule != nil && j.verdict.Outcome != Refuse {
		j.refuse(reasonDenied, `outside "`+rule.Match+`"`, brief(c)+" needs credentials that a contained seat does not have")
		j.verdict.Next = "Run it by signature, as a command of its own: assent exec -- " + c.String()
	}
}

func (l *list) firstCatch(c *shell.Command) *Rule {
	for rule := range l.shellRules(c) {
		if rule.pattern.Catches(c) == shell.Yes {
			return &rule.Rule
		}
	}
	return nil
}
