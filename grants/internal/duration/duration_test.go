package duration

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "1h30m": 90 * time.Minute, "1.5h": 90 * time.Minute, "1 hour 30 mins": 90 * time.Minute,
		"+1h0m0s": time.Hour, "250ms": 250 * time.Millisecond, "30d": 30 * day, "2 days": 2 * day, "0.5d": day / 2, "1w1d": 8 * day,
		"106751d": 106751 * day,
		// Refused.
		"": 0, "7": 0, "1h0": 0, "0s": 0, "-1h": 0, "d": 0, "1M": 0, "1 month": 0, "1,5h": 0, "1..5h": 0, "1h 30": 0,
		"106752d": 0, "106751d106751d": 0,
	} {
		if got, err := Parse(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}
