// Package duration is the one grammar for lengths of time, in team files and in flags.
package duration

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Parse reads a length of time above zero: numbers with their units, such as 90m, 1h30m, 1.5h or "2 days".
func Parse(text string) (time.Duration, error) {
	var total time.Duration
	for rest := strings.TrimPrefix(text, "+"); rest != ""; {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		number := rest[:len(rest)-len(afterNumber)]
		rest = strings.TrimLeft(afterNumber, "abcdefghijklmnopqrstuvwxyzµμ ")
		unit, times := inStandardUnit(strings.TrimSpace(afterNumber[:len(afterNumber)-len(rest)]))
		part, err := time.ParseDuration(number + unit)
		if err != nil || unit == "" || part > (math.MaxInt64-total)/times {
			total = 0
			break
		}
		total += part * times
	}
	if total == 0 {
		return 0, fmt.Errorf("%q is not a length of time above zero with its unit, such as 90m, 8h or 30d", text)
	}
	return total, nil
}

// inStandardUnit gives a unit as a multiple of one that package time knows.
func inStandardUnit(name string) (unit string, times time.Duration) {
	switch name {
	case "sec", "secs", "second", "seconds":
		return "s", 1
	case "min", "mins", "minute", "minutes":
		return "m", 1
	case "hr", "hrs", "hour", "hours":
		return "h", 1
	case "d", "day", "days":
		return "h", 24
	case "w", "week", "weeks":
		return "h", 7 * 24
	}
	return name, 1
}
