package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxParsed bounds the lines that are parsed, and so how deep the parser goes.
const maxParsed = 64 << 10

// Command hides the secrets in a command line. Where a value could also decide what
// the line does, it stays: a program's name, a file written to, an operand, or a
// variable that the line goes on to use as something other than a secret.
func (h *Hider) Command(line string) string {
	// Text allows these between quotes, but in a line that another shell reads again they may part words or commands.
	values := slices.DeleteFunc(findValues(line), func(v value) bool { return strings.ContainsAny(line[v.start:v.end], " \t&") })
	if len(values) == 0 && !mayHoldNamedSecret(line) && !strings.ContainsAny(line, "<>") {
		return line
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line[:min(len(line), maxParsed)]), "")
	if err != nil || len(line) > maxParsed {
		// With no words to go by, only what could hardly be one is hidden.
		return h.replace(line, slices.DeleteFunc(values, func(v value) bool { return v.named != v.start && !looksRandom(line[v.start:v.end]) }))
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			values = append(values, assignedSecret(line, node)...)
		case *syntax.Stmt:
			values = append(values, writtenSecrets(line, node)...)
		}
	}
	for node := range syntax.Preorder(file) {
		values = slices.DeleteFunc(values, func(v value) bool { return decides(line, node, v) })
	}
	// A key's shape says enough of it, wherever it is used.
	reused := map[string]bool{}
	return h.replace(line, slices.DeleteFunc(values, func(v value) bool {
		name, _, assigned := strings.Cut(line[v.named:v.start], "=")
		if _, known := reused[name]; assigned && !known {
			reused[name] = len(reused) > maxVariables || usedOpenly(line, name)
		}
		return assigned && reused[name]
	}))
}

// maxVariables bounds the passes over one line.
const maxVariables = 100

// assignedSecret finds a quoted value, which may hold any character.
func assignedSecret(line string, assign *syntax.Assign) []value {
	if assign.Name == nil || assign.Value == nil || len(assign.Value.Parts) != 1 || !isSecretName(assign.Name.Value) {
		return nil
	}
	start, end := int(assign.Value.Pos().Offset())+1, int(assign.Value.End().Offset())-1
	if start >= end || line[start-1] != '\'' && (line[start-1] != '"' || line[end] != '"' || strings.ContainsAny(line[start:end], "$`")) ||
		strings.Contains(line[start:end], "\n") || !(setting{name: assign.Name.Value, lead: "='", value: line[start:end]}).isSecret() {
		return nil
	}
	return []value{{int(assign.Pos().Offset()), start, end}}
}

// writtenSecrets finds the settings that echo, printf or a here-document puts into a file such as .env.
func writtenSecrets(line string, statement *syntax.Stmt) (values []value) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || !slices.Contains([]string{"echo", "printf", "cat", "tee", "apply_patch"}, call.Args[0].Lit()) {
		return nil
	}
	source := func(word *syntax.Word) string { return line[word.Pos().Offset():word.End().Offset()] }
	var texts []*syntax.Word
	var files []string
	for _, word := range call.Args[1:] {
		if call.Args[0].Lit() == "tee" {
			files = append(files, source(word))
		} else if call.Args[0].Lit() != "cat" {
			texts = append(texts, word)
		}
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc == nil {
			files = append(files, source(redirect.Word))
			continue
		}
		texts = append(texts, redirect.Hdoc)
		for row := range strings.Lines(source(redirect.Hdoc)) {
			if _, file, isHeader := strings.Cut(row, " File: "); isHeader {
				files = append(files, file)
			}
		}
	}
	if !slices.ContainsFunc(files, func(file string) bool { return holdsOnlySecrets(strings.Trim(file, "\"' \r\n")) }) {
		return nil
	}
	for _, word := range texts {
		from := int(word.Pos().Offset())
		for _, at := range plainSetting().FindAllStringSubmatchIndex(source(word), -1) {
			if found := line[from+at[4] : from+at[5]]; !isSwitch(found) {
				values = append(values, value{from + at[2], from + at[4], from + at[5]})
			}
		}
	}
	return values
}

var plainSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^["'+ -]?|\\n|export )([A-Z][A-Z0-9_]*)=["']?([\w+/=.:@%?!#-]+)`)
})

// decides reports whether v is, in this node, more than a value handed to a program.
func decides(line string, node syntax.Node, v value) bool {
	has := func(word *syntax.Word, at int) bool {
		return word != nil && int(word.Pos().Offset()) <= at && at < int(word.End().Offset())
	}
	switch node := node.(type) {
	case *syntax.Redirect:
		return node.Op != syntax.WordHdoc && has(node.Word, v.start) && v.named != v.start
	case *syntax.CallExpr:
		at := slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return has(word, v.start) })
		if at <= 0 || has(node.Args[at], v.named) {
			return at == 0
		}
		// A word of its own is a secret only after a flag that is sure to take it.
		flag := node.Args[at-1].Lit()
		afterOptions := slices.ContainsFunc(node.Args[:at], func(word *syntax.Word) bool { return word.Lit() == "--" })
		mayBeValue := at > 1 && len(node.Args[at-2].Lit()) == 2 && node.Args[at-2].Lit()[0] == '-'
		// These are matched from the program's name on, so the value's place in the command is known.
		isLoginFlag := slices.ContainsFunc(strings.Fields("curl mysql mariadb sshpass redis-cli docker podman az gh echo"), func(program string) bool {
			rest, starts := strings.CutPrefix(line[v.named:v.start], program)
			return starts && strings.Contains(rest, " ") && !strings.HasSuffix(rest, ": ")
		})
		return !isLoginFlag && !looksRandom(line[v.start:v.end]) && (!strings.HasPrefix(flag, "-") || afterOptions || mayBeValue)
	}
	return false
}

func looksRandom(word string) bool {
	const shortest = 16
	return len(word) >= shortest && strings.ContainsAny(word, digits) && strings.ToLower(word) != strings.ToUpper(word)
}

// usedOpenly reports whether the line reads a variable in a place where no secret goes.
func usedOpenly(line, name string) bool {
	const probe = "pr0bepr0bepr0be"
	name = regexp.QuoteMeta(name)
	probed := regexp.MustCompile(`\$\{`+name+`\b\}?|\$`+name+`\b|(?:printenv\s+|\w=)`+name+`\b`).ReplaceAllLiteralString(line, probe)
	return strings.Contains(new(Hider).Text(probed), probe)
}
