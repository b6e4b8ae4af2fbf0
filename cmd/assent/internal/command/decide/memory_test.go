package decide

import (
	"testing"
	"time"
)

func FuzzExpiry(f *testing.F) {
	for _, seed := range []string{"30d", "12h", "2999-06-30", "-1h", "0d", "99999999d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before := time.Now().Add(-time.Second)
		if e := new(expiry); e.Set(text) == nil && !e.After(before) {
			t.Fatalf("%q ends at %s", text, e.Time)
		}
	})
}
