package grants

import (
	"embed"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// stricterLists tells how far a seat's ask and deny rules take back what another
// rule seems to give. It asks a gate, so that a sentence agrees with the verdicts.
type stricterLists struct {
	ask, deny Rules
	gate      *Gate
}

func (s *stricterLists) stops(action Action) bool {
	if s.gate == nil {
		seat := Seat{Folder: ".", Mode: ModeFullAccess, Ask: s.ask, Deny: s.deny}
		s.gate = NewGate(Policy{Semantics: SemanticsAsMeant, Seats: map[string]Seat{"": seat}})
	}
	place := Place{Project: "/project", Root: "/project", Home: "/home/owner"}
	action.Dir = place.Root
	rule := s.gate.Judge("", Observe(place, embed.FS{}, action), Situation{}).Rule
	return strings.HasPrefix(rule, "ask.") || strings.HasPrefix(rule, "deny.")
}

// split sets apart the rules of which nothing is left, and says whether a part of the others may be taken.
func (s *stricterLists) split(kind Kind, rules []Rule) (standing, overruled []Rule, inPart bool) {
	if len(s.ask)+len(s.deny) == 0 {
		return rules, nil, false
	}
	stricter := slices.Concat(s.ask[kind], s.deny[kind])
	_, own := nameStarterLists(kind, rules)
	for _, rule := range rules {
		stopped, targets := 0, []string(nil)
		if slices.Contains(own, rule) {
			targets = examplesOf(kind, rule.Match)
		}
		for _, target := range targets {
			if s.stops(Action{Kind: kind, Target: target}) {
				stopped++
			}
		}
		if stopped > 0 && stopped == len(targets) || slices.Contains(stricter, rule) {
			overruled = append(overruled, rule)
			continue
		}
		standing = append(standing, rule)
		inPart = inPart || stopped > 0 || mayMeet(kind, rule, stricter)
	}
	return standing, overruled, inPart
}

func mayMeet(kind Kind, rule Rule, stricter []Rule) bool {
	if kind != KindShell {
		return len(stricter) > 0
	}
	allow, err := shell.ParseRule(rule.Match)
	return err == nil && slices.ContainsFunc(stricter, func(other Rule) bool {
		pattern, err := shell.ParseRule(other.Match)
		return err == nil && pattern.MayMeet(allow)
	})
}

// examplesOf lists targets that stand for all that a pattern covers, or none if a few cannot.
func examplesOf(kind Kind, match string) []string {
	if kind == KindShell {
		rule, err := shell.ParseRule(match)
		if err != nil {
			return nil
		}
		return rule.Examples()
	}
	if strings.ContainsAny(match, "{[?") {
		return nil
	}
	examples := []string{strings.NewReplacer("**", "q0q/q0q", "*", "q0q").Replace(match), strings.NewReplacer("**", "z", "*", "z").Replace(match)}
	if kind == KindFetch {
		examples[0] = strings.Replace(examples[0], ":q0q", ":81", 1)
		examples[1] = strings.Replace(examples[1], ":z", ":82", 1)
	}
	return examples
}

// withEffectiveSeats returns the policy with its lists as the gate reads them.
func (p Policy) withEffectiveSeats() Policy {
	if p.Seats == nil {
		return p
	}
	seats := map[string]Seat{}
	for name, seat := range p.Seats {
		seats[name] = p.EffectiveSeat(seat)
	}
	p.Seats = seats
	return p
}

// EffectiveSeat returns one of the policy's seats with its lists as the gate reads them:
// in Assent's own spelling, and without the rules that can match nothing.
func (p Policy) EffectiveSeat(seat Seat) Seat {
	seat.Ask, seat.Deny = seat.Ask.Normalized(), seat.Deny.Normalized()
	if p.Semantics >= SemanticsAsMeant {
		seat.Imported = Imported{seat.Imported.User.asMeant(false), seat.Imported.Repository.asMeant(false)}
		seat.Allow = seat.Allow.asMeant(false)
	} else {
		seat.Allow = seat.Allow.withoutIdle()
	}
	return seat
}

// voidRules tells of the removal of ask and deny rules that withEffectiveSeats leaves out.
func (d *sentences) voidRules(name string, before, after Seat) {
	for _, kind := range Kinds() {
		gone := slices.Concat(without(before.Ask[kind], after.Ask[kind]), without(before.Deny[kind], after.Deny[kind]))
		gone = slices.DeleteFunc(gone, func(r Rule) bool { return readRule(kind, r.Match, true).Void == "" })
		d.list(EffectUnclear, mapEach(gone, func(r Rule) string { return r.Match }), "%s loses rules that could not be understood: %s", name)
	}
}
