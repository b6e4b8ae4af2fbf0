package permissions

import (
	"strconv"
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// Codex's rules are Starlark. They are read and never run, so only calls with plain values count.

var starlarkToken = lazy.Regexp(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S`)

// A statement is the tokens of a line that starts at the margin, with all that continues it.
type statement struct {
	tokens []string
	text   string
}

func statements(text string) (found []statement) {
	start, depth := 0, 0
	for _, at := range starlarkToken().FindAllStringIndex(text, -1) {
		token := text[at[0]:at[1]]
		if token[0] == '#' {
			continue
		}
		// A bracket that was left open must not swallow the rules below it.
		atMargin := at[0] == 0 || text[at[0]-1] == '\n'
		if len(found) == 0 || atMargin && (depth <= 0 || token == "prefix_rule") {
			found, start, depth = append(found, statement{}), at[0], 0
		}
		last := &found[len(found)-1]
		last.tokens, last.text = append(last.tokens, token), text[start:at[1]]
		if len(token) == 1 {
			depth += strings.Count("([{", token) - strings.Count(")]}", token)
		}
	}
	return found
}

func (s *statement) take(token string) bool {
	found := len(s.tokens) > 0 && s.tokens[0] == token
	if found {
		s.tokens = s.tokens[1:]
	}
	return found
}

// value reads a string, or a list that is at most depth deep. It gives nil for anything else.
func (s *statement) value(depth int) any {
	if depth > 0 && s.take("[") {
		list := []any{}
		for !s.take("]") {
			item := s.value(depth - 1)
			if item == nil {
				return nil
			}
			list = append(list, item)
			s.take(",")
		}
		return list
	}
	if len(s.tokens) == 0 || len(s.tokens[0]) < 2 || !strings.ContainsAny(s.tokens[0][:1], `"'`) {
		return nil
	}
	token := s.tokens[0]
	s.tokens = s.tokens[1:]
	if len(token) >= 6 && token[1] == token[0] {
		return token[3 : len(token)-3]
	}
	inner := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(token[1 : len(token)-1])
	if text, err := strconv.Unquote(`"` + inner + `"`); err == nil {
		return text
	}
	return nil
}

// call reads the statement as a call of a function whose first parameters have these names.
func (s statement) call(function string, parameters ...string) (arguments map[string]any, ok bool) {
	if !s.take(function) || !s.take("(") {
		return nil, false
	}
	arguments = map[string]any{}
	for !s.take(")") {
		var name string
		if len(s.tokens) > 1 && s.tokens[1] == "=" {
			name, s.tokens = s.tokens[0], s.tokens[2:]
		} else if len(arguments) < len(parameters) {
			name = parameters[len(arguments)]
		}
		if arguments[name] = s.value(2); name == "" || arguments[name] == nil {
			return nil, false
		}
		s.take(",")
	}
	return arguments, len(s.tokens) == 0
}

func readCodex(text string, _ bool) (rules []Rule, _ error) {
	for _, s := range statements(text) {
		rule := Rule{Text: s.text}
		if arguments, ok := s.call("prefix_rule", "pattern", "decision"); ok {
			rule = prefixRule(rule, arguments)
		} else if arguments, ok := s.call("network_rule", "host", "protocol", "decision"); ok {
			rule = networkRule(rule, arguments)
		} else {
			rule.Left = "only prefix_rule and network_rule with plain values are read, since nothing is run"
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func codexList(decision any) string {
	name, _ := decision.(string)
	return map[string]string{"allow": Allow, "prompt": Ask, "ask": Ask, "forbidden": Deny, "deny": Deny}[name]
}

const unknownDecision = "its decision is missing or not known"

func networkRule(rule Rule, arguments map[string]any) Rule {
	host, _ := arguments["host"].(string)
	if rule.List = codexList(arguments["decision"]); rule.List == "" {
		return rule.left(unknownDecision)
	}
	if rule.List == Allow {
		return rule.left("it names a protocol, and a fetch rule would allow all. Name the host under fetch")
	}
	rule.add(fetch, host)
	return rule
}

func prefixRule(rule Rule, arguments map[string]any) Rule {
	for name := range arguments {
		if !strings.Contains(" pattern decision justification match not_match ", " "+name+" ") {
			return rule.left("prefix_rule has no " + name)
		}
	}
	if rule.List = Allow; arguments["decision"] != nil {
		rule.List = codexList(arguments["decision"])
	}
	if rule.List == "" {
		return rule.left(unknownDecision)
	}
	positions, _ := arguments["pattern"].([]any)
	commands := []string{""}
	for _, position := range positions {
		var words []string
		for _, word := range listOf(position) {
			text, _ := word.(string)
			words = append(words, literal(text)+" ")
		}
		commands = product(commands, words)
	}
	if len(positions) == 0 || len(commands) == 0 {
		return rule.left("its pattern is empty, or has too many choices")
	}
	for _, command := range commands {
		rule.add(shell, command+"*")
	}
	return rule
}
