package grants

import (
	"cmp"
	"slices"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/effects"
	"example.com/assent/grants/internal/paths"
)

// Below a seat's own rules lie, in this order: what its presets refuse, what they
// ask about, and what they or the imported rules allow. The mode decides the rest.

// rulePreset is what a verdict cites when a preset decided.
const rulePreset = "presets"

// presetGate is a seat's presets, joined and compiled.
type presetGate struct {
	Preset
	programs                                    *effects.Index
	allow                                       *list
	credentials, secrets, samples, instructions []fileRule
}

func (s *seatGate) compileLayers(policy Policy) (err error) {
	if policy.Semantics < SemanticsPresets {
		s.imported = newList("allow")
		return nil
	}
	if s.imported, err = compileAsMeant("allow", s.Imported.all()); err != nil || len(s.Use) == 0 {
		return err
	}
	p := &presetGate{Preset: policy.PresetsOf(s.Seat)}
	files := func(patterns []string) (rules []fileRule) {
		for _, match := range patterns {
			pattern, failed := paths.Compile(match, true)
			rules, err = append(rules, fileRule{Rule{Match: match}, pattern}), cmp.Or(err, failed)
		}
		return rules
	}
	p.credentials, p.secrets, p.samples, p.instructions = files(p.Credentials), files(p.Secrets), files(p.Samples), files(p.Instructions)
	var errs [2]error
	p.programs, errs[0] = effects.Compile(p.Programs)
	p.allow, errs[1] = compileList("allow", p.Allow)
	s.presets = p
	return cmp.Or(err, errs[0], errs[1])
}

// presetAsks puts a preset's question. Unlike an ask rule, it gives no way to ask to a seat whose mode has none.
func (j *judgement) presetAsks(question string, remember Permit) {
	if j.asksNothing() {
		j.refuse(reasonNotListed, j.mode(), question+", and this agent cannot ask for more ("+j.mode()+")")
		return
	}
	j.ask(rulePreset, question, "", remember)
}

// allowedBelow reports whether an imported rule or a preset allows an action. matching finds a list's rules for it.
func (j *judgement) allowedBelow(kind Kind, matching func(*list) []Rule) bool {
	if rules := matching(j.seat.imported); len(rules) > 0 {
		j.allowedBy("imported " + j.seat.imported.cite(kind, rules[0]))
		return true
	}
	if j.seat.presets == nil || len(matching(j.seat.presets.allow)) == 0 {
		return false
	}
	j.allowedBy(rulePreset)
	return true
}

// toolBelow reports whether the layers below the seat's own rules settle the use of a tool.
func (j *judgement) toolBelow(name string) bool {
	if j.seat.presets != nil {
		switch effect := j.seat.presets.programs.OfTool(name); {
		case effect.Consequence() != "":
			j.presetAsks("going by its name, the tool "+name+" "+effect.Consequence(), j.whole())
			return true
		case effect.Passes(), name == "PowerShell" && j.readsAsShell():
			j.allowedBy(rulePreset)
			return true
		}
	}
	return j.allowedBelow(KindTool, func(l *list) []Rule { return l.named(KindTool, name) })
}

// readsAsShell reports whether a call of PowerShell comes with a command that is rightly judged as a shell's.
func (sc *scene) readsAsShell() bool {
	actions := sc.seen.Actions
	return len(actions) == 2 && actions[1].Kind == KindShell && dialect.SameInPowerShell(actions[1].Target)
}

func (sc *scene) matchesAny(rules []fileRule, name string) bool {
	return name != "" && slices.ContainsFunc(rules, func(rule fileRule) bool { return rule.pattern.Match(sc.anchors, name) })
}
