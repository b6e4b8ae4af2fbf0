package duration

import (
	"fmt"
	"strings"
)

// InWords spells a number of seconds exactly, as in "1 hour 30 minutes".
func InWords(seconds int64) string {
	var parts []string
	for _, unit := range []struct {
		name    string
		seconds int64
	}{{"day", 24 * 3600}, {"hour", 3600}, {"minute", 60}, {"second", 1}} {
		switch count := seconds / unit.seconds; {
		case count == 1:
			parts = append(parts, "1 "+unit.name)
		case count > 1:
			parts = append(parts, fmt.Sprintf("%d %ss", count, unit.name))
		}
		seconds %= unit.seconds
	}
	if parts == nil {
		return "0 seconds"
	}
	return strings.Join(parts, " ")
}
