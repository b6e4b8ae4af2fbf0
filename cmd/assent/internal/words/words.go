// Package words puts codes into the everyday words that people read. JSON keeps the codes.
package words

import "example.com/assent/approve"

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
