package tasks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
)

func (f *finder) make(at site, args []string) {
	for _, dir := range values(args, "-C --directory") {
		at = at.in(dir)
	}
	files := values(args, "-f --file --makefile")
	if len(files) == 0 {
		files = []string{cmp.Or(at.first(false, "GNUmakefile", "makefile", "Makefile"), "Makefile")}
	}
	goals := goalsIn(args, "-C --directory -f --file --makefile -I -o -W")
	for _, file := range files {
		if f.reading {
			f.readRecipes(at, at.path(file), args, goals, false)
		} else {
			f.recipes(at, at.path(file), goals)
		}
	}
}

func (f *finder) just(at site, args []string) {
	file := at.path(cmp.Or(value(args, "-f --justfile"), at.first(true, "justfile", "Justfile", ".justfile", "JUSTFILE"), "justfile"))
	dir := cmp.Or(value(args, "-d --working-directory"), filepath.Dir(file))
	if goals := goalsIn(args, "-f --justfile -d --working-directory --shell --dotenv-path"); f.reading {
		f.readRecipes(at.in(dir), file, args, goals, true)
	} else {
		f.recipes(at.in(dir), file, goals)
	}
}

func goalsIn(args []string, valued string) (goals []string) {
	for _, at := range operands(args, valued) {
		if !strings.Contains(args[at], "=") && strings.Trim(args[at], "0123456789") != "" {
			goals = append(goals, args[at])
		}
	}
	return goals
}

var (
	ruleLine    = lazy.Regexp(`^@?([^\s:#=][^:#]*?)::?(?:$|([^=:].*))`)
	settingLine = lazy.Regexp(`^(?:(?:export|override)\s+)*[\w.-]+\s*(?::{1,3}|[?+!])?=`)
	includeLine = lazy.Regexp(`(?m)^[-s]?(?:include|import\??)[ \t]+(.+)$`)
	subMake     = strings.NewReplacer("$(MAKE)", "make", "${MAKE}", "make")
)

// recipes adds a file of make or just, and those that it includes. Any line can change what a rule does, so all are bound.
func (f *finder) recipes(at site, file string, goals []string) {
	whole, err := read(file)
	title, text := filepath.Base(file), whole
	includes := includeLine().FindAllStringSubmatch(whole, -1)
	shown, commands, complete := reached(whole, goals)
	// An included file may need any rule of this one.
	if complete && len(includes) == 0 && shown != whole {
		title, text = title+", without the rules that "+strings.Join(goals, " ")+" does not name", shown
	}
	if !f.add(at, Script{File: file, Title: title, Task: true}, text, whole, err) {
		return
	}
	at = at.through(file)
	for _, include := range includes {
		for name := range strings.FieldsSeq(include[1]) {
			// An included .env holds settings, and often secrets.
			if name = strings.Trim(name, `'"`); at.first(false, name) != "" && !strings.Contains(filepath.Base(name), ".env") {
				f.recipes(at, at.path(name), goals)
			}
		}
	}
	for _, line := range commands {
		f.lines(at, subMake.Replace(strings.TrimLeft(line, " \t@+-")))
	}
}

// A passage is a line at the margin, with the indented and continued lines after it.
type passage struct {
	text           string
	targets, needs []string // empty unless it is a rule
	recipe         []string
}

func passages(text string) (all []passage) {
	for continued := false; text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		if len(all) == 0 || !continued && line != "" && !strings.ContainsAny(line[:1], " \t#\r") && !among(strings.Fields(line + " x")[0], "ifeq ifneq ifdef ifndef else endif") {
			all = append(all, passage{})
		}
		all[len(all)-1].text += text[:len(text)-len(rest)]
		continued, text = strings.HasSuffix(line, `\`), rest
	}
	for i := range all {
		lines := strings.Split(strings.ReplaceAll(all[i].text, "\\\n", " "), "\n")
		if rule := ruleLine().FindStringSubmatch(lines[0]); rule != nil && !settingLine().MatchString(lines[0]) {
			needs, inline, _ := strings.Cut(rule[2], ";")
			all[i].targets, all[i].recipe = strings.Fields(rule[1]), append(lines[1:], inline)
			all[i].needs = strings.FieldsFunc(needs, func(r rune) bool { return strings.ContainsRune(" \t\r()|&", r) })
		}
	}
	return all
}

// reached returns the text without the rules that the goals do not lead to, and the commands of those that they do.
// complete is false if a rule that was left out might run all the same.
func reached(text string, goals []string) (shown string, commands []string, complete bool) {
	if len(text) > 4*MaxText {
		return "", nil, false
	}
	all := passages(text)
	wanted := map[string]bool{}
	for _, goal := range goals {
		wanted[goal] = true
	}
	isPlain := func(p passage) bool {
		return len(p.targets) > 0 && !strings.ContainsAny(strings.Join(p.targets, ""), "%$") && !strings.HasPrefix(p.targets[0], ".")
	}
	if first := slices.IndexFunc(all, isPlain); len(goals) == 0 && first >= 0 {
		wanted[all[first].targets[0]] = true
	}
	kept, computed := make([]bool, len(all)), false
	for grew := true; grew; {
		grew = false
		for i, p := range all {
			if kept[i] || !slices.ContainsFunc(p.targets, func(target string) bool { return wanted[target] }) {
				continue
			}
			kept[i], grew, commands = true, true, append(commands, p.recipe...)
			for _, need := range p.needs {
				wanted[need], computed = true, computed || strings.ContainsAny(need, "$%*")
			}
		}
	}
	var out strings.Builder
	for i, p := range all {
		if kept[i] || !isPlain(p) {
			out.WriteString(p.text)
		}
	}
	return out.String(), commands, len(goals) > 0 && slices.Contains(kept, true) && !computed && !strings.Contains(text, "define ")
}
