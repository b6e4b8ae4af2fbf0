package shell

import (
	"regexp"
	"slices"
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// A Search bounds the lines that a command prints from the files in some folders.
type Search struct {
	// Starts are absolute. Depth, unless it is 0, says how far below them the files lie.
	Starts []string
	Depth  uint8
	// Lines is a regular expression that each printed line fits. It is empty if any may be printed.
	Lines string
	// Only and Skips have patterns for the names that are searched, if there are any, and for those that are not.
	Only, Skips []string
}

var basicOperator = lazy.Regexp(`\\.|[|(){}+?]`)

func searchOf(program string, args []Word) Search {
	search, isGrep := Search{}, strings.HasSuffix(program, "grep")
	isPlain := func(glob Word) bool { return !glob.Unknown && !strings.ContainsAny(glob.Text, "/{") }
	globs := optionValues(args, "--include -g --glob")
	for _, name := range optionValues(args, "--exclude --exclude-dir") {
		search.Skips = append(search.Skips, skippedName(name.Text))
	}
	for _, glob := range globs {
		if name, negated := strings.CutPrefix(glob.Text, "!"); negated {
			search.Skips = append(search.Skips, skippedName(name))
		} else if isPlain(glob) {
			search.Only = append(search.Only, name)
		} else {
			search.Only = append(search.Only, "*")
		}
	}
	if among(program, "rg ag") && len(search.Only) == 0 && !hasOption(args, "u.", "--hidden --unrestricted") {
		search.Skips = append(search.Skips, hiddenNames)
	}
	patterns := optionValues(args, "-e --regexp")
	if all := operands(args, searchValued); len(patterns) == 0 && len(all) > 0 {
		patterns = all[:1]
	}
	flags := slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return slices.Contains(patterns, arg) })
	if !allKnown(patterns) || hasOption(flags, "vf", "--invert-match --file --passthru") {
		return search
	}
	var choices []string
	for _, pattern := range patterns {
		for text := range strings.SplitSeq(pattern.Text, "\n") {
			if program == "fgrep" || hasOption(flags, "F", "--fixed-strings") {
				text = regexp.QuoteMeta(text)
			} else if text = strings.NewReplacer(`\<`, `\b`, `\>`, `\b`).Replace(text); among(program, "grep zgrep") && !hasOption(flags, "EP", "--extended-regexp --perl-regexp") {
				text = basicOperator().ReplaceAllStringFunc(text, extended)
			}
			choices = append(choices, text)
		}
	}
	search.Lines = "(?m)" + strings.Join(choices, "|")
	if program == "ag" || hasOption(flags, "i", "--ignore-case") || !isGrep && hasOption(flags, "S", "--smart-case") {
		search.Lines = "(?i)" + search.Lines
	}
	return search
}

// extended respells a piece of a basic regular expression, where a backslash makes an operator.
func extended(piece string) string {
	switch {
	case len(piece) == 1:
		return `\` + piece
	case strings.Contains("|(){}+?", piece[1:]):
		return piece[1:]
	}
	return piece
}
