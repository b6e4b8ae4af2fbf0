package grants

import (
	"reflect"
	"strings"

	"example.com/assent/grants/memory"
)

// inCommon is a seat without what belongs to its agent program.
func (s Seat) inCommon() Seat {
	s.Lab, s.Launch, s.From, s.Env = "", nil, nil, nil
	return s
}

// seatsAreAlike reports whether all seats work under presets and hold the same, as a starter's do.
func (p Policy) seatsAreAlike() bool {
	for _, seat := range p.Seats {
		if len(seat.Use) == 0 || seat.Mode != ModePrompt && seat.Mode != ModeAllow || !reflect.DeepEqual(seat.inCommon(), p.Seats[p.SeatNames()[0]].inCommon()) {
			return false
		}
	}
	return len(p.Seats) > 0 && len(p.Hidden) == 0
}

// alikeSeats tells of a new team's seats together.
func (d *sentences) alikeSeats(p Policy) {
	names := p.SeatNames()
	common, who := p.Seats[names[0]].inCommon(), names[0]
	if len(names) > 1 {
		who = "each agent"
	}
	starts := mapEach(names, func(name string) string {
		seat := p.Seats[name]
		start := name + " (" + seat.Lab + ") starts as " + argvInWords(seat.Launch)
		if len(seat.Env) > 0 {
			start += " with your " + inWords(mapEach(seat.Env, quoteIfOdd))
		}
		return start
	})
	d.add(EffectInfo, "%s", strings.Join(starts, "; "))
	d.add(EffectWiden, "%s works in %s, under the presets %s", who, folderInWords(common.Folder), inWords(common.Use))
	if common.Mode == ModeAllow && common.Contain {
		d.add(EffectWiden, "%s may do whatever no rule or preset covers without asking, "+whileSandboxed, who)
	}
	if !common.Contain {
		d.add(EffectWiden, "%s is not sandboxed: it can reach all that you can", who)
	}
	d.list(EffectInfo, p.FromFiles(), "signed with the team: %s")
	var rest sentences
	rest.seat(who, Seat{Folder: common.Folder, Mode: common.Mode, Contain: common.Contain, Use: common.Use, Clearance: memory.Public}, common)
	for _, change := range rest {
		if change.Effect != EffectWiden {
			change.Effect = EffectInfo
		}
		*d = append(*d, change)
	}
}

// presets tells of the layers below a seat's own rules. A preset both allows and
// restricts, so to gain one and to lose one may each allow more.
func (d *sentences) presets(name string, before, after Seat) {
	d.list(EffectWiden, without(after.Use, before.Use), "%s may now do without asking what these presets allow: %s", name)
	d.list(EffectWiden, without(before.Use, after.Use), "%s is no longer held to these presets: %s", name)
	for _, from := range []struct {
		source        string
		before, after Rules
	}{
		{"came with the repository, which others may have written", before.Imported.Repository, after.Imported.Repository},
		{"came from your own settings", before.Imported.User, after.Imported.User},
	} {
		if added := newActions(from.after, from.before); added != "" {
			d.add(EffectWiden, "by rules that %s, %s may now %s, unless a preset or another rule asks or forbids", from.source, name, added)
		}
		if gone := newActions(from.before, from.after); gone != "" {
			d.add(EffectNarrow, "%s loses rules that %s: to %s", name, from.source, gone)
		}
	}
}

// newActions tells of the rules that are in one list and not in the other.
func newActions(list, other Rules) string {
	var parts []string
	for _, kind := range Kinds() {
		if rules := without(list[kind], other[kind]); len(rules) > 0 {
			parts = append(parts, actionsInWords(kind, rules))
		}
	}
	return strings.Join(parts, "; ")
}
