package hook

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/grants"
)

// Limits on listing the files that one call reads by wildcard.
const (
	maxWildcardFiles   = 800
	maxWildcardEntries = 50000
)

// extendedWildcard finds what Gemini CLI expands and doublestar does not.
var extendedWildcard = lazy.Regexp(`[@!+*?]\(|\[:|\{[^}]*\.\.|[*?\]}].*/\.\./`)

// geminiManyFiles reads every file that a pattern stands for, since the tool returns their whole text.
func (u *use) geminiManyFiles() []grants.Action {
	patterns := append(u.input.texts("include"), u.input.texts("paths")...)
	var files []string
	for i, pattern := range patterns {
		patterns[i] = strings.ReplaceAll(pattern, `\`, "/")
		if !strings.Contains(pattern, "*") {
			patterns[i] = u.literalPath(patterns[i])
		}
		if strings.ContainsAny(pattern, "*?[{(") {
			files = append(files, u.matchingFiles(patterns[i])...)
		}
	}
	slices.Sort(files)
	if files = slices.Compact(files); len(files) > maxWildcardFiles {
		u.unclear = fmt.Sprintf("the patterns stand for more than %d files. Read fewer at a time.", maxWildcardFiles)
		files = files[:maxWildcardFiles]
	}
	return append(search("", withStems(patterns)), each(grants.KindRead, files)...)
}

// matchingFiles ignores letter case and finds hidden files, as Gemini CLI does. It also
// lists files that git ignores, since settings decide whether those are read.
func (u *use) matchingFiles(pattern string) (files []string) {
	if extendedWildcard().MatchString(pattern) || !doublestar.ValidatePattern(pattern) {
		u.unclear = fmt.Sprintf("the files that %q stands for cannot be listed. Use only *, ** and {a,b}, or name the files.", pattern)
		return nil
	}
	base, rest := doublestar.SplitPattern(filepath.Clean(pattern))
	if !exists(within(u.dir, base)) && filepath.IsLocal(base) {
		base, rest = ".", filepath.Clean(pattern) // it may be there in another letter case
	}
	root, entries := filepath.Clean(within(u.dir, base)), 0
	_ = filepath.WalkDir(root+"/", func(name string, entry fs.DirEntry, unreadable error) error {
		rel, _ := filepath.Rel(root, name)
		switch entries++; {
		case entries > maxWildcardEntries:
			u.unclear = fmt.Sprintf("%q leads through more than %d files. Start it from a folder further down.", pattern, maxWildcardEntries)
			return fs.SkipAll
		case unreadable != nil, rel == ".":
		case entry.IsDir() && (u.skipsFolder(entry.Name()) || !strings.Contains(rest, "**") && strings.Count(rel, "/") >= strings.Count(rest, "/")):
			return fs.SkipDir
		case !entry.IsDir() && doublestar.MatchUnvalidated(strings.ToLower(rest), strings.ToLower(rel)) && !u.excludes(filepath.Join(base, rel)):
			files = append(files, name)
		}
		return nil //nolint:nilerr // what cannot be read here, the tool cannot read either
	})
	return files
}

func (u *use) skipsFolder(name string) bool {
	return (name == "node_modules" || name == ".git") && string(u.input["useDefaultExcludes"]) != "false"
}

func (u *use) excludes(file string) bool {
	return slices.ContainsFunc(u.input.texts("exclude"), func(pattern string) bool {
		matches, _ := doublestar.Match(pattern, file) // a faulty one leaves nothing out
		return matches
	})
}
