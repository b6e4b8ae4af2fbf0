package shell

import (
	"path"
	"slices"
	"strings"
)

// Match says whether an ask or deny rule catches a command.
type Match int

// Maybe means that it depends on a word that cannot be known without running it.
const (
	No Match = iota
	Maybe
	Yes
)

// Catches matches generously: through paths and assignments, with options before
// the subcommand, in any order and under their other names.
func (r *Rule) Catches(c *Command) Match {
	program := c.Program()
	if len(c.Words) > 1 && c.Words[0].Unknown && len(r.tokens) > 1 && len(r.tokens[0][0]) == 1 && allKnown(c.Words[1:]) {
		// Behind a wrapper that is not known, "$TOOL push" may be "git push".
		supposed := Command{Words: append(Known(r.tokens[0][0][0]), c.Words[1:]...), vars: c.vars}
		return min(r.Catches(&supposed), Maybe)
	}
	if program == "" || !r.namesProgram(program) || !r.varsAreSet(c) || r.needsDashes && !c.hasDashes() {
		return No
	}
	m := matcher{program: program, anyOrder: among(program, anyOrder), open: r.open}
	m.readArguments(c.Words)
	if m.matches(r.tokens[1:]) {
		return Yes
	}
	if m.suppose = true; m.uncertain && m.matches(r.tokens[1:]) {
		return Maybe
	}
	return No
}

func (r *Rule) namesProgram(program string) bool {
	family := Family(program)
	for _, pieces := range r.program {
		if matchPieces(pieces, program) || len(pieces) == 1 && (strings.EqualFold(pieces[0], program) || Family(pieces[0]) == family) {
			return true
		}
	}
	return false
}

func (t token) withoutFolders() (names token) {
	for _, pieces := range t {
		for i, piece := range slices.Backward(pieces) {
			if slash := strings.LastIndexByte(piece, '/'); slash >= 0 {
				pieces = append([]string{piece[slash+1:]}, pieces[i+1:]...)
				break
			}
		}
		names = append(names, pieces)
	}
	return names
}

type argument struct {
	Word
	option bool
	value  bool // it may be the value of the option before it
	text   bool // it is certainly such a value, or follows "--"
	early  bool // it comes before what is known to be the subcommand
}

type matcher struct {
	program   string
	args      []argument
	anyOrder  bool
	open      bool
	uncertain bool // some argument is not known
	suppose   bool // take unknown arguments to be whatever matches
	tries     int
}

func (m *matcher) readArguments(words []Word) {
	subcommand := 0
	if m.program == "git" {
		subcommand = gitSubcommand(words)
	}
	m.args = make([]argument, 0, len(words))
	ended := false
	for i := 1; i < len(words); i++ {
		word, previous := words[i], words[i-1]
		m.uncertain = m.uncertain || word.Unknown || word.wildcard != ""
		// npm hands what follows "--" to a script, as options.
		if word.Text == "--" && !ended {
			ended = m.anyOrder || m.program == "git"
			continue
		}
		arg := argument{Word: word, text: ended, early: i < subcommand}
		afterOption := !ended && isOption(previous) && !strings.Contains(previous.Text, "=")
		if afterOption && (m.takesText(previous.Text) || arg.early && among(previous.Text, gitValued)) {
			arg.text = true
		}
		arg.option = !arg.text && (isOption(word) || m.program == "cargo" && strings.HasPrefix(word.Text, "+"))
		arg.value = afterOption && i != subcommand
		m.args = append(m.args, arg)
	}
}

func (m *matcher) takesText(option string) bool {
	switch m.program {
	case "git":
		return among(option, "-m -am --message --grep --author")
	case "gh", "glab":
		return among(option, "--title --body --jq --search")
	case "find":
		return among(option, "-name -iname -path -ipath -regex -newer")
	}
	return false
}

// matches finds each of the rule's options, and then its operands.
func (m *matcher) matches(tokens []token) bool {
	var all, apart []token
	for i, t := range tokens {
		if t.isOption() {
			if !m.hasOption(t) {
				return false
			}
			continue
		}
		all = append(all, t)
		if i == 0 || !tokens[i-1].isOption() || !m.hasValue(tokens[i-1], t) {
			apart = append(apart, t)
		}
	}
	m.tries = 0
	return m.hasOperands(all, m.args, m.anyOrder) || len(apart) < len(all) && m.hasOperands(apart, m.args, m.anyOrder)
}

// maxTries bounds backtracking. A rule that needs more is taken as a possible match.
const maxTries = 50000

func (m *matcher) hasOperands(tokens []token, args []argument, gap bool) bool {
	if m.tries += 1 + len(args); m.tries > maxTries {
		m.uncertain = true
		return m.suppose
	}
	if len(tokens) == 0 {
		return m.open || m.anyOrder && len(args) < len(m.args) || !slices.ContainsFunc(args, func(arg argument) bool {
			return !arg.option && !arg.value && (!m.suppose || !arg.Splits)
		})
	}
	if tokens[0].isStar() {
		return m.hasOperands(tokens[1:], args, true)
	}
	for i, arg := range args {
		if m.suppose && arg.Splits && (arg.Prefix == "" || !m.anyOrder) {
			return true
		}
		// After "git push", a branch or remote may stand anywhere.
		gapNext := m.anyOrder || m.program == "git" && arg.Text == "push"
		if !arg.option && !arg.early && m.is(tokens[0], arg.Word) && m.hasOperands(tokens[1:], args[i+1:], gapNext) {
			return true
		}
		if !gap && !arg.option && !arg.value && (!m.suppose || !mayBeOption(arg)) {
			break
		}
	}
	return false
}

func mayBeOption(arg argument) bool {
	return arg.Unknown && (arg.Splits || !arg.text && (arg.Prefix == "" || arg.Prefix[0] == '-'))
}

// is reports whether the word is, or is supposed to be, what the token names.
func (m *matcher) is(t token, word Word) bool {
	if word.Unknown {
		return m.suppose && slices.ContainsFunc(t, func(pieces []string) bool {
			return strings.HasPrefix(pieces[0], word.Prefix) || len(pieces) > 1 && strings.HasPrefix(word.Prefix, pieces[0])
		})
	}
	if t.matches(word.Text) || word.fromHome != "" && t.matches(path.Clean(word.fromHome)) {
		return true
	}
	if slices.ContainsFunc(m.subcommandSynonyms(word.Text), t.matches) {
		return true
	}
	if colon := strings.LastIndexAny(word.Text, ":+"); m.program == "git" && t.matches(strings.TrimPrefix(word.Text[colon+1:], "refs/heads/")) {
		return true
	}
	return slices.ContainsFunc(t, func(pieces []string) bool {
		if m.suppose && word.wildcard != "" {
			if ok, _ := path.Match(word.wildcard, pieces[0]); ok {
				return true
			}
		}
		return len(pieces) == 1 && word.Text != "" && path.Clean(pieces[0]) == path.Clean(word.Text)
	})
}

func (m *matcher) hasOption(t token) bool {
	if m.suppose && slices.ContainsFunc(m.args, mayBeOption) {
		return true
	}
	for _, pieces := range t {
		if slices.ContainsFunc(m.args, func(arg argument) bool { return arg.option && matchPieces(pieces, arg.Text) }) {
			return true
		}
		name, value, valued := strings.Cut(pieces[0], "=")
		switch {
		case valued:
			if m.hasValue(token{{name}}, token{append([]string{value}, pieces[1:]...)}) {
				return true
			}
		case len(pieces) == 1 && m.hasSpelling(name):
			return true
		}
	}
	return false
}

// hasSpelling finds an option, or every letter of a cluster such as -rf.
func (m *matcher) hasSpelling(option string) bool {
	if m.program == "git" && option == "-D" && m.hasSpelling("-df") {
		return true
	}
	if m.program == "git" && option == "--no-verify" && m.commitsUnverified() {
		return true
	}
	if len(option) < 3 || len(option) > 5 || option[1] == '-' || among(m.program, longDash) {
		return m.hasAnyOf(synonyms(m.program, option))
	}
	for _, letter := range option[1:] {
		if !m.hasAnyOf(synonyms(m.program, "-"+string(letter))) {
			return false
		}
	}
	return true
}

// commitsUnverified finds the -n of git commit, which is not in the value of another letter, as in -uno.
func (m *matcher) commitsUnverified() bool {
	return slices.ContainsFunc(m.args, func(arg argument) bool { return arg.Text == "commit" && !arg.text }) &&
		slices.ContainsFunc(m.args, func(arg argument) bool {
			at := strings.IndexAny(arg.Text, "nmFCcutS")
			return arg.option && !strings.HasPrefix(arg.Text, "--") && at > 0 && arg.Text[at] == 'n'
		})
}

func (m *matcher) hasAnyOf(options string) bool {
	for option := range strings.FieldsSeq(options) {
		if slices.ContainsFunc(m.args, func(arg argument) bool { return m.spells(arg, option) }) {
			return true
		}
	}
	return false
}

func (m *matcher) spells(arg argument, option string) bool {
	if option == "+" { // git push +main forces
		return !arg.text && strings.HasPrefix(arg.Text, "+")
	}
	name, _, _ := strings.Cut(arg.Text, "=")
	switch {
	case !arg.option || arg.Unknown && !strings.HasPrefix(arg.Prefix, name):
		return false
	case among(m.program, longDash):
		return strings.TrimLeft(name, "-") == strings.TrimLeft(option, "-")
	case strings.HasPrefix(name, "--"):
		return len(name) > 3 && strings.HasPrefix(option, name)
	}
	return name == option || len(option) == 2 && strings.Contains(name[1:], option[1:])
}

// hasValue finds an option with its value: -X POST, -XPOST or --request=POST.
func (m *matcher) hasValue(option, value token) bool {
	for i, arg := range m.args {
		if !arg.option {
			continue
		}
		name, attached, _ := strings.Cut(arg.Text, "=")
		if attached == "" && !strings.HasPrefix(name, "--") && len(name) > 2 && !among(m.program, longDash) {
			name, attached = name[:2], name[2:]
		}
		if !slices.ContainsFunc(strings.Fields(synonyms(m.program, name)), option.matches) {
			continue
		}
		if attached != "" && m.is(value, Word{Text: attached, Unknown: arg.Unknown}) || attached == "" && i+1 < len(m.args) && m.is(value, m.args[i+1].Word) {
			return true
		}
	}
	return false
}

// subcommandSynonyms lists the other names of a package manager's subcommand.
func (m *matcher) subcommandSynonyms(word string) []string {
	installs := "install i" // with no package named, it adds none
	if slices.ContainsFunc(m.args, func(arg argument) bool { return !arg.option && arg.Text != word }) {
		installs += " add"
	}
	for _, group := range [...]string{installs, "uninstall remove rm un"} {
		if among(m.program, "npm pnpm") && among(word, group) {
			return strings.Fields(group)
		}
	}
	return nil
}

// synonyms lists the spellings of an option, with spaces between them.
func synonyms(program, option string) string {
	var groups string
	switch program {
	case "rm", "cp":
		groups = "-r -R --recursive,-f --force"
	case "chmod", "chown":
		groups = "-R --recursive"
	case "git":
		groups = "-f --force +,-d --delete,-A --all"
	case "docker", "podman":
		groups = "-v --volumes"
	case "curl":
		groups = "-X --request,-d --data --data-raw --data-binary --json,-T --upload-file,-F --form"
	case "gh":
		groups = "-X --method"
	case "kubectl", "helm":
		groups = "-n --namespace"
	case "npm", "pnpm":
		groups = "-g --global"
	}
	for group := range strings.SplitSeq(groups, ",") {
		if among(option, group) {
			return group
		}
	}
	return option
}
