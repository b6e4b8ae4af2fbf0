package shell

import (
	"regexp"
	"slices"
	"strings"

	"example.com/assent/grants/internal/lazy"
)

// Code in another language is not parsed. It is searched for the plainest calls, which holds against a mistake.

const (
	javaScripts = "node nodejs tsx ts-node vite-node deno bun"
	// literal is a string in Python, JavaScript, Ruby, Perl or PHP.
	literal = `(?:"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`(?s:\\\\.|[^`\\\\])*`)"
	// pathValue is a string or a variable, also within calls such as Path(…).
	pathValue = `(?:[\w.]*(?:Path|expanduser|abspath|resolve)\()*[rf]?(` + literal + `|\w+)\)*`
)

var (
	literals     = lazy.Regexp(literal)
	writesFile   = lazy.Regexp(`\.write(_text|lines)?\(|writeFile`)
	actsOnText   = lazy.Regexp(`(?i)exec|eval|query|sql|prepare|\brun\(|subprocess|child_process|\.(raw|unsafe)\(|system|popen|spawn|fetch|request|http|axios|urllib`)
	assignments  = lazy.Regexp(`(\w+)\s*=\s*([^=\n;][^\n;]*)`)
	loopNames    = lazy.Regexp(`\bfor\b\W+(?:const |let |var )?(\w+) (?:in|of) `)
	savesTable   = lazy.Regexp(`\.to_(?:csv|json|parquet|excel|pickle)\(\s*` + pathValue + `\s*[,)]`)
	wholeValue   = lazy.Regexp(`^` + pathValue + `\s*$`)
	makesTemp    = lazy.Regexp(`^(await )?[\w.]*\b(mk[ds]?temp\w*|NamedTemporaryFile)\(`)
	removals     = lazy.Regexp(`\b(?:remove|unlink|rmtree|rm|rmSync|unlinkSync)\(\s*(` + literal + `|\w+)(?:\.name)?\s*[,)]`)
	movesAbout   = lazy.Regexp(`(?i)move\b|rename|os\.replace|chdir|link(Sync)?\(`)
	opensFile    = lazy.Regexp(`\b(open|(?:read|write|append)File(?:Sync)?|file_(?:get|put)_contents|File\.(?:read|write))\(\s*` + pathValue + `\s*(?:,\s*(?:mode=)?['"]([rwa])[bt+]*['"]|[,)])`)
	usesPath     = lazy.Regexp(pathValue + `\.(read|write)_(?:text|bytes)\(`)
	copiesFile   = lazy.Regexp(`\b(os\.(?:rename|replace)|shutil\.(?:move|copy\w*)|(?:rename|copyFile|cp)Sync)\(\s*(` + literal + `)\s*,\s*(` + literal + `)\s*[,)]`)
	hasProcesses = lazy.Regexp(`subprocess|child_process|\bsystem\b|shell_exec|passthru`)
	startsOne    = lazy.Regexp(`\b(?:run|call|check_call|check_output|[pP]open|system|shell_exec|passthru|exec(?:File)?(?:Sync)?|spawn(?:Sync)?)[(\s]\s*f?(` +
		literal + `(?:\s*,\s*\[[^\]]*\])?|\[[^\]]*\])`)
)

// A code is the text of a short program, and its language's interpreter.
type code struct {
	program, text string
	// values has all that each variable is set to.
	values map[string][]string
}

func readsAsCode(program string) bool {
	return isPython(program) || among(program, javaScripts+" ruby perl php")
}

// newCode leaves out the passages that a script only puts into a file, since those do not run.
func newCode(program, text string) code {
	if (isPython(program) || among(program, javaScripts)) && strings.Contains(text, "write") {
		if bare := literals().ReplaceAllString(text, `""`); writesFile().MatchString(bare) && !actsOnText().MatchString(bare) {
			text = literals().ReplaceAllStringFunc(text, func(passage string) string {
				if strings.ContainsAny(passage, " \n(") {
					return `""`
				}
				return passage
			})
		}
	}
	k := code{program: program, text: text, values: map[string][]string{}}
	for _, match := range find(assignments, text, "=") {
		k.values[match[1]] = append(k.values[match[1]], match[2])
	}
	for _, match := range find(loopNames, text, "for") {
		k.values[match[1]] = append(k.values[match[1]], "…")
	}
	return k
}

// find spares a text without any of the hints the cost of the pattern.
func find(pattern func() *regexp.Regexp, text string, hints ...string) [][]string {
	const most = 100
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) }) {
		return nil
	}
	return pattern().FindAllStringSubmatch(text, most)
}

func isLiteral(value string) bool { return strings.ContainsAny(value[:1], "\"'`") }

func unquoted(value string) string { return strings.Trim(value, value[:1]) }

// names returns the paths that a string or a variable may stand for.
func (k code) names(value string) (names []string) {
	if isLiteral(value) {
		return []string{unquoted(value)}
	}
	for _, assigned := range k.values[value] {
		if match := wholeValue().FindStringSubmatch(assigned); match != nil && isLiteral(match[1]) {
			names = append(names, unquoted(match[1]))
		}
	}
	return names
}

// files lists the files that the code plainly reads, writes anew, and adds to.
func (k code) files() (read, written, extended []string) {
	for _, match := range find(opensFile, k.text, "open(", "File", "file_") {
		switch call, names := match[1], k.names(match[2]); {
		case call == "open" && match[3] == "a", strings.HasPrefix(call, "append"):
			extended = append(extended, names...)
		case call == "open" && match[3] == "w", strings.Contains(call, "write"), strings.Contains(call, "put"):
			written = append(written, names...)
		default:
			read = append(read, names...)
		}
	}
	for _, match := range find(usesPath, k.text, ".read_", ".write_") {
		if match[2] == "read" {
			read = append(read, k.names(match[1])...)
		} else {
			written = append(written, k.names(match[1])...)
		}
	}
	for _, match := range find(savesTable, k.text, ".to_") {
		written = append(written, k.names(match[1])...)
	}
	return read, written, extended
}

// withoutTidying drops the calls that remove the code's own temporary files, and
// those that name a path under /tmp. It returns these paths, which are yet to be judged.
func (k code) withoutTidying() (text string, removed []string) {
	calls, text := find(removals, k.text, "remove", "unlink", "rm"), k.text
	if len(calls) == 0 || movesAbout().MatchString(strings.NewReplacer("remove", "", "unlink", "").Replace(text)) {
		return text, nil
	}
	for _, call := range calls {
		switch values := k.values[call[1]]; {
		case isLiteral(call[1]) && strings.HasPrefix(unquoted(call[1]), "/tmp/") && !strings.ContainsAny(call[1], "{$"):
			removed = append(removed, unquoted(call[1]))
		case len(values) != 1 || !makesTemp().MatchString(values[0]):
			continue
		}
		text = strings.Replace(text, call[0], "tidy()", 1)
	}
	return text, removed
}

// commands lists, as shell text, what the code plainly starts, and the files that it puts in the place of others.
func (k code) commands() (lines []string) {
	for _, match := range find(copiesFile, k.text, "os.re", "shutil.", "Sync(") {
		program := "mv"
		if strings.Contains(match[1], "copy") || match[1] == "cpSync" {
			program = "cp"
		}
		lines = append(lines, spell(Known(program, "--", unquoted(match[2]), unquoted(match[3]))))
	}
	if among(k.program, "ruby perl php") || strings.Contains(k.text, "$`") {
		for _, match := range find(literals, k.text, "`") {
			if match[0][0] == '`' {
				lines = append(lines, unquoted(match[0]))
			}
		}
	}
	if len(find(hasProcesses, k.text, "process", "system", "shell_exec", "passthru")) == 0 {
		return lines
	}
	for _, match := range find(startsOne, k.text, "") {
		words := literals().FindAllString(match[1], -1)
		for i, word := range words {
			words[i] = unquoted(word)
		}
		if len(words) == 1 {
			lines = append(lines, words[0])
		} else {
			lines = append(lines, spell(Known(words...)))
		}
	}
	return lines
}
