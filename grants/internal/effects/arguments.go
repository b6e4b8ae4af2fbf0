package effects

import (
	"net/url"
	"slices"
	"strings"

	"example.com/assent/grants/internal/shell"
)

// arguments is a command as rows see it.
type arguments struct {
	command  *shell.Command
	line     string
	operands []operand
	// options has each one by its name, and again as name=value if it has a value.
	options []string
	joined  string
}

type operand struct {
	text string
	at   int // its place among the command's words
}

// readArguments tells options from operands. valued lists the options that take a value.
func readArguments(c *shell.Command, line string, valued []string) *arguments {
	a := &arguments{command: c, line: line}
	ended := false
	for at := 1; at < len(c.Words); at++ {
		text := c.Words[at].Text
		switch {
		case text == "--" && !ended:
			ended = true
		case ended || len(text) < 2 || text[0] != '-' && !slices.Contains(valued, text):
			a.operands = append(a.operands, operand{text, at})
		default:
			if name := a.readOption(text, valued); name != "" && at+1 < len(c.Words) {
				at++
				a.options = append(a.options, name+"="+c.Words[at].Text)
			}
		}
	}
	return a
}

// readOption notes an option or a cluster of them, and returns the one that takes the next word, if any.
func (a *arguments) readOption(text string, valued []string) string {
	name, _, _ := strings.Cut(text, "=")
	a.options = append(a.options, name, text)
	if slices.Contains(valued, text) {
		return text
	}
	if strings.HasPrefix(text, "--") || slices.Contains(valued, name) {
		return ""
	}
	const longestCluster = 8
	for i := 1; i < min(len(name), longestCluster); i++ {
		letter := "-" + text[i:i+1]
		a.options = append(a.options, letter)
		if !slices.Contains(valued, letter) {
			continue
		}
		if i+1 == len(text) {
			return letter
		}
		a.options = append(a.options, letter+"="+text[i+1:])
		break
	}
	return ""
}

// text is the command's words, and then its here-document or the code that it is given.
func (a *arguments) text() string {
	if a.command.Code != "" {
		return a.command.Code
	}
	if a.joined == "" {
		var texts []string
		for _, word := range a.command.Words {
			texts = append(texts, word.Text)
		}
		if a.joined = strings.Join(texts, " "); a.command.Input != nil {
			a.joined += "\n" + a.command.Input.Text
		}
	}
	return a.joined
}

// staysLocal reports whether there are operands, and each is an address on this machine.
func (a *arguments) staysLocal() bool {
	return len(a.operands) > 0 && !slices.ContainsFunc(a.operands, func(o operand) bool { return !isLocal(o.text) })
}

// namesRemote reports whether a word has the URL of another machine in it.
func (a *arguments) namesRemote() bool {
	return slices.ContainsFunc(a.command.Words, func(word shell.Word) bool {
		scheme, address, isURL := strings.Cut(word.Text, "://")
		return isURL && !strings.HasSuffix(scheme, "file") && !isLocal(address)
	})
}

func isLocal(address string) bool {
	if _, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(address[:len(address)-len(rest)-len("://")], "/.$") {
		address = rest
	}
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	// The port is often a variable.
	if host, _, ok := strings.Cut(address, ":$"); ok && !strings.Contains(address, "@") {
		address = host
	}
	parsed, err := url.Parse("http://" + strings.Replace(address, ":NUMBER", "", 1))
	return err == nil && (slices.Contains([]string{"localhost", "127.0.0.1", "0.0.0.0", "::1", "host.docker.internal"}, parsed.Hostname()) || strings.HasSuffix(parsed.Hostname(), ".localhost"))
}
