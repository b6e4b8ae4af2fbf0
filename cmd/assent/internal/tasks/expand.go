package tasks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
)

// Limits on reading a file of make or just.
const (
	maxIncludes  = 20
	maxExpansion = 10 // variables within variables
)

var (
	assignment  = lazy.Regexp(`^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*(:{1,3}|[?+!])?=\s*(.*)`)
	definition  = lazy.Regexp(`(?ms)^define\s+([\w.-]+)[^\n]*\n(.*?)^endef`)
	defaultGoal = lazy.Regexp(`(?m)^\.DEFAULT_GOAL\s*:?=\s*(\S+)`)
	justValue   = lazy.Regexp(`\{\{\s*(.*?)\s*\}\}`)
	justAlias   = lazy.Regexp(`(?m)^alias\s+([\w-]+)\s*:=\s*([\w-]+)`)
)

// A makefile is the rules and variables of make or just, with those of the files that it includes.
type makefile struct {
	just   bool
	rules  []passage
	values map[string][]string // a variable has several if conditions choose among them
	// commands are what $(shell …) runs.
	commands []string
	room     int // bytes that expanding may still make
}

// readRecipes hands on the commands of the rules that the goals lead to, with their variables filled in.
func (f *finder) readRecipes(at site, file string, args, goals []string, just bool) {
	m := makefile{just: just, room: 16 * MaxText, values: map[string][]string{"MAKE": {"make"}, "CURDIR": {at.dir}, "PWD": {at.dir}, "RM": {"rm -f"}, "CC": {"cc"}}}
	whole := f.withIncludes(at, file)
	m.parse(whole)
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && strings.HasSuffix(name, "?") {
			name = strings.TrimSuffix(name, "?") // it is from the environment, which the file may or may not overrule
			m.values[name] = append(m.values[name], value)
		} else if ok && !strings.HasPrefix(name, "-") {
			m.values[name] = []string{value}
		}
	}
	if chosen := defaultGoal().FindStringSubmatch(whole); len(goals) == 0 && chosen != nil {
		goals = chosen[1:]
	}
	for _, alias := range justAlias().FindAllStringSubmatch(whole, -1) {
		m.rules = append(m.rules, passage{targets: alias[1:2], needs: alias[2:]})
	}
	recipes, found := m.reach(goals)
	if !found || m.room < 0 {
		f.unread = "its rule could not be worked out"
	}
	f.run(at, file, strings.Join(append(m.commands, recipes...), "\n"), nil)
}

func (f *finder) withIncludes(at site, file string) string {
	var whole strings.Builder
	for i, files := 0, []string{file}; i < len(files); i++ {
		text, err := f.script(files[i])
		f.add(at, Script{File: files[i], Title: filepath.Base(files[i]), Task: true}, text, text, err)
		whole.WriteString(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") + "\n")
		for _, include := range includeLine().FindAllStringSubmatch(text, -1) {
			for name := range strings.FieldsSeq(include[1]) {
				matches, _ := filepath.Glob(at.path(strings.Trim(name, `'"`)))
				if strings.Contains(name, "$") && strings.HasPrefix(include[0], "include") && !strings.Contains(name, "env") || len(files) > maxIncludes {
					f.unread = "the files that it includes could not all be found"
					continue
				}
				// An included .env holds settings, and often secrets.
				files = append(files, slices.DeleteFunc(matches, func(match string) bool {
					return slices.Contains(files, match) || strings.Contains(filepath.Base(match), ".env")
				})...)
			}
		}
	}
	return whole.String()
}

func (m *makefile) parse(text string) {
	for _, defined := range definition().FindAllStringSubmatch(text, -1) {
		m.values[defined[1]] = []string{defined[2]}
	}
	text = definition().ReplaceAllString(text, "")
	var atOnce []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		set := assignment().FindStringSubmatch(line)
		if set == nil || line[0] == '\t' || m.just && line[0] == ' ' {
			if strings.HasPrefix(line, "$(shell ") {
				atOnce = append(atOnce, line)
			}
			continue
		}
		name, how, value := set[1], set[2], set[3]
		if value, _, _ = strings.Cut(value, " #"); m.just {
			value = strings.Trim(value, `"' `)
		}
		switch before := m.values[name]; {
		case how == "!":
			m.commands = append(m.commands, value)
		case how == "+" && len(before) > 0:
			before[len(before)-1] += " " + value
		default:
			m.values[name] = append(before, strings.TrimSpace(value))
		}
		if strings.HasPrefix(how, ":") && strings.Contains(value, "$(shell ") {
			atOnce = append(atOnce, value)
		}
	}
	for _, value := range atOnce {
		m.expand(value, nil, 0)
	}
	for _, p := range passages(text) {
		if p.targets = strings.Fields(m.expand(strings.Join(p.targets, " "), nil, 0)); len(p.targets) > 0 {
			m.rules = append(m.rules, p)
		}
	}
}

// reach returns the recipes that the goals lead to, prerequisites first. found is false if a goal has no rule.
func (m *makefile) reach(goals []string) (recipes []string, found bool) {
	if first := slices.IndexFunc(m.rules, func(p passage) bool { return !strings.ContainsAny(p.targets[0][:1], ".%") }); len(goals) == 0 && first >= 0 {
		goals = m.rules[first].targets[:1]
	}
	ruled := map[string]bool{}
	var visit func(goal string) bool
	visit = func(goal string) bool {
		if known, visited := ruled[goal]; visited || len(ruled) > maxSteps {
			return known
		}
		ruled[goal] = false
		for _, rule := range m.rules {
			stem, matches := m.stem(rule, goal)
			if !matches {
				continue
			}
			ruled[goal] = true
			head, _, _ := strings.Cut(strings.ReplaceAll(rule.text, "\\\n", " "), "\n")
			_, needs, _ := strings.Cut(head, ":")
			needs, _, _ = strings.Cut(needs, "#")
			needs, _, _ = strings.Cut(needs, ";")
			if m.just {
				needs = strings.Join(rule.needs, " ")
			}
			needed := strings.Fields(strings.ReplaceAll(m.expand(strings.TrimPrefix(needs, ":"), nil, 0), "%", stem))
			for _, need := range needed {
				visit(need)
			}
			automatic := map[string]string{"@": goal, "*": stem, "^": strings.Join(needed, " "), "<": strings.Join(needed[:min(1, len(needed))], "")}
			recipes = append(recipes, m.recipe(rule, automatic)...)
		}
		return ruled[goal]
	}
	found = len(goals) > 0
	for i, goal := range goals {
		found = (visit(goal) || m.just && i > 0) && found // just takes arguments after a recipe
	}
	return recipes, found
}

func (m *makefile) stem(rule passage, goal string) (string, bool) {
	if m.just {
		return "", rule.targets[0] == goal // the other words are its parameters
	}
	for _, target := range rule.targets {
		before, after, isPattern := strings.Cut(target, "%")
		rest, starts := strings.CutPrefix(goal, before)
		if stem, ends := strings.CutSuffix(rest, after); target == goal || isPattern && starts && ends {
			return stem, true
		}
	}
	return "", false
}

// recipe puts each line in a shell of its own, as make does. A line with several readings is there in each.
func (m *makefile) recipe(rule passage, automatic map[string]string) (commands []string) {
	whole := m.just && len(rule.recipe) > 0 && strings.HasPrefix(strings.TrimSpace(rule.recipe[0]), "#!")
	lines := rule.recipe
	if whole || slices.ContainsFunc(m.rules, func(p passage) bool { return p.targets[0] == ".ONESHELL" }) {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		if first := strings.Fields(line + " #")[0]; !whole && (first[0] == '#' || among(first, "ifeq ifneq ifdef ifndef else endif")) {
			continue
		}
		for _, choice := range []string{"first", "last"} {
			automatic[""] = choice
			var bare []string
			for part := range strings.SplitSeq(m.expand(line, automatic, 0), "\n") {
				bare = append(bare, strings.TrimLeft(part, " \t@+-"))
			}
			if command := "( :\n" + strings.Join(bare, "\n") + "\n)"; len(commands) == 0 || commands[len(commands)-1] != command {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// unknownValue stands, for a shell, for what only make could work out.
const unknownValue = "${UNKNOWN}"

// expand fills in variables. local has the automatic ones, and under "" whether to take a variable's first value.
func (m *makefile) expand(text string, local map[string]string, depth int) string {
	if m.room -= len(text); m.room < 0 || depth > maxExpansion {
		return unknownValue
	}
	if m.just {
		return justValue().ReplaceAllStringFunc(text, func(use string) string {
			return m.value(justValue().FindStringSubmatch(use)[1], local, depth)
		})
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		name, after := reference(rest)
		if text = after; name == "$" {
			out.WriteString("$")
		} else {
			out.WriteString(m.value(name, local, depth))
		}
	}
}

// reference splits what follows a dollar sign into the name and the rest.
func reference(text string) (name, rest string) {
	closing := map[byte]byte{'(': ')', '{': '}'}[text[0]]
	for i, open := 0, 0; closing != 0 && i < len(text); i++ {
		switch text[i] {
		case text[0]:
			open++
		case closing:
			if open--; open == 0 {
				return text[1:i], text[i+1:]
			}
		}
	}
	return text[:1], text[1:]
}

func (m *makefile) value(name string, local map[string]string, depth int) string {
	function, argument, _ := strings.Cut(name, " ")
	values := m.values[name]
	switch value, isLocal := local[name]; {
	case isLocal:
		return value
	case len(values) > 0 && local[""] == "first":
		return m.expand(values[0], local, depth+1)
	case len(values) > 0:
		return m.expand(values[len(values)-1], local, depth+1)
	case function == "shell" && argument == "pwd":
		return m.values["CURDIR"][0]
	case function == "shell":
		if command := "( :\n" + m.expand(argument, local, depth+1) + "\n)"; !slices.Contains(m.commands, command) {
			m.commands = append(m.commands, command)
		}
	case function == "call":
		called, _, _ := strings.Cut(argument, ",")
		return m.value(strings.TrimSpace(called), local, depth+1)
	case function == "wildcard":
		return m.expand(argument, local, depth+1)
	case among(function, "foreach if"):
		// What it may run comes last.
		return m.expand(cmp.Or(argument[strings.LastIndex(argument, ",")+1:], unknownValue), local, depth+1)
	case name == "HOME":
		return "${HOME}"
	}
	return unknownValue
}
