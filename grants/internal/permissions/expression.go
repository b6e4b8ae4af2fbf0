package permissions

import (
	"regexp/syntax"
	"slices"
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// In the texts that a regular expression is spelled out as, these stand for what is no letter.
const (
	anyText  = "\x01"
	textEnds = "\x02"
)

const tooRich = "its regular expression is more than a choice of words. Write each as a pattern, with * for any text"

// spellOut lists the texts that an expression matches, or none if they are too many to list.
func spellOut(expression string) []string {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || strings.ContainsAny(expression, anyText+textEnds) {
		return nil
	}
	return texts(parsed)
}

func texts(re *syntax.Regexp) (found []string) {
	switch re.Op { //nolint:exhaustive // the rest cannot be listed
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
	case syntax.OpEmptyMatch, syntax.OpBeginText:
		return []string{""}
	case syntax.OpEndText:
		return []string{textEnds}
	case syntax.OpWordBoundary:
		return []string{"\b"}
	case syntax.OpCharClass:
		return classTexts(re.Rune)
	case syntax.OpCapture:
		return texts(re.Sub[0])
	case syntax.OpQuest:
		return alternatives(&syntax.Regexp{Op: syntax.OpEmptyMatch}, re.Sub[0])
	case syntax.OpAlternate:
		return alternatives(re.Sub...)
	case syntax.OpConcat:
		found = []string{""}
		for _, part := range re.Sub {
			found = product(found, texts(part))
		}
	case syntax.OpStar, syntax.OpPlus:
		if sub := re.Sub[0]; re.Op == syntax.OpStar && (sub.Op == syntax.OpAnyCharNotNL || sub.Op == syntax.OpAnyChar) {
			return []string{anyText}
		} else if slices.Equal(texts(sub), []string{" "}) {
			if found = []string{" "}; re.Op == syntax.OpStar {
				found = append(found, "")
			}
		}
	}
	return found
}

func alternatives(choices ...*syntax.Regexp) (found []string) {
	for _, choice := range choices {
		more := texts(choice)
		if found = append(found, more...); more == nil || len(found) > maxChoices {
			return nil
		}
	}
	return found
}

// classTexts takes all white space for one space, as a shell does.
func classTexts(ranges []rune) (found []string) {
	for pair := range slices.Chunk(ranges, 2) {
		if pair[1]-pair[0] > maxChoices {
			return nil
		}
		for r := pair[0]; r <= pair[1]; r++ {
			if text := string(max(r, ' ')); !slices.Contains(found, text) {
				found = append(found, text)
			}
		}
	}
	return found
}

// addCommands reads an expression that matches from the start of a command.
func addCommands(rule *Rule, expression string) (why string) {
	commands, generous := spellOut(expression), rule.List != Allow
	if commands == nil {
		return tooRich
	}
	for _, text := range commands {
		text, exact := strings.CutSuffix(text, textEnds)
		if trimmed := strings.TrimRight(text, anyText); trimmed != text {
			text, exact = trimmed, false
		}
		words := strings.Trim(text, " \b")
		switch {
		case words == "" || strings.ContainsAny(words, textEnds+`"'|&;<>`), !generous && strings.ContainsAny(words, anyText+"\b"):
			return tooRich
		case strings.ContainsAny(words, anyText+"\b"):
			rule.add(shell, "Bash("+strings.NewReplacer(anyText, "*", "\b", "").Replace(words)+"*)")
		case exact && slices.Contains(commands, text+" "):
		case exact:
			rule.add(shell, literalWords(words))
		default:
			rule.add(shell, beginning(words, generous && strings.HasSuffix(text, words)))
		}
	}
	return ""
}

// addPaths reads an ask or deny rule's expression that matches anywhere in a path.
func addPaths(rule *Rule, kind, expression string) (why string) {
	parts := spellOut(expression)
	if parts == nil {
		return tooRich
	}
	for _, part := range parts {
		part, ends := strings.CutSuffix(strings.TrimLeft(part, anyText), textEnds)
		if part == "" || strings.ContainsAny(part, anyText+textEnds+"\b\"*?[]{}\\") {
			return tooRich
		}
		if part = "*" + part; !ends {
			part += "*"
		}
		rule.add(kind, "/**/"+part)
	}
	return ""
}

// addHosts reads an expression that is a choice of host names.
func addHosts(rule *Rule, expression string) (why string) {
	hosts := spellOut(expression)
	if hosts == nil || slices.ContainsFunc(hosts, func(host string) bool { return !hostName().MatchString(host) }) {
		return "its regular expression is more than a choice of hosts. Name them under fetch"
	}
	for _, host := range hosts {
		if rule.add(fetch, host); rule.List != Allow {
			rule.add(fetch, "*."+host)
		}
	}
	return ""
}

var hostName = lazy.Regexp(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)
