package shown_test

import (
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/shown"
)

func TestALinkHasTheFormOfThePageThatItLeadsTo(t *testing.T) {
	const apart, direct = "https://ada.github.io", "https://box.example.org"
	site := shown.Site{Page: apart + "/assent/", Key: approve.Bytes("key")}
	for _, c := range [][4]string{
		{apart, "/r/ab12", "s", apart + "/assent/#a2V5.ab12.s"},
		{apart, "/r/ab12", "", apart + "/assent/#a2V5.ab12"},
		{apart, "/#decision/ab12", "", apart + "/assent/#a2V5.decision/ab12"},
		{apart, "/", "", apart + "/assent/#a2V5"},
		{apart, "", "", apart + "/assent/#a2V5"},
		{direct, "/r/ab12", "s", direct + "/r/ab12#s"},
		{direct, "/#memory", "", direct + "/#memory"},
	} {
		if got := site.Link(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}
