package stakes

import (
	"io"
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
		return slices.ContainsFunc(look.Secrets, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	folders := slices.Clone(look.Args)
	for seen := 0; len(folders) > 0 && seen < maxSearched; folders = folders[1:] {
		entries, _ := os.ReadDir(folders[0]) // the search, too, finds nothing in what it cannot list
		seen += len(entries)
		for _, entry := range entries {
			name := filepath.Join(folders[0], entry.Name())
			switch {
			case !entry.IsDir() && (!entry.Type().IsRegular() || !isSecret(strings.ToLower(entry.Name()))):
			case entry.Name() == ".git" || hasPart(entry.Name(), look.Rebuilt):
			case entry.IsDir():
				folders = append(folders, name)
			case (len(look.Only) == 0 || hasPart(entry.Name(), look.Only)) && len(found.Files) < maxListed && hasLine(name, lines):
				found.Files = append(found.Files, grants.Stake{Path: strings.ToValidUTF8(name, "?")})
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
