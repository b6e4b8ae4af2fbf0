// Package when reads times and lengths of time from flags, as people write them.
package when

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"example.com/assent/grants"
)

const day = 24 * time.Hour

// A Span is a flag for a length of time above zero, which may be in days.
type Span time.Duration

func (s *Span) Type() string { return "duration" }

func (s *Span) String() string {
	switch d := time.Duration(*s); {
	case d == 0:
		return ""
	case d%day == 0:
		return strconv.FormatInt(int64(d/day), 10) + "d"
	case d%time.Hour == 0:
		return strings.TrimSuffix(d.String(), "0m0s")
	case d%time.Minute == 0:
		return strings.TrimSuffix(d.String(), "0s")
	default:
		return d.String()
	}
}

func (s *Span) Set(text string) error {
	d, err := grants.ParseDuration(text)
	if err != nil {
		return errors.New("give a length of time above zero with its unit, such as 90m, 8h or 30d")
	}
	*s = Span(d)
	return nil
}

// A Moment is a flag for a time: a date and time, local unless it says
// otherwise, or how long ago.
type Moment time.Time

func (m *Moment) Type() string { return "time" }

func (m *Moment) String() string {
	if time.Time(*m).IsZero() {
		return ""
	}
	return time.Time(*m).Format(time.RFC3339)
}

func (m *Moment) Set(text string) error {
	t, err := parseMoment(strings.TrimSpace(text), time.Now())
	*m = Moment(t)
	return err
}

// Midnight is when the day of a time began, in that time's zone.
func Midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

func parseMoment(text string, now time.Time) (time.Time, error) {
	switch strings.ToLower(text) {
	case "today":
		return Midnight(now), nil
	case "yesterday":
		return Midnight(now).AddDate(0, 0, -1), nil
	}
	var ago Span
	if ago.Set(text) == nil {
		return now.Add(-time.Duration(ago)), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New(`give how long ago, such as 2h or 7d, or a time such as today, yesterday, 2026-05-01 or "2026-05-01 14:30"`)
}
