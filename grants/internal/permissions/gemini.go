package permissions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A policy is one [[rule]] of Gemini CLI.
type policy map[string]any

func (p policy) texts(key string) (texts []string) {
	for _, value := range listOf(p[key]) {
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}

func (p policy) text(key string) string { return strings.Join(p.texts(key), ", ") }

func (p policy) priority() int64 {
	priority, _ := p["priority"].(int64)
	return priority
}

const maxPolicies = 2000

// apart makes a policy of its own for each entry of a key that may be a list. It stops soon after maxPolicies.
func apart(policies []policy, key string) (single []policy) {
	for _, p := range policies {
		if len(single) > maxPolicies {
			break
		}
		if len(p.texts(key)) < 2 {
			single = append(single, p)
			continue
		}
		for _, entry := range p.texts(key) {
			one := maps.Clone(p)
			one[key] = entry
			single = append(single, one)
		}
	}
	return single
}

func readGemini(text string, _ bool) (rules []Rule, _ error) {
	var file struct{ Rule []policy }
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := invalid.Position()
			return nil, fmt.Errorf("line %d is not valid TOML", line)
		}
		return nil, errors.New("it is not a list of [[rule]] tables")
	}
	policies := apart(apart(file.Rule, "toolName"), "commandPrefix")
	if len(policies) > maxPolicies {
		return nil, fmt.Errorf("it has more than %d rules", maxPolicies)
	}
	for _, p := range policies {
		rules = append(rules, p.rule())
	}
	// Gemini CLI goes by priority, where a team file lets the stricter list win.
	written, order := slices.Clone(rules), []string{Allow, Ask, Deny}
	for i, looser := range written {
		for j, stricter := range written {
			if slices.Index(order, looser.List) >= slices.Index(order, stricter.List) || policies[i].priority() <= policies[j].priority() || !covers(stricter, looser) {
				continue
			}
			rules[i].Left = "it is an exception by priority to “" + stricter.Text + "”, and here " + stricter.List + " beats " + looser.List
		}
	}
	return rules, nil
}

// covers reports whether one of wide's patterns plainly takes in one of narrow's.
func covers(wide, narrow Rule) bool {
	for _, w := range wide.Patterns {
		for _, n := range narrow.Patterns {
			if w.Kind == n.Kind && strings.HasPrefix(n.Match, strings.TrimSuffix(strings.TrimRight(w.Match, "*"), "* ")) {
				return true
			}
		}
	}
	return false
}

func (p policy) rule() Rule {
	rule := Rule{
		Text: strings.Join(strings.Fields(strings.Join([]string{p.text("mcpName"), p.text("toolName"), p.text("commandPrefix"), p.text("commandRegex"), p.text("argsPattern")}, " ")), " "),
		List: map[string]string{"allow": Allow, "ask_user": Ask, "deny": Deny}[p.text("decision")],
	}
	if rule.List == "" {
		return rule.left(unknownDecision)
	}
	if modes := p.texts("modes"); len(modes) > 0 && !slices.Contains(modes, "default") {
		return rule.left("it holds only in the mode " + p.text("modes") + ", and a team file holds in all")
	}
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if !strings.Contains(" toolName mcpName commandPrefix commandRegex argsPattern decision priority modes allowRedirection denyMessage deny_message name description ", " "+key+" ") {
			return rule.left("a team file has no condition like " + key)
		}
	}
	name := cmp.Or(p.text("toolName"), "*")
	if name == "*" && (p["commandPrefix"] != nil || p["commandRegex"] != nil) {
		name = "run_shell_command"
	}
	if why := p.addTool(&rule, name); why != "" {
		return rule.left(why)
	}
	return rule
}

// addTool adds the patterns for one tool, or says why it cannot.
func (p policy) addTool(rule *Rule, name string) (why string) {
	expression, generous := p.text("commandRegex"), rule.List != Allow
	if command, ok := strings.CutPrefix(p.text("argsPattern"), `"command":"`); ok && expression == "" {
		expression = command
	} else if p["argsPattern"] != nil && generous && expression == "" && name != "run_shell_command" {
		expression = p.text("argsPattern")
	} else if p["argsPattern"] != nil {
		return "it matches a call's arguments as JSON. Write the command under shell, or the path under read or write"
	}
	if server := p.text("mcpName"); server != "" {
		name = "mcp__" + server + "__" + name
	}
	switch {
	case name == "run_shell_command" && expression != "":
		return addCommands(rule, expression)
	case name == "run_shell_command" && p["commandPrefix"] != nil:
		prefix := p.text("commandPrefix")
		if strings.TrimSpace(prefix) == "" || strings.ContainsAny(prefix, `"'|&;<>`) {
			return "its prefix is empty, or is more than plain words"
		}
		rule.add(shell, beginning(prefix, generous && strings.HasSuffix(prefix, "/")))
		return ""
	case generous && expression != "" && slices.Contains([]string{"read_file", "read_many_files"}, name):
		return addPaths(rule, read, expression)
	case generous && expression != "" && slices.Contains([]string{"write_file", "replace"}, name):
		return addPaths(rule, write, expression)
	case expression != "" && name == "web_fetch":
		return addHosts(rule, expression)
	case expression != "" || p["commandPrefix"] != nil:
		return "it matches the arguments of " + name + ", which a team file cannot. Name hosts under fetch, and paths under read or write"
	case name == "*":
		return "it covers every tool. The seat's mode decides what no rule covers"
	case !generous && strings.HasPrefix(name, "mcp_") && !strings.HasPrefix(name, "mcp__"):
		return "its name does not tell the server from the tool. Write it under tool, like mcp__docs__search"
	}
	whole := spelled(rule.List, name, true)
	rule.Patterns = append(rule.Patterns, whole.Patterns...)
	return whole.Left
}

// beginning is the pattern for commands that start with these words. If withinWord, the last may go on.
func beginning(words string, withinWord bool) string {
	if withinWord {
		return literalWords(words) + "* *"
	}
	return literalWords(words) + " *"
}
