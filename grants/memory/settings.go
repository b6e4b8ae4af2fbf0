// Package memory decides what a team remembers and which seat is told it.
//
// An entry is one fact in plain text. It counts only once accepted, and only
// while the text kept with the project is the text that was accepted. Memory is
// never authority: nothing that decides what a seat may do reads it. Nothing
// here reads a clock or a file.
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A seat's clearance and an entry's visibility are one of these.
const (
	Public  = "public"
	Private = "private"
)

const (
	everySeat     = "*"
	day           = 24 * 60 * 60
	defaultReview = 90 * day
	maxReview     = 3650 * day
	defaultLimit  = 8000
	minLimit      = 500
	maxLimit      = 64000
)

// Settings is the memory section of a team file.
type Settings struct {
	// Propose names the seats that may propose; "*" is every seat. Nil means
	// the default, every seat; an empty list means none.
	Propose []string `json:"propose"`
	// Limit is the size of a brief, in bytes.
	Limit int `json:"limit"`
	// Review is the age at which an entry is offered for removal, in seconds.
	Review int64 `json:"review"`
}

// Resolved returns the settings with their defaults written out, as they are signed.
func (s Settings) Resolved() Settings {
	if s.Propose == nil {
		s.Propose = []string{everySeat}
	}
	s.Limit = cmp.Or(s.Limit, defaultLimit)
	s.Review = cmp.Or(s.Review, defaultReview)
	return s
}

// Validate reports the first fault of the settings for a team with these seats.
func (s Settings) Validate(seats []string) error {
	s = s.Resolved()
	for _, name := range s.Propose {
		if name != everySeat && !slices.Contains(seats, name) {
			return fmt.Errorf("propose names %q, which is not a seat of this team", name)
		}
	}
	if s.Limit < minLimit || s.Limit > maxLimit {
		return fmt.Errorf("limit must be from %d to %d bytes", minLimit, maxLimit)
	}
	if s.Review < 1 || s.Review > maxReview {
		return errors.New("review must be from 1 second to 3650 days")
	}
	return nil
}

// MayPropose reports whether the seat may propose entries.
func (s Settings) MayPropose(seat string) bool {
	allowed := s.Resolved().Propose
	return slices.Contains(allowed, everySeat) || slices.Contains(allowed, seat)
}

// String says every setting, for the person who signs them.
func (s Settings) String() string {
	s = s.Resolved()
	who := cmp.Or(strings.Join(s.Propose, ", "), "no seat")
	if slices.Contains(s.Propose, everySeat) {
		who = "every seat"
	}
	age := fmt.Sprintf("%d seconds", s.Review)
	if s.Review%day == 0 {
		age = fmt.Sprintf("%d days", s.Review/day)
	}
	return fmt.Sprintf("%s may propose; a brief holds %d bytes; entries are offered for removal after %s", who, s.Limit, age)
}
