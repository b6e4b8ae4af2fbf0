package shown

import (
	"reflect"
	"slices"
	"strings"

	"example.com/assent/approve/internal/display"
	"example.com/assent/grants"
)

// Presets sums up the presets that seats take up: what runs freely, what asks first and what never happens.
// It leaves out seats of which that would not be true, since their mode does not ask or they wait for a plan.
func Presets(before, after grants.Policy) (facts []display.Fact) {
	var groups [][]string
	for _, name := range after.SeatNames() {
		seat := after.Seats[name]
		if len(seat.Use) == 0 || seat.Mode != grants.ModePrompt && seat.Mode != grants.ModeAllow || seat.Plan != "" || reflect.DeepEqual(before.PresetsOf(before.Seats[name]), after.PresetsOf(seat)) {
			continue
		}
		if i := slices.IndexFunc(groups, func(group []string) bool {
			other, presets := after.Seats[group[0]], after.PresetsOf(seat)
			return slices.Equal(other.Use, seat.Use) && slices.Equal(other.AskPhrases(presets), seat.AskPhrases(presets))
		}); i >= 0 {
			groups[i] = append(groups[i], name)
		} else {
			groups = append(groups, []string{name})
		}
	}
	for _, group := range groups {
		add := func(label string, phrases ...string) {
			if text := strings.Join(phrases, "; "); text != "" {
				facts = append(facts, display.Fact{Label: label, Value: strings.ToUpper(text[:1]) + text[1:]})
			}
		}
		if len(group) < len(after.Seats) {
			facts = append(facts, display.Fact{Label: "For the agents", Value: strings.Join(group, ", ")})
		}
		presets := after.PresetsOf(after.Seats[group[0]])
		add("Runs freely", withToolsTogether(presets.Free)...)
		add("Asks first", after.Seats[group[0]].AskPhrases(presets)...)
		add("Never", presets.Never...)
		add("Other rules", otherRules(after, group)...)
	}
	return facts
}

// otherRules says what besides the presets decides for these seats.
func otherRules(p grants.Policy, seats []string) (phrases []string) {
	var own, user, repository int
	for _, name := range seats {
		s := p.Seats[name]
		own += len(s.Allow) + len(s.Ask) + len(s.Deny) + len(p.Hidden[s.Lab])
		user, repository = user+len(s.Imported.User), repository+len(s.Imported.Repository)
	}
	if own > 0 {
		phrases = append(phrases, "the team file's own rules beat all this")
	}
	if repository > 0 {
		phrases = append(phrases, "rules that came with the repository allow more")
	}
	if user > 0 {
		phrases = append(phrases, "rules from your own settings allow more")
	}
	return phrases
}

// withToolsTogether makes "Go and Node tools" of "Go tools" and "Node tools".
func withToolsTogether(phrases []string) (joined []string) {
	var languages []string
	for _, phrase := range phrases {
		if language, ok := strings.CutSuffix(phrase, " tools"); ok {
			languages = append(languages, language)
		} else {
			joined = append(joined, phrase)
		}
	}
	if last := len(languages) - 1; last > 0 {
		languages = []string{strings.Join(languages[:last], ", ") + " and " + languages[last]}
	}
	for _, all := range languages {
		joined = append(joined, all+" tools")
	}
	return joined
}
