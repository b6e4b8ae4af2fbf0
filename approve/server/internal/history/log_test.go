package history

import (
	"testing"
)

func FuzzLogCursor(f *testing.F) {
	for _, seed := range []string{"0.0", "12.345", "-1.2", "1.2.3", "01.2", "99999999999999999999.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseLogCursor(text); err == nil && (c.String() != text || c.ledger < 0 || c.activity < 0) {
			t.Errorf("%q reads as %v", text, c)
		}
	})
}
