package safeguard

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/problem"
)

// A severity says how badly a signing rule is locked.
type severity int

const (
	unlocked severity = iota
	// forAskers needs everyone who is left, and does not count the one who asks.
	forAskers
	// untilRecovery has enough people only with those who can use a paper key.
	untilRecovery
	forGood
)

// A Lock is a signing rule that the people on a roster cannot meet.
type Lock struct {
	rule     approve.SigningRule
	severity severity
	// able names its people who have a passkey, and recoverable those who have only a paper key.
	able, recoverable []string
}

func (r Roster) lockOf(rule approve.SigningRule) Lock {
	l, mayAsk := Lock{rule: rule}, false
	for _, id := range rule.People {
		person := r.person(id)
		if slices.ContainsFunc(r.keys, func(k approve.Key) bool { return k.Person == id && r.history.lender(k) == "" }) {
			l.able, mayAsk = append(l.able, person.Name), mayAsk || person.Role == approve.Owner
		} else if len(r.papers[id]) > 0 {
			l.recoverable = append(l.recoverable, person.Name)
		}
	}
	switch {
	case len(l.able)+len(l.recoverable) < rule.Need:
		l.severity = forGood
	case len(l.able) < rule.Need:
		l.severity = untilRecovery
	case len(l.able) == rule.Need && mayAsk && !rule.AskerCounts:
		l.severity = forAskers
	}
	return l
}

// Locks returns the rules that are harder locked on a later roster than on this one.
func (r Roster) Locks(after Roster) []Lock {
	var locks []Lock
	for _, rule := range after.rules {
		before := unlocked
		if len(missing([]approve.SigningRule{rule}, r.rules)) == 0 {
			before = r.lockOf(rule).severity
		}
		if l := after.lockOf(rule); l.severity > before {
			locks = append(locks, l)
		}
	}
	return locks
}

// Warning says what the lock means, to someone who is about to cause it.
func (l Lock) Warning() string {
	text := fmt.Sprintf("This locks the signing rule %q: it needs %d, and %s could sign. ", l.rule.Name, l.rule.Need, l.whoIsLeft())
	refused := Covered(l.rule) + "; and any change to the rule itself."
	switch l.severity {
	case forAskers:
		return text + "Whoever asks does not count. Refused whenever one of them, or a machine of theirs, asks: " + refused
	case untilRecovery:
		return text + "Refused until " + strings.Join(l.recoverable, " or ") + " recovers with a paper key: " + refused
	}
	return text + "Refused for good, even if the same people are invited again: " + refused
}

func (l Lock) whoIsLeft() string {
	if len(l.able) == 0 {
		return "no one"
	}
	return "only " + strings.Join(l.able, ", ")
}

// wayOut says what someone can do who has met the lock.
func (l Lock) wayOut() string {
	switch {
	case l.severity == forAskers:
		return fmt.Sprintf("The rule %q needs all of %s, and does not count whoever asks. Someone whom it does not name must ask, also for a change to the rule.",
			l.rule.Name, strings.Join(l.able, ", "))
	case l.severity == untilRecovery:
		return fmt.Sprintf("The rule %q can be met again once %s has recovered with a paper key, on the page's sign-in screen.", l.rule.Name, strings.Join(l.recoverable, " or "))
	case slices.Contains(l.rule.Covers, approve.ScopeKeys):
		return fmt.Sprintf("The rule %q can never be met or changed, and it covers people and passkeys. Only a new verifier, set up with “assent init” under another ASSENT_HOME, is free of it.", l.rule.Name)
	}
	return fmt.Sprintf("The rule %q can never be met or changed. Set a rule of another name with “assent rules set”, and move to a target or team name that the old one does not cover.", l.rule.Name)
}

// Covered says in words what a rule covers.
func Covered(rule approve.SigningRule) string {
	covered := []string{"what a team file asks under this name"}
	for _, scope := range rule.Covers {
		switch kind, name, _ := strings.Cut(scope, ":"); kind {
		case "audience":
			covered = append(covered, "commits for "+name)
		case "team":
			covered = append(covered, "the agreements of team "+name)
		default:
			covered = append(covered, "changes to people, passkeys and machines")
		}
	}
	slices.Reverse(covered)
	return strings.Join(covered, "; ")
}

// Indispensable names the people whose loss alone would lock a rule.
func (r Roster) Indispensable(rule approve.SigningRule) []string {
	var names []string
	for _, id := range rule.People {
		without := r
		without.keys = slices.DeleteFunc(slices.Clone(r.keys), func(k approve.Key) bool { return k.Person == id })
		if without.lockOf(rule).severity != unlocked {
			names = append(names, r.person(id).Name)
		}
	}
	return names
}

// CheckLocks refuses an act that locks a signing rule. A removal passes if the
// asker insists. A report of theft always does, since it must not wait.
func (h History) CheckLocks(act Act, insists bool) error {
	removal := act.Kind == approve.KindPersonRemove || act.Kind == approve.KindKeyRetire
	if removal && insists || !removal && act.Kind != approve.KindRuleSet {
		return nil
	}
	var warnings []string
	for _, l := range h.Now().Locks(h.After(act)) {
		warnings = append(warnings, l.Warning())
	}
	if len(warnings) == 0 {
		return nil
	}
	message := strings.Join(warnings, " ")
	if !removal {
		return approve.Denied.Refuse("Name people who each have a passkey of their own.", "%s", message)
	}
	next := "Change the rule first, while its people can still sign, with `assent rules set` or `assent rules remove`."
	if act.Kind == approve.KindKeyRetire {
		next = "Add another passkey first with `assent pair --person`, or change the rule with `assent rules set` while its people can still sign."
	}
	// The status lets the page offer to insist.
	return &problem.Error{Kind: problem.MustInsist, Reason: approve.Denied, Message: message, Next: next + " To lock it all the same, ask again with --insist."}
}

// WayOut says what to do about a kind of statement that too few people can sign.
func (h History) WayOut(kind string, lacking error) string {
	switch kind {
	case approve.KindRecoveryCancel:
		return "Only a passkey that was not named as lost can cancel, and there is none. If the paper key is in the wrong hands, run `assent stop --all`."
	case approve.KindKeyStolen:
		return "The stolen passkey cannot sign its own report. Its person can name it as stolen in a recovery with their paper key, or you can choose a later point if that leaves them another passkey."
	}
	var ways []string
	now := h.Now()
	for _, rule := range now.rules {
		if !strings.Contains(lacking.Error(), fmt.Sprintf("%q", rule.Name)) {
			continue
		}
		l := now.lockOf(rule)
		if l.severity == unlocked && !rule.AskerCounts && len(l.able) == rule.Need {
			l.severity = forAskers // an approver asked, on the page
		}
		if l.severity != unlocked && !slices.Contains(ways, l.wayOut()) {
			ways = append(ways, l.wayOut())
		}
	}
	if len(ways) == 0 {
		return "Set a missing rule with `assent rules set`, and add a missing passkey with `assent pair --person`."
	}
	return strings.Join(ways, " ")
}
