package grants

import (
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// standing says what a command inside a line has to pass.
type standing int

const (
	mustPass standing = iota // the allow list or the mode, as well as ask and deny
	vouched                  // a rule for its wrapper spelt it out, so only its files are left to judge
	guessed                  // it may not run at all, so only ask and deny apply
)

func (j *judgement) command(c *shell.Command, how standing) {
	if j.outer == nil && len(c.Words) > 0 {
		j.outer, j.outerPermit = c, nil
		defer func() { j.outer = nil }()
	}
	if !j.redirectsHarmlessly(c) {
		for _, why := range c.Doubts {
			if j.seat.presets == nil || !shell.OnlySetsEnvironment(why) {
				j.doubt(why)
			}
		}
	}
	spelt := 0
	if len(c.Words) > 0 {
		caught := j.catchCommand(c)
		switch {
		case j.ownCommand(c, how):
			return
		case how == guessed:
			if len(j.allowing(j.seat.allow, c)) == 0 {
				j.byPresets(c, guessed)
			} else if !c.Guess {
				j.underOwnRule(c)
			}
		case caught:
			j.byPresets(c, guessed)
			// The owner is shown the whole command, and answers for what it spells out.
			spelt = len(c.Words)
		case how == mustPass:
			spelt = j.allowCommand(c)
		case j.muted:
			j.underOwnRule(c)
			spelt = len(c.Words)
		default:
			// An ask rule or an earlier yes vouched for it, and neither beats a preset.
			j.byPresets(c, guessed)
			spelt = len(c.Words)
		}
	} else if !c.Guess {
		j.byPresets(c, how)
	}
	j.parts(c, how, spelt)
}

// parts judges the files that a command uses and the commands that it runs.
func (j *judgement) parts(c *shell.Command, how standing, spelt int) {
	for _, file := range c.Files {
		j.file(file, how != guessed)
	}
	for _, url := range c.URLs {
		j.mentionedURL(url)
	}
	muted := j.muted
	defer func() { j.muted = muted }()
	for _, inner := range c.Runs {
		j.muted = muted || j.accountsFor(c, inner, spelt)
		switch {
		case how == guessed || inner.Guess:
			j.command(inner, guessed)
		case inner.Offset < spelt || len(c.Words) == 0 && how == vouched:
			j.command(inner, vouched)
		default:
			j.command(inner, mustPass)
		}
	}
}

// catchCommand applies the deny and ask lists, and reports whether one caught the command.
func (j *judgement) catchCommand(c *shell.Command) bool {
	denied, asked := j.catches(j.seat.deny, c), j.catches(j.seat.ask, c)
	if j.underExec {
		asked = slices.DeleteFunc(asked, func(rule Rule) bool { return rule.Signers == "" && rule.Decision == "" })
	} else if j.situation.Contained && len(denied) == 0 {
		j.keepInside(c)
	}
	return len(denied)+len(asked) > 0 && j.caught(KindShell, brief(c), denied, asked, j.exact())
}

func (j *judgement) catches(l *list, c *shell.Command) (sure []Rule) {
	for rule := range l.shellRules(c) {
		switch rule.pattern.Catches(c) {
		case shell.Yes:
			sure = append(sure, rule.Rule)
		case shell.Maybe:
			if cited := l.cite(KindShell, rule.Rule); j.decided(rule.Rule, cited) {
				j.doubtFor(rule.Signers, whyUnsure(l, brief(c)))
			}
		}
	}
	return sure
}

// allowCommand finds what lets the command run, and returns how many of its words that spells out.
func (j *judgement) allowCommand(c *shell.Command) (spelt int) {
	root := j.seen.Place.Root
	var rules []Rule
	for rule := range j.seat.allow.shellRules(c) {
		if rule.pattern.Allows(c, root) {
			rules, spelt = append(rules, rule.Rule), max(spelt, rule.pattern.Length())
		} else if rule.Decision != "" && rule.pattern.Fits(c, root) {
			j.decided(rule.Rule, j.seat.allow.cite(KindShell, rule.Rule))
		}
	}
	if j.listed(KindShell, rules) {
		j.underOwnRule(c)
		return spelt
	}
	for _, wrapper := range j.gate.wrappers {
		at := wrapper.Unwraps(c, root)
		if at == 0 || at >= len(c.Words) && !c.RunsAt(at) {
			continue
		}
		if !c.RunsAt(at) {
			j.command(c.Tail(at), mustPass)
		}
		return 0
	}
	if j.byPresets(c, mustPass) || j.allowedBelow(KindShell, func(l *list) []Rule { return j.allowing(l, c) }) {
		return 0
	}
	if j.allowsAnything() {
		j.allowedBy(j.mode())
		return 0
	}
	if j.passesUnknown() {
		j.allowedBy(ruleClosed)
		return 0
	}
	return j.unlistedCommand(c)
}

func (j *judgement) unlistedCommand(c *shell.Command) (spelt int) {
	ships := c.Ships()
	dir, placed := folderOf(c, j.seen.Place.Root)
	program := c.Program()
	covers := func(p Permit, parse func(string) (*shell.Rule, error)) bool {
		if ships || !placed || p.Dir != dir || !strings.Contains(strings.ToLower(p.Match), program) {
			return false
		}
		rule, err := parse(p.Match)
		if err != nil || !rule.Allows(c, j.seen.Place.Root) || c.LeavesFolder(rule.Length()) {
			return false
		}
		spelt = rule.Length()
		return true
	}
	if !j.asksNothing() && j.permitted(j.openingsOf(c), func(p Permit) bool {
		return p.Scope == ScopePattern && p.Kind == KindShell && covers(p, j.gate.signedRule)
	}) {
		return spelt
	}
	remember := Permit{Kind: KindShell, Match: shell.Narrowest(c), Dir: dir}
	if remember.Match == "" || j.mayRunCaught(c) || !covers(remember, shell.ParseRule) {
		remember, spelt = j.exact(), len(c.Words)
	}
	j.unlistedProgram(c, remember)
	return spelt
}

// mayRunCaught reports whether an ask rule catches what c seems to run, as in "npx vercel@latest".
func (sc *scene) mayRunCaught(c *shell.Command) bool {
	return slices.ContainsFunc(c.Runs, func(inner *shell.Command) bool { return inner.Guess && sc.seat.ask.firstCatch(inner) != nil })
}

// brief quotes a command within a sentence. An owner is always shown the whole line as well.
func brief(c *shell.Command) string {
	const limit = 120
	start := shell.Command{Env: c.Env, Words: c.Words[:min(len(c.Words), limit)]}
	text, _, cut := strings.Cut(start.String(), "\n")
	if cut || len(text) > limit {
		text = strings.ToValidUTF8(text[:min(len(text), limit)], "") + "…"
	}
	return quoted(text)
}
