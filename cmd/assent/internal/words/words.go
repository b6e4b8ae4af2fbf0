// Package words puts codes into the everyday words that people read. JSON keeps the codes.
package words

import (
	"strings"

	"example.com/assent/approve"
)

// WhoDidIt says who is behind a line of the log. Only a passkey's signature may read as a person's.
func WhoDidIt(by, how string) string {
	if how == "seen" {
		return "signed with a passkey by " + by
	}
	for _, start := range []string{"A program ", "Agent ", "The "} {
		if rest, ok := strings.CutPrefix(by, start); ok {
			by = strings.ToLower(start) + rest
		}
	}
	return "reported by " + by
}

// Reason says in a few words why something was refused.
func Reason(reason approve.Reason) string {
	switch reason {
	case approve.NotListed:
		return "no rule allows it"
	case approve.Stale:
		return "out of date"
	case approve.Envelope:
		return "over the team's limits"
	case approve.UnknownSeat:
		return "unknown seat"
	case approve.RolledBack:
		return "the record went back"
	default:
		return string(reason)
	}
}
