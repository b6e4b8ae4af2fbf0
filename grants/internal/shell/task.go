package shell

import (
	"path"
	"slices"
	"strings"
)

// AnalyseTask is Analyse for the text of a script or task, with name as $0 and args as $1 and on.
// It keeps only the doubts that point at something: nearly every script has a word that only running would tell.
func AnalyseTask(text, name string, args []Word, start Start, host Host) *Command {
	top := &Command{}
	w := &walker{recorder: recorder{host: host, start: start, top: top, into: top}, task: true}
	s := w.newShell([]string{start.Dir})
	if s.args = args; name != "" {
		s.vars["0"] = name
		text = strings.NewReplacer("${BASH_SOURCE[0]}", "${0}", "${BASH_SOURCE}", "${0}", "$BASH_SOURCE", "${0}").Replace(text)
	}
	w.script(text, s)
	w.callUncalled()
	top.Each(func(c *Command) {
		c.Doubts = slices.DeleteFunc(c.Doubts, func(why string) bool {
			return slices.ContainsFunc([]string{"which ", "where ", "whether ", "“shopt”", "“hash”", "it may run a command hidden"},
				func(vague string) bool { return strings.HasPrefix(why, vague) })
		})
	})
	return top
}

// ownFolder knows how scripts find their folder: $(dirname "$0"), and $(cd … && pwd) around it.
func ownFolder(ran []*Command) (string, bool) {
	ran = slices.DeleteFunc(slices.Clone(ran), func(c *Command) bool { return len(c.Words) == 0 })
	if len(ran) == 0 || slices.ContainsFunc(ran, func(c *Command) bool { return !among(c.Program(), "dirname cd pwd") }) {
		return "", false
	}
	last := ran[len(ran)-1]
	if names := operands(last.Words[1:], ""); last.Program() == "dirname" && len(names) == 1 {
		return path.Dir(strings.TrimSuffix(names[0].Text, "/")), !names[0].Unknown
	}
	return last.Dir, last.Program() == "pwd" && last.Dir != ""
}

// Args spells the words for a machine that looks for the task, with "$" for one that is unknown.
// Make takes variables from its environment, so those of the line go among its words.
func (c *Command) Args() []string {
	args := texts(c.Words)
	for i, word := range c.Words {
		if word.Unknown {
			args[i] = "$"
		}
	}
	if among(c.Program(), "make gmake") {
		for _, variable := range c.vars {
			name, value, _ := strings.Cut(variable.Text, "=")
			if variable.Unknown {
				value = "$(UNKNOWN)"
			}
			args = append(args, name+"?="+value)
		}
	}
	return args
}

// WordsOf reverses Args.
func WordsOf(args []string) []Word {
	words := Known(args...)
	for i := range words {
		words[i].Unknown = args[i] == "$"
	}
	return words
}
