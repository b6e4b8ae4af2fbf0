package listen

import "testing"

func TestThePageApartIsRemembered(t *testing.T) {
	apart := Settings{URL: "https://ada.github.io", Page: "https://ada.github.io/assent/", Relay: PublicRelay}
	own := apart
	own.Relay = "https://ntfy.example.org"
	moved := own
	moved.URL = "https://box.example.org"
	for _, c := range []struct {
		before Settings
		flags  Flags
		want   Settings
		apart  bool
	}{
		{Settings{}, Flags{Page: "https://Ada.github.io/assent"}, apart, true},
		{Settings{}, Flags{Page: "https://ada.github.io/assent/index.html", Relay: "https://NTFY.example.org/"}, own, true},
		{Settings{URL: "https://box.example.org", HTTPS: ":443"}, Flags{Page: apart.Page}, apart, true},
		{own, Flags{}, own, true},
		{own, Flags{Page: own.Page}, own, true},
		{apart, Flags{Relay: own.Relay}, own, true},
		{own, Flags{URL: moved.URL}, moved, false},
		{moved, Flags{Relay: "none"}, Settings{URL: moved.URL}, false},
		{own, Flags{Relay: "none"}, Settings{}, false},
	} {
		if got, err := c.before.With(c.flags); got != c.want || got.Apart() != c.apart || err != nil {
			t.Errorf("%+v with %+v: got %+v, %v; want %+v", c.before, c.flags, got, err, c.want)
		}
	}
	for _, bad := range []Flags{
		{Relay: PublicRelay}, {Page: "ada.github.io"}, {Page: "http://ada.github.io/"}, {Page: "https://github.io/"},
		{Page: apart.Page + "#key"}, {Page: apart.Page + "../x"}, {Page: apart.Page, URL: moved.URL}, {Page: apart.Page, Relay: "none"},
		{Page: apart.Page, Relay: "ntfy.sh"}, {Page: apart.Page, Relay: "http://ntfy.sh"}, {Page: apart.Page, Relay: "https://ntfy.sh/topic"},
		{Page: apart.Page, Relay: "https://a;b"},
	} {
		if got, err := (Settings{}).With(bad); err == nil {
			t.Errorf("%+v was taken as %+v", bad, got)
		}
	}
}
