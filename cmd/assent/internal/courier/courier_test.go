package courier

import "testing"

func TestContactIsOneThatAppleTakes(t *testing.T) {
	for _, c := range []struct{ chosen, origin, want string }{
		{"", "https://assent.example.org", "https://assent.example.org"},
		{"", "http://localhost:4747", "mailto:assent@example.com"},
		{"", "https://localhost:4747", "mailto:assent@example.com"},
		{"ops@example.org", "http://localhost:4747", "mailto:ops@example.org"},
		{"mailto:ops@example.org", "https://assent.example.org", "mailto:ops@example.org"},
	} {
		if got := contact(c.chosen, c.origin); got != c.want {
			t.Errorf("contact(%q, %q) = %q, want %q", c.chosen, c.origin, got, c.want)
		}
	}
}
