package grants

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

func actionsInWords(kind Kind, rules []Rule) string {
	verb := string(kind)
	switch kind {
	case KindShell:
		verb = "run"
	case KindTool:
		verb = "use the tool"
	case KindTeam:
		verb = "give the team command"
	}
	starters, rules := nameStarterLists(kind, rules)
	told := slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return kind == KindShell && len(programsOf(r)) > 0 })
	if len(rules)-len(told) <= maxChoiceRules {
		told = rules
	}
	var items []string
	for _, r := range told {
		for _, text := range spellChoices(kind, r.Match, func(match string) string { return matchInWords(kind, match) }) {
			items = append(items, text+conditionsInWords(r))
		}
	}
	if summed := without(rules, told); len(summed) > 0 {
		var programs []string
		for _, r := range summed {
			programs = append(programs, without(programsOf(r), programs)...)
		}
		items = append(items, fmt.Sprintf("the uses of %s that %d rules in the file list", inWords(programs), len(summed)))
	}
	// What was added to a starter list comes first, so that it is not overlooked.
	return verb + " " + inWords(append(items, starters...))
}

func matchInWords(kind Kind, match string) string {
	if every, ok := everyInWords(kind, match); ok {
		return every
	} else if command, open := strings.CutSuffix(match, " *"); kind == KindShell && open {
		return quoteIfOdd(command)
	} else if kind == KindShell && !strings.Contains(match, "*") {
		return "exactly " + quoteIfOdd(match)
	}
	return quoteIfOdd(match)
}

func conditionsInWords(r Rule) (text string) {
	if r.Signers != "" {
		text += " (signed under the rule " + r.Signers + ")"
	}
	if r.Decision != "" {
		text += " (after a " + r.Decision + " decision on the commit)"
	}
	return text
}

func everyInWords(kind Kind, match string) (string, bool) {
	switch {
	case kind == KindShell && (match == "*" || match == "* *"):
		return "ANY command", true
	case kind == KindFetch && match == "*":
		return "from ANY host", true
	}
	return "ANY file on the machine", match == "/**" && (kind == KindRead || kind == KindWrite)
}

// unnamedInWords says what an ask or deny rule on files does not see.
func unnamedInWords(kind Kind) string {
	switch kind {
	case KindRead:
		return " by name (a search through a folder, or a program that it runs, may still read there)"
	case KindWrite:
		return " by name (git, or another program that it runs, may still write there)"
	default:
		return ""
	}
}

// sparedInWords says what allow rules on writing leave to be asked, unless each names one file.
func sparedInWords(kind Kind, rules []Rule) string {
	if kind == KindWrite && slices.ContainsFunc(rules, func(r Rule) bool {
		return strings.ContainsAny(r.Match, "*?[{") || path.Ext(r.Match) == "" || r.Match == "."
	}) {
		return " (but not the team's, git's or agents' settings, unless a rule names them)"
	}
	return ""
}

// nameStarterLists tells each starter list that is there whole by its name, and returns the other rules.
func nameStarterLists(kind Kind, rules []Rule) (names []string, others []Rule) {
	take := func(listKind Kind, patterns []string) bool {
		list := plainRules(patterns)
		whole := kind == listKind && len(without(list, rules)) == 0
		if whole {
			rules = without(rules, list)
		}
		return whole
	}
	if take(KindShell, everydayCommands()) {
		names = append(names, "everyday commands (reading, editing and removing files, local git, gh api, kill, build and test tasks, and any code through python or perl)")
	}
	var languages []string
	for _, language := range [...]string{"Go", "Node", "Python", "Rust"} {
		if commands, _, _ := toolchain(strings.ToLower(language)); take(KindShell, commands) {
			languages = append(languages, language)
		}
	}
	if len(languages) > 0 {
		names = append(names, "the usual "+inWords(languages)+" tools (building, testing, adding packages, and running their programs and the project's)")
	}
	if take(KindShell, commandsThatAsk()) {
		names = append(names, "commands that are hard to undo (pushing, publishing, deploying, removing folders, git reset --hard, git clean, dropping a branch or stash, and sudo, but not git restore or git checkout)")
	}
	if take(KindRead, credentialFiles()) {
		names = append(names, "the usual credential files (.env, ~/.ssh, ~/.aws and the like)")
	}
	return names, rules
}
