package duration

import "testing"

func TestInWords(t *testing.T) {
	for seconds, want := range map[int64]string{
		0: "0 seconds", 1: "1 second", 90: "1 minute 30 seconds", 3600: "1 hour", 5400: "1 hour 30 minutes", 7 * 86400: "7 days",
	} {
		if got := InWords(seconds); got != want {
			t.Errorf("%d seconds: %q, want %q", seconds, got, want)
		}
	}
}
