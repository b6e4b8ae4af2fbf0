package when

import (
	"testing"
	"time"
)

func TestMoments(t *testing.T) {
	now := time.Date(2026, 5, 8, 12, 0, 0, 0, time.FixedZone("", 2*3600))
	for text, want := range map[string]string{
		"90m": "2026-05-08T08:30:00Z", "7d": "2026-05-01T10:00:00Z", "2026-05-01": "2026-04-30T22:00:00Z",
		"2026-05-01 14:30": "2026-05-01T12:30:00Z", "2026-05-01 14:30:05": "2026-05-01T12:30:05Z", "2026-05-01T14:30:00Z": "2026-05-01T14:30:00Z",
		"": "", "7": "", "-1h": "", "0d": "", "999999999d": "", "2026-13-01": "",
	} {
		got, err := parseMoment(text, now)
		if (err != nil) != (want == "") || err == nil && got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzSpan(f *testing.F) {
	for _, seed := range []string{"30d", "36h", "1.5h", "106752d", "d", "+1d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, again Span
		if first.Set(text) != nil {
			return
		}
		if err := again.Set(first.String()); err != nil || again != first || first <= 0 {
			t.Errorf("%q reads as %v, which reads as %v: %v", text, &first, &again, err)
		}
	})
}
