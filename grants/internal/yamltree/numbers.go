package yamltree

import (
	"strconv"
	"strings"
	"time"

	"example.com/assent/grants/internal/duration"
)

const (
	digits      = "0123456789"
	maxCount    = 1_000_000_000
	maxDuration = 3650 * 24 * time.Hour
	hintLimit   = "Write a number from 1 to 1000000000 without separators, or leave the key out for no limit."
)

// Count reads a positive whole number.
func (r *Reader) Count(n Node) int64 {
	text := r.Line(n)
	value, ok := whole(strings.TrimSuffix(text, ".0"))
	if !ok || value == 0 {
		r.Fail(n, hintLimit, "%s needs a positive whole number, not %q", n.label(), text)
	}
	return value
}

// whole refuses a leading zero, which some YAML readers take for octal.
func whole(text string) (int64, bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "+"), "_", "")
	value, err := strconv.ParseUint(text, 10, 32)
	return int64(value), err == nil && value <= maxCount && (text == "0" || text[0] != '0')
}

// Millionths reads a positive amount of money.
func (r *Reader) Millionths(n Node) int64 {
	text := r.Line(n)
	units, fraction, _ := strings.Cut(strings.TrimPrefix(text, "$"), ".")
	value, ok := whole(units)
	parts, err := strconv.ParseUint((fraction + "000000")[:6], 10, 32)
	value = value*1_000_000 + int64(parts)
	switch {
	case !ok || err != nil || len(fraction) > 6 || value == 0:
		r.Fail(n, "Write it as 50 or 12.50, or leave the key out for no limit.", "%s needs a positive amount, not %q", n.label(), text)
	case len(fraction) == 3 && units != "0" && len(units) <= 3:
		r.Fail(n, "Write "+units+fraction+" or "+text+"0.", "the point in %q could mark thousands or decimals", text)
	}
	return value
}

// Seconds reads a length of time such as 90m, 1h30m, 1.5h or "2 days".
func (r *Reader) Seconds(n Node) int64 {
	text := r.Line(n)
	if strings.Trim(text, digits+".") == "" {
		r.Fail(n, "Write "+text+"h for hours, "+text+"m for minutes or "+text+"d for days.", "%s has no unit", n.label())
	}
	length, err := duration.Parse(strings.ToLower(text))
	if err != nil || length < time.Second || length > maxDuration {
		r.Fail(n, "Write it as 90m, 24h or 7d, or leave the key out for no limit.", "%s needs a time from 1s to 3650d, not %q", n.label(), text)
		return 0
	}
	return int64(length.Round(time.Second) / time.Second)
}
