package contain

import (
	"slices"
	"strings"
)

// alwaysInherited describe the user, the terminal and the language, and hold no secret.
const alwaysInherited = "USER LOGNAME SHELL TERM COLORTERM NO_COLOR TZ LANG LANGUAGE " +
	"LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME"

// environment returns the seat's variables: the owner's that are named, then those that the sandbox sets.
func environment(owner, named, set []string) []string {
	named = slices.Concat(named, strings.Fields(alwaysInherited))
	var env []string
	for _, variable := range owner {
		name, _, _ := strings.Cut(variable, "=")
		overridden := slices.ContainsFunc(set, func(v string) bool { return strings.HasPrefix(v, name+"=") })
		if isNamed(name, named) && !overridden && !strings.HasPrefix(name, "ASSENT_") {
			env = append(env, variable)
		}
	}
	return append(env, set...)
}

// Getenv returns a variable of the owner's.
func (s Spec) Getenv(name string) string {
	for _, variable := range slices.Backward(s.Environ) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Inherits reports whether the team file passes a variable on to the seat.
func (s Spec) Inherits(name string) bool { return isNamed(name, s.Inherit) }

func isNamed(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return name == pattern || isPrefix && strings.HasPrefix(name, prefix)
	})
}
