package grants

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/dialect"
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
	names      map[Kind][]nameRule
	// listedUnder has the rules that stand under another kind than the one they are about.
	listedUnder map[Rule]Kind
}

type nameRule struct {
	Rule
	pattern string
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

func newList(name string) *list {
	return &list{name: name, byProgram: map[string][]shellRule{}, files: map[Kind][]fileRule{}, names: map[Kind][]nameRule{}, listedUnder: map[Rule]Kind{}}
}

// compileList holds each rule to its letter.
func compileList(name string, rules Rules) (*list, error) {
	l := newList(name)
	for kind, rules := range rules {
		for _, rule := range rules {
			// Some rules can be read only as they were meant.
			if err := l.add(kind, rule.Match, rule); err != nil && !readsAnew(kind, rule.Match, name != "allow") {
				return nil, fmt.Errorf("%s: %w", l.cite(kind, rule), err)
			}
		}
	}
	return l, nil
}

// compileAsMeant reads each rule as its writer meant it. An ask or deny rule keeps its letter too.
func compileAsMeant(name string, rules Rules) (*list, error) {
	generous := name != "allow"
	l, err := compileList(name, rules)
	if err != nil {
		return nil, err
	}
	if !generous {
		l = newList(name)
	}
	for _, kind := range Kinds() {
		for _, rule := range rules[kind] {
			if generous && !readsAnew(kind, rule.Match, true) {
				continue
			}
			for _, p := range readRule(kind, rule.Match, generous).Patterns {
				if Kind(p.Kind) != kind {
					l.listedUnder[rule] = kind
				}
				if err := l.addAsMeant(Kind(p.Kind), p.Match, rule); err != nil {
					return nil, fmt.Errorf("%s: %w", l.cite(kind, rule), err)
				}
			}
		}
	}
	return l, nil
}

func (l *list) addAsMeant(kind Kind, match string, rule Rule) (err error) {
	generous := l.name != "allow"
	if kind == KindRead || kind == KindWrite {
		for _, match := range slices.Compact(dialect.Brackets(match, generous)) {
			err = errors.Join(err, l.add(kind, match, rule))
		}
		return err
	}
	if kind == KindShell && generous {
		if pattern, err := shell.ParseRule(match); err == nil && pattern.PastDashes() != nil {
			l.addCommand(shellRule{rule, pattern.PastDashes()})
		}
	}
	return l.add(kind, match, rule)
}

func (l *list) addCommand(rule shellRule) {
	l.commands = append(l.commands, rule)
	programs := rule.pattern.Programs()
	if programs == nil {
		l.anyProgram = append(l.anyProgram, rule)
	}
	for _, program := range programs {
		program = shell.Family(program)
		if known := l.byProgram[program]; len(known) == 0 || known[len(known)-1].pattern != rule.pattern {
			l.byProgram[program] = append(known, rule)
		}
	}
}

// add makes a pattern stand for a rule.
func (l *list) add(kind Kind, match string, rule Rule) error {
	switch kind {
	case KindShell:
		pattern, err := shell.ParseRule(match)
		if err != nil {
			return err
		}
		l.addCommand(shellRule{rule, pattern})
	case KindRead, KindWrite:
		pattern, err := paths.Compile(match, l.name != "allow")
		if err != nil {
			return err
		}
		l.files[kind] = append(l.files[kind], fileRule{rule, pattern})
	case KindFetch:
		pattern, err := parseHostPattern(match)
		if err != nil {
			return err
		}
		l.hosts = append(l.hosts, hostRule{rule, pattern})
	case KindTool, KindTeam:
		if _, err := path.Match(match, ""); err != nil || match == "" {
			return errors.New("it is not a name, or a name with * in it")
		}
		l.names[kind] = append(l.names[kind], nameRule{rule, match})
	default:
		return errors.New("this kind of action is not known")
	}
	return nil
}

// checkPattern says why the gate could not read a rule's pattern.
func checkPattern(kind Kind, match string) error {
	return newList("deny").add(kind, match, Rule{})
}

// cite names a rule the way it stands in the team file.
func (l *list) cite(kind Kind, rule Rule) string {
	return l.name + "." + string(cmp.Or(l.listedUnder[rule], kind)) + ` "` + rule.Match + `"`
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
		pattern, name := rule.pattern, strings.ReplaceAll(name, "/", "\x00")
		if l.name != "allow" {
			pattern, name = strings.ToLower(pattern), strings.ToLower(name)
		}
		if ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), name); ok {
			found = append(found, rule.Rule)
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
	_, found := Rules{KindShell: plainRules(patterns)}.catching(line)
	return found
}

func catchesAny(rule *shell.Rule, c *shell.Command) bool {
	for _, inner := range c.Runs {
		if catchesAny(rule, inner) {
			return true
		}
	}
	return rule.Catches(c) == shell.Yes
}
