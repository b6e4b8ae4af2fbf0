package dialect

import (
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// A path that starts with one slash may start at the top of the machine or of the
// project. Its first folder tells which.
const (
	machineFolders = "etc usr home Users root proc sys Library System Volumes Applications ** *"
	eitherFolders  = "bin sbin lib lib64 var tmp opt srv mnt media dev run boot private data nix snap work workspace workspaces"
)

func readPath(kind, text string, generous, foreign bool) Reading {
	r := readOnePath(kind, text, generous, foreign)
	if generous && r.Void == "" {
		for _, other := range otherPaths(text) {
			r.Patterns = append(r.Patterns, readOnePath(kind, other, generous, foreign).Patterns...)
		}
	}
	return r
}

func readOnePath(kind, text string, generous, foreign bool) Reading {
	if foreign {
		text = withTilde(text)
		if stem, ok := strings.CutSuffix(text, ":*"); ok {
			text = stem + "*"
		}
	}
	switch {
	case strings.Contains(text, "!(") || strings.HasPrefix(text, "!"):
		return void("a pattern cannot leave things out with !. Name the files that it should cover")
	case foreign && (strings.Contains(text, `\`) || strings.HasPrefix(text, "$") || strings.Contains(text, "${")):
		return void("it has a backslash or a variable. Write the path with /, and ~/ for the home folder")
	case strings.HasPrefix(text, "^") || strings.Contains(text, "|"):
		return void("it is a regular expression. Write a path, with * for any text and {a,b} for choices")
	case foreign && strings.HasPrefix(text, "//"):
		return patterns(kind, text[1:])
	case foreign && generous && strings.Index(text, "/") == len(text)-1 && !among(text, "/ ./ ~/ ../"):
		return patterns(kind, "**/"+text)
	}
	rest, rooted := strings.CutPrefix(text, "/")
	first, _, _ := strings.Cut(rest, "/")
	switch {
	case !rooted || first == "":
		return patterns(kind, text)
	case foreign && !generous && first != "tmp" && (!among(first, machineFolders) || strings.Contains(first, "*")):
		return patterns(kind, "."+text)
	case foreign && generous && !strings.Contains(first, "*"):
		return patterns(kind, "."+text, text)
	case among(first, machineFolders), !generous && among(first, eitherFolders):
		return patterns(kind, text)
	}
	return patterns(kind, "."+text, text)
}

// routeName is a folder or file such as [id] or [[...slug]], as web frameworks name them.
var routeName = lazy.Regexp(`^\[+(\.\.\.)?[A-Za-z_][\w=-]+\]+(\.|$)`)

// Brackets returns the path patterns for one that may have brackets in its names.
func Brackets(pattern string, generous bool) []string {
	escape := strings.NewReplacer("[", `\[`, "]", `\]`).Replace
	names := strings.Split(pattern, "/")
	for i, name := range names {
		if !among(name, "[a-z] [A-Z]") {
			names[i] = routeName().ReplaceAllStringFunc(name, escape)
		}
	}
	routes := strings.Join(names, "/")
	if generous && strings.Contains(pattern, "[") {
		return []string{pattern, routes, escape(pattern)}
	}
	return []string{routes}
}
