package shown

import (
	"slices"
	"testing"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
)

func TestARuleForOneFolderIsNotSaidToHoldInWorktrees(t *testing.T) {
	q := Question{Seat: "builder", Root: "/shop", InWorktrees: true, Call: &payload.View{Actions: make([]grants.Action, 1)}}
	for dir, want := range map[string]bool{"": true, "/shop": false} {
		page := q.Lasting("One hour", []grants.Permit{{Kind: grants.KindShell, Match: "frob list", Dir: dir}}, false)
		if got := slices.ContainsFunc(page.Facts, func(f display.Fact) bool { return f.Label == "Also in" }); got != want {
			t.Errorf("with the folder %q: %+v", dir, page.Facts)
		}
	}
}
