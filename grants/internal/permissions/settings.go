package permissions

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/lazy"
)

// readSettings reads the settings.json of Claude Code or of Gemini CLI.
func readSettings(text string, inRepository bool) (rules []Rule, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var settings struct {
		Permissions                struct{ Deny, Ask, Allow, AdditionalDirectories any }
		Tools                      struct{ Exclude, Allowed any }
		ExcludeTools, AllowedTools any
		IgnorePatterns             any
		MCPServers                 map[string]struct{ ExcludeTools any }
		Sandbox                    any
	}
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if json.Unmarshal(standard, &settings) != nil {
		return nil, errors.New(`its "permissions" or "tools" are not lists by name`)
	}
	for _, list := range []struct {
		name    string
		entries any
	}{
		{Deny, settings.Permissions.Deny}, {Deny, settings.Tools.Exclude}, {Deny, settings.ExcludeTools}, {Ask, settings.Permissions.Ask},
		{Allow, settings.Permissions.Allow}, {Allow, settings.Tools.Allowed}, {Allow, settings.AllowedTools},
	} {
		for _, entry := range listOf(list.entries) {
			if text, ok := entry.(string); ok {
				rules = append(rules, spelled(list.name, strings.TrimSpace(text), inRepository))
			} else {
				rules = append(rules, Rule{Text: fmt.Sprint(entry), List: list.name, Left: "it is not text"})
			}
		}
	}
	for _, pattern := range listOf(settings.IgnorePatterns) {
		rules = append(rules, spelled(Deny, fmt.Sprintf("Read(%v)", pattern), inRepository))
	}
	for _, server := range slices.Sorted(maps.Keys(settings.MCPServers)) {
		for _, name := range listOf(settings.MCPServers[server].ExcludeTools) {
			rules = append(rules, spelled(Deny, fmt.Sprintf("mcp__%s__%v", server, name), inRepository))
		}
	}
	rules = append(rules, sandboxRules(settings.Sandbox)...)
	for _, folder := range listOf(settings.Permissions.AdditionalDirectories) {
		rules = append(rules, Rule{Text: fmt.Sprint("the folder ", folder), List: Allow, Left: "a seat has one work folder. Name this one under allow and paths"})
	}
	return rules, nil
}

// sandboxRules lists what Claude Code's sandbox denies. That binds each process, which a rule on calls does not.
func sandboxRules(sandbox any) (rules []Rule) {
	parts, _ := sandbox.(map[string]any) // in Gemini CLI's settings it is a switch
	for _, key := range [][2]string{{"filesystem", "denyRead"}, {"filesystem", "denyWrite"}, {"network", "deniedDomains"}} {
		part, _ := parts[key[0]].(map[string]any)
		for _, entry := range listOf(part[key[1]]) {
			rules = append(rules, Rule{Text: fmt.Sprint(key[1], " ", entry), List: Deny, Left: "it belongs to Claude Code's own sandbox. Name it under deny to have it here too"})
		}
	}
	return rules
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

var (
	// The presets let these pass, or judge what they lead to. Gemini CLI's file tools keep to the work folder.
	needsNoRule = lazy.Regexp(`^(Task|Agent|Skill)(\(.*\))?$|^(Glob|Grep|LS|NotebookRead|TodoWrite|AskUserQuestion|ExitPlanMode|` +
		`glob|grep_search|search_file_content|list_directory|write_todos|read_file|read_many_files|write_file|replace|ReadFileTool|WriteFileTool|EditTool)$`)
	// Claude Code reads "ls:*" as "ls *", which does not go on within a word.
	colonPrefix  = lazy.Regexp(`^(?:Bash|run_shell_command|ShellTool)\((.*[^ /]):\*\)$|^(?:run_shell_command|ShellTool)\((.*[^*])\)$`)
	subagent     = lazy.Regexp(`^(Task|Agent)\(`)
	inPowerShell = lazy.Regexp(`^PowerShell\((.*?)([ :]\*)?\)$`)
	// Such a path starts in the project, or in the folder of the user's own settings, even if it looks absolute.
	besideSettings = lazy.Regexp(`^(Read|Edit|Write)\(/([^/].*)\)$`)
)

// spelled reads a rule of the form Tool or Tool(argument).
func spelled(list, text string, inRepository bool) Rule {
	rule, generous := Rule{Text: text, List: list}, list != Allow
	if !generous {
		if needsNoRule().MatchString(text) {
			return rule
		}
		if parts := inPowerShell().FindStringSubmatch(text); parts != nil && dialect.SameInPowerShell(parts[1]) {
			text = "Bash" + strings.TrimPrefix(text, "PowerShell")
		}
		text = colonPrefix().ReplaceAllString(text, "Bash($1$2 *)")
	}
	if generous && subagent().MatchString(text) {
		text = "Task"
	}
	reading := dialect.Read(tool, text, generous)
	if reading.Void != "" {
		return rule.left(reading.Void)
	}
	// Assent's own spelling is the plainer, where it means the same.
	first := reading.Patterns[0]
	if slices.Equal(dialect.Read(first.Kind, first.Match, generous).Patterns, reading.Patterns) {
		text = first.Match
	}
	switch parts := besideSettings().FindStringSubmatch(rule.Text); {
	case parts == nil:
	case !inRepository:
		if rule.add(first.Kind, "~/.claude/"+parts[2]); !generous {
			return rule
		}
	case !generous:
		text = "./" + parts[2]
	}
	rule.add(first.Kind, text)
	return rule
}
