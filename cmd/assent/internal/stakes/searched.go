package stakes

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/assent/grants"
)

// Limits of the look before a search, which is too common to wait for a whole tree.
const (
	maxSearched   = 5000 // names, nearest first
	maxSecretSize = 1 << 20
)

// matchingSecrets lists the files of secrets from which a search would print a line.
func matchingSecrets(look grants.Look) (found grants.Finding) {
	lines, err := regexp.Compile(look.Lines)
	if err != nil {
		lines = regexp.MustCompile("") // it is in another dialect, and may match anything
	}
	isSecret := func(name string) bool {
		whole := strings.ToLower(name)
		return slices.ContainsFunc(look.Secrets, func(pattern string) bool {
			if strings.HasPrefix(pattern, "/") {
				return doublestar.MatchUnvalidated(pattern, whole)
			}
			return doublestar.MatchUnvalidated(pattern, filepath.Base(whole))
		})
	}
	type place struct {
		name   string
		depth  int
		secret bool // it is, or lies in, what the patterns name
	}
	var folders []place
	visit := func(at place, mode fs.FileMode) {
		searched := mode.IsRegular() && (len(look.Only) == 0 || hasPart(filepath.Base(at.name), look.Only))
		switch {
		case mode.IsDir() && (look.Depth == 0 || at.depth < int(look.Depth)):
			at.secret = at.secret || isSecret(at.name)
			folders = append(folders, at)
		case searched && len(found.Files) < maxListed && (at.secret || isSecret(at.name)) && hasLine(at.name, lines):
			found.Files = append(found.Files, grants.Stake{Path: strings.ToValidUTF8(at.name, "?")})
		}
	}
	for _, start := range look.Args {
		real, _ := filepath.EvalSymlinks(start)
		if info, err := os.Stat(real); err == nil {
			visit(place{name: real}, info.Mode())
		}
	}
	for seen := 0; len(folders) > 0 && seen < maxSearched; folders = folders[1:] {
		in := folders[0]
		entries, _ := os.ReadDir(in.name) // the search, too, finds nothing in what it cannot list
		seen += len(entries)
		for _, entry := range entries {
			if entry.Name() != ".git" && !hasPart(entry.Name(), look.Rebuilt) {
				visit(place{filepath.Join(in.name, entry.Name()), in.depth + 1, in.secret}, entry.Type())
			}
		}
	}
	found.Count = len(found.Files)
	return found
}

func hasLine(name string, lines *regexp.Regexp) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxSecretSize+1))
	return len(text) > maxSecretSize || len(text) > 0 && lines.Match(text)
}
