package grants

import (
	"cmp"
	"reflect"
	"slices"

	"example.com/assent/grants/memory"
)

// twin names a seat with the same lists as a new one, which the reader already
// knows or has just been told of. It spares them a long list twice.
func twin(before, after Policy, name string) string {
	lists := func(s Seat) [3]Rules { return [3]Rules{s.Allow, s.Ask, s.Deny} }
	own := lists(after.Seats[name])
	for _, other := range after.SeatNames() {
		_, known := before.Seats[other]
		if len(own[0]) > 0 && (known || other < name) && reflect.DeepEqual(own, lists(after.Seats[other])) {
			return other
		}
	}
	return ""
}

func (d *sentences) newSeat(name string, s Seat, twin string) {
	d.add(EffectWiden, "the new agent %s (%s) starts as %s in %s; it %s", name, s.Lab, argvInWords(s.Launch), folderInWords(s.Folder), modeInWords(s.Mode))
	if !s.Contain {
		d.add(EffectWiden, "%s is not sandboxed: it can reach all that you can", name)
	}
	if twin != "" {
		d.add(EffectWiden, "%s has the same allow, ask and deny lists as %s", name, twin)
		s.Allow, s.Ask, s.Deny = nil, nil, nil
	}
	// The rest is told as a change from a seat that holds nothing more. What
	// restricts a new seat takes nothing away, so it is not called narrowing.
	var rest sentences
	rest.seat(name, Seat{Lab: s.Lab, Launch: s.Launch, Folder: s.Folder, Mode: s.Mode, Contain: s.Contain, Clearance: memory.Public}, s)
	for _, change := range rest {
		if change.Effect != EffectWiden {
			change.Effect = EffectInfo
		}
		*d = append(*d, change)
	}
}

func (d *sentences) seat(name string, before, after Seat) {
	d.rights(name, before, after)
	d.mode(name, before, after)
	d.identity(name, before, after)
	d.presets(name, before, after)
	for _, kind := range Kinds() {
		d.rules(name, kind, before, after)
	}
	d.reach(name, before, after)
	d.network(name, before, after)
	if before.Prompts != after.Prompts && after.Prompts == PromptsPhone {
		d.add(EffectWiden, "Claude Code and Codex no longer show their own prompts for what %s may do; their own ask rules, and leaving their own sandbox, need your signature", name)
	} else if before.Prompts != after.Prompts {
		d.add(EffectNarrow, "the agent program's own prompts for %s appear on the computer again", name)
	}
	if before.Plan != after.Plan && before.Plan != "" {
		d.add(EffectWiden, "%s may now write without %s being agreed", name, before.Plan)
	}
	if before.Plan != after.Plan && after.Plan != "" {
		d.add(EffectUnclear, "%s may write its plan, %s, and nothing else until that is agreed", name, after.Plan)
	}
}

func (d *sentences) rights(name string, before, after Seat) {
	var commands []string
	for _, right := range without(after.May, before.May) {
		switch right {
		case RightGrant:
			d.add(EffectWiden, "%s becomes a second owner of this team: it may change what any agent holds, without you", name)
		case RightAgree:
			d.add(EffectWiden, "%s may now add copies of existing agents, without you", name)
		case RightAccept:
			d.add(EffectWiden, "%s may now accept memory entries, without you", name)
		default:
			commands = append(commands, right)
		}
	}
	d.list(EffectWiden, commands, "%s may now give these team commands: %s", name)
	d.list(EffectNarrow, without(before.May, after.May), "%s may no longer %s", name)
}

func (d *sentences) mode(name string, before, after Seat) {
	order := []Mode{ModeReadOnly, ModeWorkspaceWrite, ModePrompt, ModeAllow, ModeFullAccess}
	if step := slices.Index(order, after.Mode) - slices.Index(order, before.Mode); step != 0 {
		d.add(narrowIf(step < 0), "%s goes from mode %s to %s: it %s", name, before.Mode, after.Mode, modeInWords(after.Mode))
	}
	switch {
	case before.Contain && !after.Contain:
		d.add(EffectWiden, "%s is no longer sandboxed: it can reach all that you can", name)
	case before.Contain || !after.Contain:
	case after.Mode == ModeAllow && before.Mode != ModeFullAccess:
		d.add(EffectWiden, "%s is now sandboxed, so its mode allows what no rule covers without asking", name)
	default:
		d.add(EffectNarrow, "%s is now sandboxed", name)
	}
}

// whileSandboxed also says what the word means, since a first agreement is read before any manual.
const whileSandboxed = "while sandboxed (started with “assent run”)"

func modeInWords(mode Mode) string {
	switch mode {
	case ModeReadOnly:
		return "may read its folder and use temporary files, and is refused whatever no rule covers"
	case ModeWorkspaceWrite:
		return "may read and write its folder and temporary files, and is refused whatever no rule covers"
	case ModePrompt:
		return "may read and write its folder and temporary files, and must ask for whatever no rule covers"
	case ModeAllow:
		return "may do whatever no rule covers without asking, " + whileSandboxed
	}
	return "may do whatever no rule covers without asking, as you"
}

func (d *sentences) identity(name string, before, after Seat) {
	if !slices.Equal(before.Launch, after.Launch) {
		d.add(EffectWiden, "%s now starts as %s, not %s", name, argvInWords(after.Launch), argvInWords(before.Launch))
	}
	if before.Folder != after.Folder {
		d.add(EffectWiden, "%s now works in %s, not %s", name, folderInWords(after.Folder), folderInWords(before.Folder))
	}
	if before.Lab != after.Lab {
		d.add(EffectWiden, "%s is now from the AI provider %s, not %s", name, after.Lab, before.Lab)
	}
	d.list(EffectUnclear, without(after.From, before.From), "%s is now started from %s", name)
	d.list(EffectUnclear, without(before.From, after.From), "%s is no longer started from %s", name)
	for _, f := range [][3]string{{"model", before.Model, after.Model}, {"lead", before.Lead, after.Lead}, {"role", before.Role, after.Role}} {
		if f[1] != f[2] {
			d.add(EffectUnclear, "the %s of %s is now %s", f[0], name, quoteIfOdd(cmp.Or(f[2], "not stated")))
		}
	}
	switch {
	case before.Clearance == after.Clearance:
	case after.Clearance == memory.Public:
		d.add(EffectNarrow, "%s no longer sees private memory entries", name)
	default:
		d.add(EffectWiden, "%s now sees private memory entries", name)
	}
}

func (d *sentences) reach(name string, before, after Seat) {
	d.list(EffectWiden, without(after.Paths.Write, before.Paths.Write), "in the sandbox %s can now write %s", name)
	d.list(EffectWiden, without(after.Paths.Read, before.Paths.Read), "in the sandbox %s can now read %s", name)
	d.list(EffectWiden, without(after.Env, before.Env), "%s now inherits your variables %s", name)
	if after.Fetches && !before.Fetches {
		d.add(EffectWiden, "%s may fetch from your git remotes without asking; your credentials stay outside", name)
	} else if before.Fetches && !after.Fetches && after.Contain {
		d.add(EffectNarrow, "%s no longer fetches with your credentials", name)
	}
	d.commands(EffectWiden, slices.DeleteFunc(without(after.Outside, before.Outside), namesFetch), "with a signature each time, %s may now run outside the sandbox: %s", name)
	d.list(EffectNarrow, without(before.Paths.Write, after.Paths.Write), "%s is no longer given %s to write in the sandbox", name)
	d.list(EffectNarrow, without(before.Paths.Read, after.Paths.Read), "%s is no longer given %s to read in the sandbox", name)
	d.list(EffectNarrow, without(before.Env, after.Env), "%s is no longer given your variables %s", name)
	d.commands(EffectUnclear, without(before.Outside, after.Outside), "%s may no longer run outside the sandbox: %s", name)
}

func (d *sentences) rules(name string, kind Kind, before, after Seat) {
	say := func(effect Effect, rules []Rule, format string) {
		if len(rules) > 0 {
			d.add(effect, format, name, actionsInWords(kind, rules))
		}
	}
	// sayUnless tells of rules that stricter lists may take back, wholly or in part.
	sayUnless := func(effect Effect, rules []Rule, stricter *stricterLists, format, exception, whollyFormat string) []Rule {
		standing, overruled, inPart := stricter.split(kind, rules)
		if inPart {
			format += ", except where " + exception + " says otherwise"
		}
		say(effect, standing, format)
		say(effect, overruled, whollyFormat)
		return standing
	}
	denials := &stricterLists{deny: after.Deny}
	// A rule that moved to a looser list is told once, by where it is now.
	allowed, asked := without(after.Allow[kind], before.Allow[kind]), without(after.Ask[kind], before.Ask[kind])
	allowed = sayUnless(EffectWiden, allowed, &stricterLists{ask: after.Ask, deny: after.Deny}, "%s may now %s without asking"+sparedInWords(kind, allowed),
		"an ask or deny rule", "%s has a new allow rule to %s, which an ask or deny rule overrules for now")
	sayUnless(EffectWiden, without(without(before.Deny[kind], after.Deny[kind]), allowed), denials, "%s is no longer forbidden to %s",
		"another deny rule", "%s loses the rule that it may not %s, which another deny rule covers for now")
	say(EffectWiden, without(without(before.Ask[kind], after.Ask[kind]), allowed), "%s loses the rule that it must ask to %s")
	forbids, unnamed := "%s may never %s", unnamedInWords(kind)
	if unnamed != "" {
		forbids = "%s may not %s" + unnamed
	}
	say(EffectNarrow, without(after.Deny[kind], before.Deny[kind]), forbids)

	// Beside a rule that needs signers or a decision, any other could come to
	// answer an action in its place.
	fewer := EffectNarrow
	if hasCondition(before) || hasCondition(after) {
		fewer = EffectUnclear
	}
	say(fewer, without(before.Allow[kind], after.Allow[kind]), "%s loses the rule that lets it %s")
	effect, asks := fewer, "%s must now ask to %s"+unnamed
	if after.Mode == ModeReadOnly || after.Mode == ModeWorkspaceWrite || kind == KindTeam {
		effect, asks = EffectWiden, "%s may now ask to %s"
	}
	if len(after.Use) > 0 && kind == KindRead {
		effect, asks = EffectWiden, "%s must now ask to %s"+unnamed+", even where a preset would refuse"
	}
	sayUnless(effect, asked, denials, asks, "a deny rule", "%s has a new rule to ask before it may %s, which a deny rule overrules for now")
	if fewer == EffectUnclear && (reordered(before.Ask[kind], after.Ask[kind]) || reordered(before.Allow[kind], after.Allow[kind])) {
		d.add(EffectUnclear, "the %s rules of %s are in a new order", kind, name)
	}
}

func hasCondition(s Seat) bool {
	return slices.ContainsFunc(Kinds(), func(kind Kind) bool {
		return slices.ContainsFunc(slices.Concat(s.Allow[kind], s.Ask[kind]), func(r Rule) bool { return r != Rule{Match: r.Match} })
	})
}

func both(a, b []Rule) []Rule { return without(a, without(a, b)) }

func reordered(before, after []Rule) bool {
	return !slices.Equal(both(before, after), both(after, before))
}
