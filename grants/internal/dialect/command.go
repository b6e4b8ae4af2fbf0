package dialect

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/assent/grants/internal/lazy"
)

var (
	quoted   = lazy.Regexp(`'[^']*'|"[^"]*"|\\.`)
	redirect = lazy.Regexp(`(^| )\d?[<>]`)
	// In "rm .*" and "mkfs.*" the dot is meant, and in "git push.*" it is not.
	expression = lazy.Regexp(`^\^|^\.\*\w|^[\w -]+\\s[+*]|^(git|gh|npm|docker|kubectl|terraform) [a-z]+\.\*`)
	innerStar  = lazy.Regexp(`([^ *])\*([^ *])`)
)

// readCommand reads a shell pattern. In a foreign one, a * also stands for spaces.
func readCommand(text string, generous, foreign bool) Reading {
	bare := quoted().ReplaceAllString(text, "q")
	switch {
	case strings.ContainsAny(bare, "|&;"):
		return void(`each command in a line is judged by itself. Write one pattern for each, such as "sh *"`)
	case redirect().MatchString(bare):
		return void("a redirection is judged as a read or a write. Name the file under read or write")
	case strings.Contains(bare, "!("):
		return void("a pattern cannot leave things out with !(…). Name what it should cover")
	case expression().MatchString(text):
		return void(`it is a regular expression. Write the command's words, with * for any text, such as "git push *"`)
	case bare == "q" && strings.Contains(text, " ") && !strings.Contains(text, "/"):
		return void("its inner quotes make one word of it. Leave them out")
	}
	if text = withTilde(text); generous {
		text = anyWords().ReplaceAllString(strings.TrimPrefix(text, "$ "), " *")
	}
	if stem, ok := strings.CutSuffix(text, ":*"); ok && stem != "" && !strings.HasSuffix(stem, " ") {
		return readPrefix(withTilde(stem), generous, foreign)
	}
	if strings.HasSuffix(text, " *") && !foreign && (!generous || !phrase().MatchString(text)) || text == "*" {
		return patterns(shell, text)
	}
	if last := quoted().ReplaceAllString(text, "q"); strings.HasSuffix(last, "*") && !strings.HasSuffix(last, " *") && (generous || goesOn(text, foreign)) {
		text += " *"
	}
	if generous {
		return patterns(shell, append(acrossWords(text), asOneWord(text)...)...)
	}
	return patterns(shell, text)
}

func hasSubcommands(program string) bool {
	return among(program, "git gh glab go cargo npm pnpm yarn bun deno uv poetry pip make just docker kubectl helm terraform")
}

var plainWords = lazy.Regexp(`^[a-z]+( \w[\w./-]*| --?[\w-]+)*$`)

// SameInPowerShell reports whether PowerShell reads a command as a POSIX shell does: its words
// are plain, and its program is no alias there, as ls and rm are.
func SameInPowerShell(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	return hasSubcommands(program) && plainWords().MatchString(command)
}

// readPrefix reads "npm run lint:*", which covers "npm run lint --fix" and "npm run lint:css".
func readPrefix(stem string, generous, foreign bool) Reading {
	words := strings.Fields(stem)
	if len(words) > 3 && words[0] == "git" && !generous && !foreign {
		return patterns(shell, stem+":*") // the colon is that of a refspec
	}
	if len(words) == 0 {
		return patterns(shell, "*")
	}
	// A folder goes on within its word, and so may an option that is to be stopped.
	if last := words[len(words)-1]; len(last) > 2 && strings.HasSuffix(last, "/") || generous && len(last) > 2 && (strings.HasPrefix(last, "--") || strings.HasSuffix(last, "=")) {
		r := readCommand(stem+"*", generous, true)
		if generous {
			r.Patterns = append(patterns(shell, stem+" *").Patterns, r.Patterns...)
		}
		return r
	}
	matches := []string{stem + " *"}
	if generous {
		matches = acrossWords(stem + " *")
	}
	if len(words) > 1 && !among(words[0], "git gh go cargo rm cat") {
		matches = append(matches, stem+":* *")
	}
	return patterns(shell, matches...)
}

// goesOn reports whether the * that ends an allow rule was meant to take further
// words. After a file or a branch it is not: "rm build/*" gives no other file.
func goesOn(text string, foreign bool) bool {
	words := strings.Fields(text)
	last := words[len(words)-1]
	switch {
	case len(words) == 1:
		return foreign || !strings.Contains(last, "/")
	case strings.HasPrefix(last, "-"):
		return foreign || !strings.Contains(last, "=")
	case hasSubcommands(words[0]) && (len(words) == 2 || len(words) == 3 && words[1] == "run"):
		return true
	}
	return foreign && !slices.Contains(words, "push")
}

// acrossWords lets a * at the start of a word, or inside one, stand for other words too.
func acrossWords(text string) []string {
	if strings.ContainsAny(text, `'"\{`) {
		return []string{text}
	}
	spread := func(text string) string {
		var words []string
		for _, word := range strings.Fields(text) {
			if len(word) > 1 && word[0] == '*' && len(words) > 0 && words[len(words)-1] != "*" {
				words = append(words, "*")
			}
			words = append(words, word)
		}
		return strings.Join(words, " ")
	}
	matches := []string{spread(text)}
	apart := innerStar().ReplaceAllString(text, "$1* *$2")
	if len(text) > 1 && text[0] == '*' && text[1] != ' ' {
		apart = "* * " + apart
	}
	// An option is found wherever it stands, but only by its dash.
	if apart = spread(strings.ReplaceAll(apart, " *-", " -")); apart != matches[0] {
		matches = append(matches, apart)
	}
	return matches
}

var (
	prefixWords = lazy.Regexp(`pattern\s*=\s*(\[.*)`)
	notAllowed  = lazy.Regexp(`decision\s*=\s*["'](forbidden|prompt|ask)`)
	plainWord   = lazy.Regexp(`^[\w./:@=+~-]+$`)
)

// readPrefixRule reads Codex's prefix_rule(pattern=["git", ["commit", "push"]]).
func readPrefixRule(arguments string, generous bool) Reading {
	unread := void(`its pattern cannot be read. Write the command's words under shell, such as "git push *"`)
	if !generous && notAllowed().MatchString(arguments) {
		return void("its own decision is not to allow. Move it to ask or deny")
	}
	var positions []any
	found := prefixWords().FindStringSubmatch(arguments)
	if found == nil || json.NewDecoder(strings.NewReader(found[1])).Decode(&positions) != nil || len(positions) == 0 {
		return unread
	}
	var words []string
	for _, position := range positions {
		choices, several := position.([]any)
		if !several {
			choices = []any{position}
		}
		var spelt []string
		for _, choice := range choices {
			word, _ := choice.(string)
			if word == "" || strings.Contains(word, "'") {
				return unread
			}
			if !plainWord().MatchString(word) {
				word = "'" + word + "'"
			}
			spelt = append(spelt, word)
		}
		switch len(spelt) {
		case 0:
			return unread
		case 1:
			words = append(words, spelt[0])
		default:
			words = append(words, "{"+strings.Join(spelt, ",")+"}")
		}
	}
	return patterns(shell, strings.Join(words, " ")+" *")
}
