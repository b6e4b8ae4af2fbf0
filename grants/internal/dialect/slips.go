package dialect

import (
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// These are near misses of a program's own spelling. What they were meant to stop is
// plain, so a generous reading takes them. They give nothing.

var (
	brokenCall = lazy.Regexp(`^(Bash|Read|Edit|Write|WebFetch)( \(|:|\([^)]*$|\(command:)`)
	anyWords   = lazy.Regexp(`( \.\.\.| \*\*|: \*)$`)
	phrase     = lazy.Regexp(`(^| )\*\w[\w.=-]*( [\w.=-]+)+\*`)
	serverEnd  = lazy.Regexp(`^(mcp__[\w-]+?)(__|:\*|(__)?\.\*)$`)
	anyDepth   = lazy.Regexp(`(^|/)\*\*([^*/])`)
)

// usualName is the name of a tool that is judged by what it does, from another spelling of it.
func usualName(name string) string {
	for _, usual := range [...]string{"Bash", "Shell", "Read", "Write", "Edit", "WebFetch"} {
		if strings.EqualFold(name, usual) {
			return usual
		}
	}
	if among(name, "exec_command shell_command") {
		return "Bash"
	}
	return name
}

// asOneWord lets the phrase in "psql *DROP TABLE*" be found within a quoted argument.
func asOneWord(text string) []string {
	if strings.ContainsAny(text, `'"\{`) || !phrase().MatchString(text) {
		return nil
	}
	joined := phrase().ReplaceAllStringFunc(text, func(found string) string {
		return " * " + strings.ReplaceAll(strings.TrimSpace(found), " ", `\ `)
	})
	if joined[0] == ' ' {
		joined = "*" + joined
	}
	return []string{joined}
}

// fromGemini reads mcp_SERVER_TOOL, in which any underscore may end the server's name.
func fromGemini(name string) []string {
	rest := strings.TrimPrefix(name, "mcp_")
	names := []string{name, "mcp__" + rest + "__*"}
	if strings.HasSuffix(rest, "*") {
		names[1] = "mcp__" + rest
	}
	for i, char := range rest {
		if char == '_' {
			names = append(names, "mcp__"+rest[:i]+"_"+rest[i:])
		}
	}
	return names
}

// otherPaths returns what a path may have been meant as: a list of paths, one in
// quotes, one that ends in :*, or one in which **.yml crosses folders.
func otherPaths(text string) (meant []string) {
	for name := range strings.SplitSeq(text, ", ") {
		if strings.Count(name, "{") != strings.Count(name, "}") || strings.Count(name, "[") != strings.Count(name, "]") {
			return nil
		}
		if len(name) > 2 && strings.ContainsAny(name[:1], `'"`) && name[0] == name[len(name)-1] {
			name = name[1 : len(name)-1]
		}
		if stem, ok := strings.CutSuffix(name, ":*"); ok && stem != "" {
			name = stem + "*"
		}
		if name = anyDepth().ReplaceAllString(name, "$1**/*$2"); name != text && name != "" {
			meant = append(meant, name)
		}
	}
	return meant
}
