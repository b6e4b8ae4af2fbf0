package paths

import (
	"path"
	"strings"
)

// Join makes name absolute without cleaning it: "link/.." is not ".".
func Join(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Rel returns name relative to dir, "." for dir itself. Both must be clean.
func Rel(dir, name string) (rel string, inside bool) {
	switch {
	case dir == "" || !strings.HasPrefix(name, dir):
		return "", false
	case name == dir:
		return ".", true
	case dir == "/":
		return name[1:], true
	case name[len(dir)] == '/':
		return name[len(dir)+1:], true
	}
	return "", false
}

// Within reports whether name is dir or lies under it.
func Within(dir, name string) bool {
	_, inside := Rel(dir, name)
	return inside
}

// WithinFold is Within for file systems that ignore letter case.
func WithinFold(dir, name string) bool {
	return Within(strings.ToLower(dir), strings.ToLower(name))
}

// IsDevice reports whether name is a device that holds nobody's data.
func IsDevice(name string) bool {
	switch name {
	case "/dev/null", "/dev/zero", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/random", "/dev/urandom":
		return true
	}
	number, ok := strings.CutPrefix(name, "/dev/fd/")
	return ok && number != "" && strings.Trim(number, "0123456789") == ""
}

// HasWildcard reports whether pattern has a *, ? or […] that is not escaped.
func HasWildcard(pattern string) bool {
	lastBracket := strings.LastIndexByte(pattern, ']')
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if i < lastBracket {
				return true
			}
		}
	}
	return false
}

// Escape returns the pattern that matches only text.
func Escape(text string) string {
	const special = `\*?[]{}`
	if !strings.ContainsAny(text, special) {
		return text
	}
	var pattern strings.Builder
	for i := range len(text) {
		if strings.IndexByte(special, text[i]) >= 0 {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(text[i])
	}
	return pattern.String()
}

// Unescape removes the backslashes that quote the character after them.
func Unescape(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		text.WriteByte(pattern[i])
	}
	return text.String()
}
