package grants

import (
	"slices"
	"strings"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/yamltree"
)

// rules reads the allow, ask or deny list that the node's key names.
func (r *fileReader) rules(list yamlNode) Rules {
	var rules Rules
	var fields []yamlField
	for _, kind := range Kinds() {
		fields = append(fields, yamlField{Key: string(kind), Read: func(n yamlNode) {
			if kind == KindTeam && list.Key == "allow" {
				r.Fail(n, "Give team commands with may, such as may: [stop].", "allow cannot give a team command")
			}
			found := listOf(r, func(n yamlNode) Rule { return r.rule(list.Key, kind, n) })(n)
			if len(found) == 0 {
				return
			}
			if rules == nil {
				rules = Rules{}
			}
			rules[kind] = found
		}})
	}
	r.Fields(list, list.Key+`: {shell: ["git push *"]}`, fields)
	return rules
}

func (r *fileReader) rule(list string, kind Kind, n yamlNode) (rule Rule) {
	pattern := func(n yamlNode) string {
		// What another program's settings hold need not be a pattern of ours to the letter.
		if match := r.Line(n); kind != KindTeam && (kind == KindFetch || dialect.IsCall(match)) && readsAnew(kind, match, list != "allow") {
			return match
		}
		return r.pattern(kind, n)
	}
	if n.Kind != yamltree.Map {
		return Rule{Match: pattern(n)}
	}
	if _, ok := n.Get("match"); !ok {
		r.Fail(n, `Put a pattern that has ": " in quotes, or write {match: "make deploy *", signers: production}.`, `this rule has no "match"`)
	}
	r.Fields(n, "", []yamlField{
		{Key: "match", Read: func(n yamlNode) { rule.Match = pattern(n) }},
		into("signers", &rule.Signers, r.Name),
		into("decision", &rule.Decision, r.Name),
	})
	if rule.Signers != "" && list != "ask" {
		r.Fail(n, "Move the rule to ask.", "only an ask rule has signers")
	}
	if rule.Decision != "" && list == "deny" {
		r.Fail(n, "Move the rule to allow or ask.", "no decision lifts a deny rule")
	}
	return rule
}

func (r *fileReader) pattern(kind Kind, n yamlNode) string {
	match := r.Line(n)
	switch kind {
	case KindRead, KindWrite:
		r.checkPath(n, match)
		if strings.HasPrefix(match, "!") {
			r.Fail(n, "Put the exception in a stricter list: deny beats ask, which beats allow.", "%q: a pattern cannot be negated", match)
		}
	case KindTeam:
		match = strings.ToLower(match)
		known := append(append(builtInCommands(), RightGrant, RightAccept), r.policy.Commands...)
		if name, _, _ := strings.Cut(match, " "); name != "*" && !slices.Contains(known, name) {
			r.Fail(n, yamltree.Suggest(name, known), "%q is not a team command or right", name)
		}
	}
	r.checkReadable(kind, n, match)
	return match
}

func (r *fileReader) checkReadable(kind Kind, n yamlNode, match string) {
	if err := checkPattern(kind, match); err != nil {
		r.Fail(n, "Correct the pattern; docs/team-file.md has examples.", "%q: %v", match, err)
	}
}
