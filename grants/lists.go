package grants

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"example.com/assent/grants/internal/paths"
	"example.com/assent/grants/internal/shell"
)

// list is an allow, ask or deny list, compiled.
type list struct {
	name string
	// Shell rules are found by program, so that a long list costs nothing.
	byProgram  map[string][]shellRule
	anyProgram []shellRule
	commands   []shellRule
	files      map[Kind][]fileRule
	hosts      []hostRule
	names      map[Kind][]Rule
}

type shellRule struct {
	Rule
	pattern *shell.Rule
}

type fileRule struct {
	Rule
	pattern paths.Pattern
}

type hostRule struct {
	Rule
	pattern hostPattern
}

func compileList(name string, rules Rules) (*list, error) {
	l := &list{name: name, byProgram: map[string][]shellRule{}, files: map[Kind][]fileRule{}, names: map[Kind][]Rule{}}
	for kind, rules := range rules {
		for _, rule := range rules {
			if err := l.add(kind, rule); err != nil {
				return nil, fmt.Errorf("%s: %w", l.cite(kind, rule), err)
			}
		}
	}
	return l, nil
}

func (l *list) add(kind Kind, rule Rule) error {
	switch kind {
	case KindShell:
		pattern, err := shell.ParseRule(rule.Match)
		if err != nil {
			return err
		}
		l.commands = append(l.commands, shellRule{rule, pattern})
		programs := pattern.Programs()
		if programs == nil {
			l.anyProgram = append(l.anyProgram, shellRule{rule, pattern})
		}
		for _, program := range programs {
			program = shell.Family(program)
			if known := l.byProgram[program]; len(known) == 0 || known[len(known)-1].pattern != pattern {
				l.byProgram[program] = append(known, shellRule{rule, pattern})
			}
		}
	case KindRead, KindWrite:
		pattern, err := paths.Compile(rule.Match, l.name != "allow")
		if err != nil {
			return err
		}
		l.files[kind] = append(l.files[kind], fileRule{rule, pattern})
	case KindFetch:
		pattern, err := parseHostPattern(rule.Match)
		if err != nil {
			return err
		}
		l.hosts = append(l.hosts, hostRule{rule, pattern})
	case KindTool, KindTeam:
		if _, err := path.Match(rule.Match, ""); err != nil || rule.Match == "" {
			return errors.New("it is not a name, or a name with * in it")
		}
		l.names[kind] = append(l.names[kind], rule)
	default:
		return errors.New("this kind of action is not known")
	}
	return nil
}

// checkPattern says why the gate could not read a rule's pattern.
func checkPattern(kind Kind, match string) error {
	l, _ := compileList("deny", nil)
	return l.add(kind, Rule{Match: match})
}

// cite names a rule the way it stands in the team file.
func (l *list) cite(kind Kind, rule Rule) string {
	return l.name + "." + string(kind) + ` "` + rule.Match + `"`
}

// shellRules yields the rules that could match the command.
func (l *list) shellRules(c *shell.Command) func(func(shellRule) bool) {
	return func(yield func(shellRule) bool) {
		candidates := [...][]shellRule{l.commands, nil}
		if program := c.Program(); program != "" {
			candidates = [...][]shellRule{l.byProgram[shell.Family(program)], l.anyProgram}
		}
		for _, rules := range candidates {
			for _, rule := range rules {
				if !yield(rule) {
					return
				}
			}
		}
	}
}

// named returns the rules that match a tool or a team command.
func (l *list) named(kind Kind, name string) (found []Rule) {
	for _, rule := range l.names[kind] {
		pattern, name := rule.Match, strings.ReplaceAll(name, "/", "\x00")
		if l.name != "allow" {
			pattern, name = strings.ToLower(pattern), strings.ToLower(name)
		}
		if ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), name); ok {
			found = append(found, rule)
		}
	}
	return found
}

// MatchesShell reports whether one of the patterns matches the command strictly, as an allow rule would.
func MatchesShell(patterns, argv []string) bool {
	c := &shell.Command{Words: shell.Known(argv...)}
	for _, pattern := range patterns {
		if rule, err := shell.ParseRule(pattern); err == nil && rule.Allows(c, "") {
			return true
		}
	}
	return false
}

// MentionsShell reports whether one of the patterns matches some command in the line
// generously, as an ask rule would.
func MentionsShell(patterns []string, line string) bool {
	var none Observation
	top := none.analyse(Action{Target: line, Dir: "/"}, replay{&none})
	for _, pattern := range patterns {
		if rule, err := shell.ParseRule(pattern); err == nil && catchesAny(rule, top) {
			return true
		}
	}
	return false
}

func catchesAny(rule *shell.Rule, c *shell.Command) bool {
	for _, inner := range c.Runs {
		if catchesAny(rule, inner) {
			return true
		}
	}
	return rule.Catches(c) == shell.Yes
}
