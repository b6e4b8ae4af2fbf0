package main

import (
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestTeamAgreements(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata/team", nil)
}

func TestATeamsSigningRuleBindsEveryAgreement(t *testing.T) {
	w := worldWithRights(t, "")
	chief, lead := w.Seat("chief"), w.Seat("lead")
	bo := addPhone(t, w, words("devices invite Bo --role owner"), w.Owner)
	signedBy(t, w, words("rules set pair --need 2 --of Ada,Bo --team SHOP --asker-counts"), w.Owner)

	w.Write("assent.yaml", teamWithRights+"  two: *hand\n")
	goesToOwner(lead, "a signing rule says who signs")
	goesToOwner(chief, "a signing rule says who signs")
	for _, name := range []string{"shop", "mall"} {
		w.Write("assent.yaml", strings.Replace(teamWithRights, "shop", name, 1)+"  two: *hand\n")
		link := w.Run("agree", "--no-wait").Exits(4).Link()
		noError(t, w.Owner.Approve(link))
		w.Run("verify").Refused("changed")
		noError(t, bo.Approve(link))
		w.Run("verify").Yes()
	}
}

func TestAnEditedTeamFileAllowsNothingNew(t *testing.T) {
	w := worldWithRights(t, "")
	hand := w.Seat("hand")
	w.Write("assent.yaml", strings.Replace(teamWithRights, "go test *", "make *", 1))
	hand.Run("check", "shell", "go test ./...").Yes()
	hand.Run("explain", "shell", "make").Exits(4)
	w.Run("run", "hand").Refused("changed")
}
