package fold

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// The checks in this file look beyond the two policies that package grants
// compares: at owner-wide rules, and at the machine's other projects.

// rulesFor returns the rules that a person signed for a team, by kind of decision.
func (r seatRights) rulesFor(policy grants.Policy) map[string]decisions.Rule {
	rules := map[string]decisions.Rule{}
	maps.Copy(rules, r.OwnerWideRules())
	maps.Copy(rules, policy.Decisions)
	return rules
}

// awaitedKinds lists the kinds of decision that a team's allow and ask rules wait for.
func awaitedKinds(policy grants.Policy) (kinds []string) {
	for _, seat := range policy.Seats {
		for _, action := range grants.Kinds() {
			for _, rule := range slices.Concat(seat.Allow[action], seat.Ask[action]) {
				if rule.Decision != "" {
					kinds = append(kinds, rule.Decision)
				}
			}
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// checkVotersKept keeps a seat from choosing who decides. A rule names seats,
// so to put another program behind such a name is to change the rule.
func (r seatRights) checkVotersKept(before, after grants.Policy, isCopy bool) error {
	rules, awaited := r.rulesFor(before), awaitedKinds(before)
	for _, name := range after.SeatNames() {
		was, is := before.Seats[name], after.Seats[name]
		same := was.Lab == is.Lab && slices.Equal(was.Launch, is.Launch) && slices.Equal(was.From, is.From)
		for _, kind := range slices.Concat(slices.Sorted(maps.Keys(rules)), awaited) {
			rule, isSet := rules[kind]
			holds := func(seat grants.Seat) bool { return seat.Holds("decide") || seat.Holds(kind) }
			named := name == rule.Decider || slices.Contains(rule.Voices, name) || slices.Contains(rule.StandIns, name)
			if !isCopy && changesWhichVotesCount(rule, before, was.Lab, is.Lab) {
				return fmt.Errorf("the lab of %s settles whose votes count on its work in %s decisions, and only an owner can choose that", name, kind)
			}
			if named && !same || !isSet && !isCopy && holds(is) && (!same || !holds(was)) {
				return fmt.Errorf("%s has a say in %s decisions, and only an owner can choose who has", name, kind)
			}
		}
	}
	return nil
}

// changesWhichVotesCount reports whether a seat joins or leaves the lab of one of
// the rule's voices, which is not counted on that lab's work.
func changesWhichVotesCount(rule decisions.Rule, team grants.Policy, from, to string) bool {
	return !strings.EqualFold(from, to) && slices.ContainsFunc(slices.Concat(rule.Voices, rule.StandIns), func(name string) bool {
		voice, isSeat := team.Seats[name]
		return isSeat && (strings.EqualFold(voice.Lab, from) || strings.EqualFold(voice.Lab, to))
	})
}

// checkNoOwnDecider keeps a creating seat, which makes up every seat of the new
// team, from making up the one whose yes the team's rules wait for.
func (r seatRights) checkNoOwnDecider(policy grants.Policy) error {
	for _, kind := range awaitedKinds(policy) {
		for _, decider := range []string{policy.Decisions[kind].Decider, r.OwnerWideRules()[kind].Decider} {
			if _, isSeat := policy.Seats[decider]; isSeat {
				return fmt.Errorf("the new seat %s would decide %s, and only an owner can choose who does", decider, kind)
			}
		}
	}
	return nil
}

// checkApart keeps a new project from taking in another's files under other
// rules, unless the ceilings themselves point into that project.
func (r seatRights) checkApart(team approve.Subject, ceilings grants.Ceilings) error {
	for _, g := range r.Newest(func(g *Grant) bool { return g.Kind() == approve.KindTeam && g.Subjects[0].Machine == team.Machine }) {
		other := g.Subjects[0].Name
		pointsInside := func(under string) bool { return within(under, other) && within(team.Name, under) }
		if within(other, team.Name) || within(team.Name, other) && !slices.ContainsFunc(ceilings.Under, pointsInside) {
			return fmt.Errorf("the new project overlaps the project %s", other)
		}
	}
	return nil
}

func within(folder, outer string) bool {
	return strings.HasPrefix(folder+"/", strings.TrimSuffix(outer, "/")+"/")
}
