package grants

import (
	"fmt"
	"slices"
	"strings"
)

// JudgeOutside gives the verdict on a command that is to run outside the seat's sandbox, with
// the owner's credentials. That is never allowed without a signature. A command that is not on
// the outside list is refused as "not_listed", and that list is no way round a stricter rule.
func (s Seat) JudgeOutside(argv []string) Verdict {
	if !MatchesShell(s.Outside, argv) {
		return Verdict{Outcome: Refuse, Reason: reasonNotListed, Rule: "outside"}
	}
	stricter := Rules{}
	for _, kind := range Kinds() {
		stricter[kind] = slices.DeleteFunc(slices.Concat(s.Ask[kind], s.Allow[kind]), func(rule Rule) bool { return !rule.needsMoreThanASignature() })
	}
	line := "''" + ShellLine(argv...) // the quotes keep a program's name from being read as a keyword or an assignment
	if rule, found := s.Deny.catching(line); found {
		return Verdict{
			Outcome: Refuse, Reason: reasonDenied, Next: "Ask the owner to change the team file.",
			Message: fmt.Sprintf("the rule deny: %q covers this command", rule.Match),
		}
	}
	if rule, found := stricter.catching(line); found {
		return Verdict{
			Outcome: Refuse, Reason: reasonDenied, Next: "Ask the owner to run it.",
			Message: fmt.Sprintf("the rule %q needs more than the one signature that an outside command gets", rule.Match),
		}
	}
	return Verdict{Outcome: Ask, Rule: "outside"}
}

// MayFetch reports whether the supervisor fetches for the seat from one of the owner's remotes.
func (s Seat) MayFetch(remote string) bool {
	_, denied := s.Deny.catching(ShellLine("git", "fetch", remote))
	return s.Fetches && !denied
}

func namesFetch(pattern string) bool {
	return strings.HasPrefix(pattern, "git fetch") || strings.HasPrefix(pattern, "git pull")
}

func (r Rule) needsMoreThanASignature() bool { return r.Signers != "" || r.Decision != "" }

// catching finds a rule that matches some command in the line generously, as ask and deny rules do.
func (r Rules) catching(line string) (Rule, bool) {
	var none Observation
	top := none.analyse(Action{Target: line, Dir: "/"}, replay{&none})
	for _, kind := range Kinds() {
		for _, rule := range r[kind] {
			l, err := compileAsMeant("ask", Rules{kind: {rule}})
			if err == nil && slices.ContainsFunc(l.commands, func(c shellRule) bool { return catchesAny(c.pattern, top) }) {
				return rule, true
			}
		}
	}
	return Rule{}, false
}
