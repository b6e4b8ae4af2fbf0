package main

import (
	"path"
	"strings"
	"testing"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

func TestAnOnlookerIsNeverGivenALink(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	approver := addPhone(t, w, words("devices invite Bo"), w.Owner)
	address, _, _ := strings.Cut(w.Run("pair", "--no-wait").Link(), "#")
	route := "/v1/requests/" + path.Base(address)
	var outcome api.Request
	var view struct{ Invitation *struct{ Link string } }
	noError(t, approver.Call(route+"/outcome?after=-1", nil, &outcome))
	noError(t, approver.Call(route, nil, &view))
	if outcome.State != api.Pending || outcome.URL != "" || view.Invitation != nil {
		t.Errorf("an approver was given %+v and %+v", outcome, view.Invitation)
	}
}

func TestPageOffersNoApproveToAPasskeyNamedAsLost(t *testing.T) {
	t.Parallel()
	w, lost := pairedInBrowser(t)
	lost.SignIn(w.Origin)
	paper := makePaperKey(t, w, lost)
	replacement := browsertest.NewDevice(t)
	replacement.Open(w.Origin + "/#recover")
	replacement.Fill("Paper key", paper)
	for _, label := range []string{"Continue", "Computer", "Start recovery", "Create passkey", "Sign and pair", "Sign with paper"} {
		replacement.Click(label)
	}
	expectScreen(replacement, "Recovery started")
	_, link := askAbout(w, "new.md")
	lost.Open(link)
	lost.WaitFor("has named it as lost")
	expectButtons(t, lost, "Decline", "Use another passkey")
}
