package shell

import (
	"path"
	"strings"
)

// maxOpening is how many words an opening has at most.
const maxOpening = 8

// Opening is how every command that the rule allows begins, as far as it spells that
// out. It is one of the [Command.Openings] of each, and so a key to look rules up by.
func (r *Rule) Opening() string {
	var opening strings.Builder
	for i, t := range r.tokens[:min(len(r.tokens), maxOpening)] {
		word := t[0][0]
		if !t.isOnly(word) || r.isLocalCurl() && i > 0 || i > 0 && strings.HasPrefix(word, "~") {
			break
		}
		if i == 0 {
			word = path.Base(word)
		}
		opening.WriteString(word + "\x00")
	}
	return opening.String()
}

// Openings lists the openings of all rules that could allow c.
func (c *Command) Openings() []string {
	openings := []string{""}
	if len(c.Words) == 0 {
		return openings
	}
	// A program that is named by its path has several spellings.
	program := c.Words[0]
	for _, name := range []string{program.Text, program.fromHome, path.Join(c.Dir, program.Text)} {
		opening := path.Base(name) + "\x00"
		if len(openings) > 1 && (name == "" || opening == openings[1]) {
			continue
		}
		openings = append(openings, opening)
		for _, word := range c.Words[1:min(len(c.Words), maxOpening)] {
			opening += word.Text + "\x00"
			openings = append(openings, opening)
		}
	}
	return openings
}
