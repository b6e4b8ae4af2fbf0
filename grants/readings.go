package grants

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/shell"
)

// SemanticsAsMeant is the number under which every list reads the spellings of agent
// programs' own settings, such as Bash(git push:*). Under [Semantics] they can only
// make a verdict stricter. Parse gives it to a file in which that makes a difference.
const SemanticsAsMeant = 2

// KnownSemantics reports whether this version can judge actions against the policy.
func (p Policy) KnownSemantics() bool {
	return Semantics <= p.Semantics && p.Semantics <= SemanticsPresets
}

// readRule reads a rule of an ask or deny list (generous) or of an allow list.
func readRule(kind Kind, match string, generous bool) dialect.Reading {
	reading := dialect.Read(string(kind), match, generous)
	for _, p := range reading.Patterns {
		if err := checkPattern(Kind(p.Kind), p.Match); err != nil {
			return dialect.Reading{Void: err.Error() + ". Correct the pattern"}
		}
	}
	return reading
}

// Normalized returns the list as ask and deny read it: in Assent's own spelling, each rule under the
// kind of action that it is about. Rules that can match nothing are left out.
func (r Rules) Normalized() Rules { return r.asMeant(true) }

func (r Rules) asMeant(generous bool) (meant Rules) {
	for _, kind := range slices.Sorted(maps.Keys(r)) {
		for _, rule := range r[kind] {
			for _, p := range readRule(kind, rule.Match, generous).Patterns {
				if meant == nil {
					meant = Rules{}
				}
				if rule.Match = p.Match; !slices.Contains(meant[Kind(p.Kind)], rule) {
					meant[Kind(p.Kind)] = append(meant[Kind(p.Kind)], rule)
				}
			}
		}
	}
	return meant
}

// readsAnew reports whether a rule means something other than its letter.
func readsAnew(kind Kind, match string, generous bool) bool {
	found := readRule(kind, match, generous).Patterns
	switch {
	case len(found) == 0:
		return false
	case len(found) > 1 || found[0] != dialect.Pattern{Kind: string(kind), Match: match}:
		return true
	case kind == KindRead || kind == KindWrite:
		return !slices.Equal(dialect.Brackets(match, generous), []string{match})
	case kind == KindShell && generous:
		rule, err := shell.ParseRule(match)
		return err == nil && rule.PastDashes() != nil
	}
	return false
}

func (r Rules) readAnew(generous bool) (matches []string) {
	for _, kind := range Kinds() {
		for _, rule := range r[kind] {
			if readsAnew(kind, rule.Match, generous) {
				matches = append(matches, rule.Match)
			}
		}
	}
	return matches
}

// widenedAsMeant lists the rules by which SemanticsAsMeant may give more than Semantics.
// An ask rule is among them, since it can put a question in place of a refusal.
func (p Policy) widenedAsMeant() (matches []string) {
	for _, seat := range p.Seats {
		matches = slices.Concat(matches, seat.Allow.readAnew(false), seat.Ask.readAnew(true))
	}
	slices.Sort(matches)
	return slices.Compact(matches)
}

// withoutIdle returns an allow list without the rules whose letter names no action.
// One that waits for a decision stays, since it also refuses.
func (r Rules) withoutIdle() Rules {
	kept := maps.Clone(r)
	for kind, rules := range r {
		kept[kind] = slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool {
			if rule.Decision != "" {
				return false
			}
			if readRule(kind, rule.Match, false).Void != "" {
				return checkPattern(kind, rule.Match) == nil && (kind != KindTool || strings.Contains(rule.Match, "("))
			}
			return dialect.IsCall(rule.Match) && readsAnew(kind, rule.Match, false)
		})
	}
	return kept
}

// maxWarnings bounds the rules that Warnings tells of one by one.
const maxWarnings = 20

// Warnings says which rules do not do what they seem to, and what to write instead.
func (p Policy) Warnings() (warnings []string) {
	var order []string
	seats := map[string][]string{}
	for _, name := range p.SeatNames() {
		for _, warning := range p.Seats[name].warnings(p.Semantics) {
			if seats[warning] == nil {
				order = append(order, warning)
			}
			seats[warning] = append(seats[warning], name)
		}
	}
	for _, warning := range order[:min(len(order), maxWarnings)] {
		warnings = append(warnings, "for "+inWords(slices.Compact(seats[warning]))+", "+warning)
	}
	if more := len(order) - maxWarnings; more > 0 {
		warnings = append(warnings, fmt.Sprintf("%d more rules have such faults. Correct these to see them", more))
	}
	return warnings
}

func (s Seat) warnings(semantics int) (warnings []string) {
	for _, l := range []struct {
		name  string
		rules Rules
	}{{"deny", s.Deny}, {"ask", s.Ask}, {"allow", s.Allow}, {"outside", Rules{KindShell: plainRules(s.Outside)}}} {
		generous := l.name == "deny" || l.name == "ask"
		for _, kind := range Kinds() {
			for _, rule := range l.rules[kind] {
				cited := "the " + l.name + " rule " + quoteIfOdd(rule.Match)
				switch reading := readRule(kind, rule.Match, generous); {
				case reading.Void != "":
					warnings = append(warnings, cited+" can never match: "+reading.Void)
				case generous || !readsAnew(kind, rule.Match, false):
				case l.name == "outside":
					warnings = append(warnings, cited+" is matched letter for letter. Write "+quoteIfOdd(reading.Patterns[0].Match))
				case semantics == Semantics:
					warnings = append(warnings, cited+" is matched letter for letter until an owner signs anew. To have it read as "+
						reading.Patterns[0].Kind+": "+quoteIfOdd(reading.Patterns[0].Match)+", run `assent agree`")
				}
			}
		}
	}
	return warnings
}
