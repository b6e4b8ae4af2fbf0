package grants

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/assent/grants/internal/duration"
)

// Effect says which way a change goes.
type Effect string

// The effects, in the order in which they are shown. A change is EffectNarrow only
// if it can allow nothing new, whatever else the two policies say.
const (
	EffectWiden   Effect = "widen"
	EffectUnclear Effect = "warn"
	EffectInfo    Effect = "info" // describes a new team or seat
	EffectNarrow  Effect = "narrow"
)

// Change is one plain sentence about how two policies differ.
type Change struct {
	Effect Effect
	Text   string
}

// Difference says what changes from one policy to the next, widenings first.
// For a team's first agreement, before is the zero Policy.
func Difference(before, after Policy) []Change {
	var d sentences
	d.semantics(before, after)
	d.coverage(before, after)
	for _, name := range after.SeatNames() {
		d.voidRules(name, before.Seats[name], after.Seats[name])
	}
	before, after = before.withEffectiveSeats(), after.withEffectiveSeats()
	if before.Seats == nil {
		d.firstTeam(after)
	} else {
		d.team(before, after)
		d.envelope(before.Envelope, after.Envelope)
	}
	d.hidden(before, after)
	d.decisions(before, after)
	names := keysOfBoth(before.Seats, after.Seats)
	if before.Seats == nil && after.seatsAreAlike() {
		d.alikeSeats(after)
		names = nil
	}
	for _, name := range names {
		old, existed := before.Seats[name]
		seat, exists := after.Seats[name]
		switch {
		case !exists:
			d.add(EffectNarrow, "the agent %s is removed", name)
		case !existed:
			d.newSeat(name, seat, twin(before, after, name))
		default:
			d.seat(name, old, seat)
		}
	}
	d.wrappers(before.Wrappers, after.Wrappers)
	order := []Effect{EffectWiden, EffectUnclear, EffectInfo, EffectNarrow}
	slices.SortStableFunc(d, func(a, b Change) int { return slices.Index(order, a.Effect) - slices.Index(order, b.Effect) })
	return d
}

type sentences []Change

func (d *sentences) add(effect Effect, format string, args ...any) {
	*d = append(*d, Change{effect, fmt.Sprintf(format, args...)})
}

// list adds one sentence about all the items, if there are any. They fill the format's last verb.
func (d *sentences) list(effect Effect, items []string, format string, args ...any) {
	if len(items) > 0 {
		d.add(effect, format, append(args, inWords(mapEach(items, quoteIfOdd)))...)
	}
}

func (d *sentences) firstTeam(p Policy) {
	var bounds []string
	for _, b := range boundsOf(p.Envelope) {
		if b.value > 0 {
			bounds = append(bounds, b.name+" up to "+b.text())
		}
	}
	if len(p.Envelope.Labs) > 0 {
		bounds = append(bounds, "labs "+strings.Join(p.Envelope.Labs, ", "))
	}
	d.add(EffectInfo, "limits of the whole team: %s", cmp.Or(strings.Join(bounds, "; "), "none"))
	if p.Envelope.CountsTokens {
		d.add(EffectInfo, tokensCount)
	}
	if p.Confirm != ConfirmNone {
		d.add(EffectInfo, "%s", confirmInWords(p.Confirm))
	}
	if len(p.Seats) > 1 && !p.seatsAreAlike() {
		for _, program := range keysOfBoth(p.Defaults, nil) {
			d.add(EffectInfo, "%s started by hand acts as %s", program, p.Defaults[program])
		}
	}
}

// semantics tells of the rules that stay as they are written, and are read in another way.
func (d *sentences) semantics(before, after Policy) {
	kept := without(before.widenedAsMeant(), without(before.widenedAsMeant(), after.widenedAsMeant()))
	switch {
	case before.Seats == nil || before.Semantics == after.Semantics:
	case !before.KnownSemantics() || !after.KnownSemantics():
		d.add(EffectWiden, "rules are matched in a new way (semantics %d, was %d), which may allow more", after.Semantics, before.Semantics)
	case min(before.Semantics, after.Semantics) >= SemanticsAsMeant:
	case after.Semantics >= SemanticsAsMeant:
		d.list(EffectWiden, kept, "these rules are now read as they were meant, not letter for letter, which may allow more: %s")
	default:
		d.list(EffectUnclear, kept, "these rules are now read letter for letter: %s")
	}
}

func (d *sentences) coverage(before, after Policy) {
	switch {
	case after.EachRepository && !before.EachRepository:
		d.add(EffectWiden, "this covers every git repository below the folder, present or future, that has no team of its own. "+
			"Each is a project by itself, and its own work folder. Elsewhere below the folder the same rules hold, with no work folder")
		d.add(EffectInfo, "a project whose own team is revoked, stopped or moved does not fall back to this one, and an unsigned assent.yaml changes nothing. "+
			"A copy, or a move to another disk, counts as a new repository")
	case before.EachRepository && !after.EachRepository:
		d.add(EffectWiden, "the whole folder becomes one project: an agent in one repository may then work in all the others")
	}
}

func (d *sentences) team(before, after Policy) {
	if before.Team != after.Team {
		d.add(EffectUnclear, "the team is renamed from %s to %s", quoteIfOdd(before.Team), quoteIfOdd(after.Team))
	}
	d.list(EffectWiden, without(before.FromFiles(), after.FromFiles()), "no longer signed with the team or protected from writing: %s")
	d.list(EffectWiden, changedPresets(before, after), "these presets are now those of another version of Assent, which may allow more: %s")
	d.list(EffectUnclear, without(after.Commands, before.Commands), "new team commands: %s")
	d.list(EffectUnclear, without(before.Commands, after.Commands), "no longer team commands: %s")
	for _, program := range keysOfBoth(before.Defaults, after.Defaults) {
		if seat := after.Defaults[program]; seat == "" {
			d.add(EffectInfo, "%s started by hand must now name its seat", program)
		} else if seat != before.Defaults[program] {
			d.add(EffectWiden, "%s started by hand now acts as %s", program, seat)
		}
	}
	order := []Confirm{ConfirmNone, ConfirmSecondSeat, ConfirmOtherLab}
	if step := slices.Index(order, after.Confirm) - slices.Index(order, before.Confirm); step != 0 {
		d.add(narrowIf(step > 0), "%s", confirmInWords(after.Confirm))
	}
	if !reflect.DeepEqual(before.Memory, after.Memory) {
		d.add(EffectWiden, "memory changes: %s", after.Memory)
	}
}

func confirmInWords(c Confirm) string {
	switch c {
	case ConfirmSecondSeat:
		return "a change by a second owner counts once another granting agent, of any AI provider, confirms it"
	case ConfirmOtherLab:
		return "a change by a second owner counts once a granting agent of another AI provider confirms it"
	}
	return "a change by a second owner counts without confirmation"
}

func (d *sentences) wrappers(before, after []string) {
	d.commands(EffectWiden, without(after, before), "allowed commands may now also be run through %s")
	d.commands(EffectUnclear, without(before, after), "rules no longer see through %s")
}

func (d *sentences) hidden(before, after Policy) {
	added := EffectNarrow
	if before.Seats == nil {
		added = EffectInfo
	}
	for _, lab := range keysOfBoth(before.Hidden, after.Hidden) {
		d.list(EffectWiden, without(before.Hidden[lab], after.Hidden[lab]), "no longer hidden from the agents of %s: %s", lab)
		d.list(added, without(after.Hidden[lab], before.Hidden[lab]), "hidden from the agents of %s: %s", lab)
	}
}

func (d *sentences) decisions(before, after Policy) {
	for _, kind := range keysOfBoth(before.Decisions, after.Decisions) {
		if rule, exists := after.Decisions[kind]; !exists {
			d.add(EffectWiden, "the decision %s no longer has a rule of this team", kind)
		} else if !reflect.DeepEqual(rule, before.Decisions[kind]) {
			d.add(EffectWiden, "the decision %s: %s", kind, rule)
		}
	}
}

const tokensCount = "the cost of tokens counts toward the limit on spend, in US dollars, as far as the machine reports them and their model has a price"

// bound is one number of an envelope. Zero is no bound.
type bound struct {
	name   string
	value  int64
	format func(int64) string
}

func (b bound) text() string {
	if b.value == 0 {
		return "unlimited"
	}
	return b.format(b.value)
}

func boundsOf(e Envelope) []bound {
	count := func(n int64) string { return fmt.Sprint(n) }
	return []bound{
		{"seats", int64(e.Seats), count},
		{"time without a signature", e.Unattended, duration.InWords},
		{"actions a day", e.Actions.Day, count},
		{"actions a run", e.Actions.Run, count},
		{"spend a day", e.Spend.Day, millionthsInWords},
		{"spend a run", e.Spend.Run, millionthsInWords},
	}
}

func (d *sentences) envelope(before, after Envelope) {
	olds := boundsOf(before)
	for i, b := range boundsOf(after) {
		if old := olds[i]; old.value != b.value {
			lower := b.value != 0 && (old.value == 0 || b.value < old.value)
			d.add(narrowIf(lower), "the limit on %s goes from %s to %s", b.name, old.text(), b.text())
		}
	}
	if after.CountsTokens && !before.CountsTokens {
		d.add(EffectNarrow, tokensCount)
	} else if before.CountsTokens && !after.CountsTokens {
		d.add(EffectWiden, "the cost of tokens no longer counts toward the limit on spend")
	}
	switch {
	case len(after.Labs) == 0 && len(before.Labs) > 0:
		d.add(EffectWiden, "agents may now come from any AI provider")
	case len(before.Labs) == 0:
		d.list(EffectNarrow, after.Labs, "agents may now come only from %s")
	default:
		d.list(EffectWiden, without(after.Labs, before.Labs), "agents may now also come from %s")
		d.list(EffectNarrow, without(before.Labs, after.Labs), "agents may no longer come from %s")
	}
}

func narrowIf(narrower bool) Effect {
	if narrower {
		return EffectNarrow
	}
	return EffectWiden
}

// without returns the items of a that are not in b.
func without[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return slices.Contains(b, item) })
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
