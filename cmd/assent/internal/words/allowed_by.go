package words

import (
	"regexp"
	"strings"
)

// AllowedBy puts a verdict's rules, which the gate joins with commas, into words that can follow "Allowed by".
// From the first one that it does not know, the text stays as it is.
func AllowedBy(rules string) string {
	reason := regexp.MustCompile(`^(?:(presets)|mode ([a-z-]+)|(imported )?(allow\.[a-z]+) ("[^"]*")|(scratch space|no rule needed|network))(?:, |$)`)
	var said []string
	for rules != "" {
		found := reason.FindStringSubmatch(rules)
		if found == nil {
			// A permit may begin with a condition, as in "only in /srv, …", so it cannot follow "for".
			if permit, signed := strings.CutPrefix(rules, "the signature for "); signed {
				rules = "what was signed: " + permit
			}
			return strings.Join(append(said, rules), ", ")
		}
		rules = rules[len(found[0]):]
		switch preset, mode, imported, list, pattern, other := found[1], found[2], found[3], found[4], found[5], found[6]; {
		case preset != "":
			said = append(said, "the team's presets")
		case mode != "":
			said = append(said, "the seat's mode ("+mode+")")
		case strings.Contains(pattern, "{"):
			said = append(said, Rule(imported+list+" "+pattern))
		case imported != "":
			said = append(said, "the imported rule "+pattern)
		case list != "":
			said = append(said, "the rule "+pattern+" under "+list)
		default:
			said = append(said, otherReason(other))
		}
	}
	return strings.Join(said, ", ")
}

// Rule gives a rule as a verdict cites it, but only the list of one whose {a,b} choices would bury the sentence.
func Rule(cited string) string {
	if list, pattern, _ := strings.Cut(cited, ` "`); strings.Contains(pattern, "{") {
		return "a rule under " + list
	}
	return cited
}

// AskedBy gives the rule behind a question. The gate cites the seat's mode when no rule covers the action,
// and "mode allow" would read as the opposite of a question.
func AskedBy(cited string) string {
	if strings.HasPrefix(cited, "mode ") {
		return "none"
	}
	return cited
}

func otherReason(name string) string {
	switch name {
	case "scratch space":
		return "the rule for scratch space"
	case "network":
		return "the seat's network list"
	default:
		return "default, since it needs no rule"
	}
}
