package starter

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/dialect"
	"example.com/assent/grants/internal/permissions"
)

// MayAskAbout reports whether an ask rule of the file could apply to a command line. It errs
// towards yes: a rule's words may stand anywhere in the line, and a rule that is not understood counts.
// So does a rule for a shell, since Codex holds a line that it cannot split against the shell that runs it.
func (s Settings) MayAskAbout(line string) bool {
	bare := strings.NewReplacer("\\\n", "", `'`, "", `"`, "", `\`, "", "*", " ").Replace
	line = bare(line)
	fits := func(p dialect.Pattern) bool {
		words := strings.Fields(bare(p.Match))
		return p.Kind != "shell" || !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) }) ||
			slices.Contains([]string{"sh", "bash", "zsh", "dash", "pwsh"}, path.Base(words[0]))
	}
	rules, err := permissions.Read(s.Name, s.Text, s.InRepository)
	return err != nil || slices.ContainsFunc(rules, func(rule permissions.Rule) bool {
		return rule.List == "" || rule.List == permissions.Ask && (rule.Left != "" || slices.ContainsFunc(rule.Patterns, fits))
	})
}
