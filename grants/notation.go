package grants

import (
	"strings"
	"time"

	"example.com/assent/grants/internal/duration"
	"example.com/assent/grants/internal/shell"
)

// ParseDuration reads a length of time above zero as a team file has it: 90m, 1h30m, 1.5h, 7d or "2 weeks".
func ParseDuration(text string) (time.Duration, error) { return duration.Parse(text) }

// ShellLine writes words as one line, quoting those that a shell would split or expand.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shell.Quote(word)
	}
	return strings.Join(quoted, " ")
}
