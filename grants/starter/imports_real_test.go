package starter

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"example.com/assent/grants"
)

// A probe is one rule in a file of its own, with calls that its program would and would not apply it to.
// The calls are made from the rule's own text, so they owe nothing to the translation.
type probe struct {
	file          Settings
	want          grants.Outcome
	kind          grants.Kind
	covered, near []string
}

var decisions = map[string]grants.Outcome{
	"allow": grants.Allow, "ask": grants.Ask, "prompt": grants.Ask, "ask_user": grants.Ask, "deny": grants.Refuse, "forbidden": grants.Refuse,
}

func (p *probe) prefix(words string) {
	p.kind, p.covered, p.near = grants.KindShell, append(p.covered, words, words+" zz"), append(p.near, misspelt(words)+" zz")
}

// misspelt changes the last word. A longer cluster of options would still hold those that a rule stops.
func misspelt(words string) string {
	if stem, _, found := strings.Cut(words, " -"); found && regexp.MustCompile(` -\w+$`).MatchString(words) {
		return stem + " -q"
	}
	return words + "q"
}

func (p *probe) tool(name string) {
	p.kind, p.covered, p.near = grants.KindTool, []string{name}, []string{name + "q"}
}

func (p *probe) claudeCommand(pattern string) {
	stem, open := strings.CutSuffix(strings.Replace(pattern+"\n", ":*\n", " *\n", 1), " *\n")
	filled := strings.ReplaceAll(strings.TrimSpace(stem), "*", "zz")
	switch last := strings.LastIndex(stem, " ") + 1; {
	case strings.HasSuffix(pattern, " :*"):
		p.covered, p.near = []string{stem[:last] + ":zz"}, []string{stem[:last] + "zz"}
	case open:
		p.prefix(filled)
	case strings.HasSuffix(pattern, "*"):
		p.covered, p.near = []string{filled, filled + " zz"}, []string{filled[:last] + "q"}
	default:
		p.covered, p.near = []string{filled}, []string{misspelt(filled)}
		if p.want == grants.Allow {
			p.near = append(p.near, filled+" zz")
		}
	}
	p.kind = grants.KindShell
}

func (p *probe) claudePath(kind grants.Kind, pattern string) {
	name := strings.NewReplacer("**", "aa/bb", "*", "zz").Replace(strings.TrimPrefix(pattern, "/"))
	p.kind, p.covered = kind, []string{name}
	if !strings.Contains(pattern, "/") {
		p.covered = append(p.covered, "aa/"+name)
	}
	if p.want == grants.Allow { // the work folder needs no rule
		p.covered, p.near = nil, []string{"/" + name}
		return
	}
	last := regexp.MustCompile(`(\w)\w*[^\w]*$`).FindStringSubmatchIndex(pattern)[2]
	p.near = []string{strings.NewReplacer("**", "aa/bb", "*", "zz").Replace(strings.TrimPrefix(pattern[:last]+"q"+pattern[last:], "/"))}
}

func claudeProbes(t *testing.T, text []byte) (probes []probe) {
	var file struct{ Permissions map[string][]string }
	equal(t, json.Unmarshal(text, &file), nil)
	for list, rules := range file.Permissions {
		for _, rule := range rules {
			p := probe{file: Settings{Name: "a.json", Text: fmt.Appendf(nil, `{"permissions": {%q: [%q]}}`, list, rule)}, want: decisions[list]}
			switch name, argument, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "("); {
			case name == "Bash", name == "PowerShell":
				p.claudeCommand(argument)
			case name == "WebFetch":
				p.kind, p.covered = grants.KindFetch, []string{"https://a.test/"}
			case name == "Read" && argument == "", name == "Glob", name == "Grep":
				p.kind, p.covered = grants.KindRead, []string{"go.mod"}
			case name == "Read":
				p.claudePath(grants.KindRead, argument)
			case name == "Write", name == "Edit":
				p.claudePath(grants.KindWrite, argument)
			case name != "Task" && name != "TodoWrite": // the hook makes no action of these
				p.tool(name)
			}
			probes = append(probes, p)
		}
	}
	return probes
}

func codexProbes(t *testing.T, text []byte) (probes []probe) {
	for _, rule := range regexp.MustCompile(`prefix_rule\(pattern=(.*), decision="(\w+)"\)`).FindAllSubmatch(text, -1) {
		var positions []any
		equal(t, json.Unmarshal(rule[1], &positions), nil)
		commands := []string{""}
		for _, position := range positions {
			choices, isList := position.([]any)
			if !isList {
				choices = []any{position}
			}
			var longer []string
			for _, command := range commands {
				for _, word := range choices {
					longer = append(longer, fmt.Sprint(command, " ", strings.ReplaceAll(fmt.Sprint(word), `\`, `\\`)))
				}
			}
			commands = longer
		}
		p := probe{file: Settings{Name: "a.rules", Text: rule[0]}, want: decisions[string(rule[2])]}
		for _, command := range commands {
			p.prefix(command[1:])
		}
		probes = append(probes, p)
	}
	return probes
}

// expression sorts calls that are made of an expression's words by whether it matches them.
func (p *probe) expression(kind grants.Kind, expression string, forms ...string) {
	words := regexp.MustCompile(`[\w./-]+`).FindAllString(strings.NewReplacer(`\`, "", ".*", "").Replace(expression), -1)
	p.kind = kind
	for _, word := range words {
		for _, form := range forms {
			call := strings.NewReplacer("FIRST", words[0], "WORD", word).Replace(form)
			if regexp.MustCompile(expression).MatchString(call) {
				p.covered = append(p.covered, call)
			} else {
				p.near = append(p.near, call)
			}
		}
	}
}

func geminiProbes(t *testing.T, text []byte) (probes []probe) {
	var file struct{ Rule []map[string]any }
	equal(t, toml.Unmarshal(text, &file), nil)
	for _, rule := range file.Rule {
		key := "toolName"
		if rule["commandPrefix"] != nil {
			key = "commandPrefix"
		}
		entries, isList := rule[key].([]any)
		if !isList {
			entries = []any{rule[key]}
		}
		for _, rule[key] = range entries {
			alone, err := toml.Marshal(map[string]any{"rule": []any{rule}})
			equal(t, err, nil)
			p := probe{file: Settings{Name: "a.toml", Text: alone}, want: decisions[fmt.Sprint(rule["decision"])]}
			expression, _ := rule["commandRegex"].(string)
			switch name := fmt.Sprint(rule["toolName"]); {
			case key == "commandPrefix":
				p.prefix(fmt.Sprint(rule[key]))
			case name == "run_shell_command":
				p.expression(grants.KindShell, expression, "WORD", "FIRST WORD", "qWORD zz")
			case name == "read_file":
				p.expression(grants.KindRead, expression, "aa/WORD", "aa/WORDq")
				p.covered = slices.DeleteFunc(p.covered, func(name string) bool { return strings.HasSuffix(name, "/") })
			case name == "web_fetch" && expression != "":
				p.expression(grants.KindFetch, expression, "https://WORD/", "https://WORD"+"/zz")
				p.near = []string{"https://a.test/"}
			case name == "web_fetch":
				p.kind, p.covered = grants.KindFetch, []string{"https://a.test/"}
			case name == "write_file", name == "replace":
				p.kind, p.covered, p.near = grants.KindWrite, []string{"a.go"}, []string{"/srv/a.go"}
			case rule["mcpName"] != nil:
				p.tool(fmt.Sprint("mcp__", rule["mcpName"], "__", name))
			default:
				p.tool(name)
			}
			probes = append(probes, p)
		}
	}
	return probes
}

// alone is a team with just these rules. Presets would hide a rule that does nothing,
// so it has them only if an allow rule leaves its work to them.
func alone(t *testing.T, all *imports, want grants.Outcome) grants.Policy {
	var w writer
	w.line(0, "version: 1\nteam: t\nseats:\n  builder:\n    lab: l\n    launch: [x]")
	w.rules(2, "deny:", all.deny)
	w.rules(2, "ask:", all.ask)
	switch {
	case want != grants.Allow:
		w.line(2, "mode: %s", grants.ModeFullAccess)
	case len(all.repository) == 0:
		w.line(2, "use: [everyday]")
	default:
		w.line(2, "imported:")
		w.rules(3, "repository:", all.repository)
	}
	return parsed(t, []byte(w.String()))
}

// check tries the rule alone and in the starter with its whole file, and reports whether it is carried.
func (p *probe) check(t *testing.T, starter *grants.Gate, left []string) bool {
	p.file.InRepository = true
	all := bringAlong([]Settings{p.file})
	if report := all.report[0]; report.Carried == 0 {
		equal(t, slices.Contains(left, report.Left[0]), true)
		return false
	}
	gate := grants.NewGate(alone(t, all, p.want))
	for i, call := range slices.Concat(p.covered, p.near) {
		covered := i < len(p.covered)
		if got := outcome(gate, p.kind, call); (got == p.want) != covered {
			t.Errorf("%s: %s %s is %s", p.file.Text, p.kind, call, got)
		}
		// Presets may ask about what an imported rule allows.
		if got := outcome(starter, p.kind, call); covered && got != p.want && (got != grants.Ask || p.want != grants.Allow) {
			t.Errorf("%s: in the starter, %s %s is %s", p.file.Text, p.kind, call, got)
		}
	}
	return true
}

func TestEachRealRuleGivesItsProgramsVerdict(t *testing.T) {
	samples, _ := filepath.Glob("../../../shared/cases/permissions/*--*")
	if len(samples) == 0 {
		t.Skip("the sample settings are not beside the repository")
	}
	probers := map[string]func(*testing.T, []byte) []probe{".json": claudeProbes, ".rules": codexProbes, ".toml": geminiProbes}
	carried, left := 0, 0
	for _, sample := range samples {
		text, _ := os.ReadFile(sample)
		project := with(Settings{Name: sample, Text: text, InRepository: true})
		starter, report := parsed(t, File(project)), Imports(project)[0]
		if warnings := starter.Warnings(); report.Unread != nil || len(warnings) > 0 {
			t.Errorf("%s: %v %q", sample, report.Unread, warnings)
		}
		left += len(report.Left)
		gate := grants.NewGate(starter)
		for _, p := range probers[filepath.Ext(sample)](t, text) {
			if p.check(t, gate, report.Left) {
				carried++
			}
		}
	}
	if t.Logf("%d carried, %d listed", carried, left); carried+left != 541 || carried*100 < 541*96 {
		t.Error("want all 541 rules accounted for, and 96% carried")
	}
}
