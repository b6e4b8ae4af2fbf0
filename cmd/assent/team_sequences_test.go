package main

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/harness"
)

// wouldGoToOwner tries a team file as a seat, and expects that it takes a signature.
func wouldGoToOwner(seat *harness.World, text, why string) {
	seat.Write("assent.yaml", text)
	goesToOwner(seat, why)
}

func TestASecondOwnerCannotShedAConditionWithItsSeat(t *testing.T) {
	w := teamWithRule(t, "")
	builder := decidingTeam[strings.Index(decidingTeam, "  builder:"):strings.Index(decidingTeam, "  peer:")]
	wouldGoToOwner(w.Seat("lead"), strings.Replace(decidingTeam, builder, "", 1), "no seat would keep the rule")
}

func TestASecondOwnerCannotOutrankAConditionWithAPlainRule(t *testing.T) {
	w := teamWithRule(t, "")
	w.Write("assent.yaml", strings.Replace(decidingTeam, "shell: [", `shell: ["make *", `, 1))
	w.Seat("lead").Run("agree").Yes()
	publishCheck(w).Refused("unsigned")
}

func TestASecondOwnerCannotChooseWhoDecides(t *testing.T) {
	const rule = "release: {voices: [reviewer], decider: tester}"
	const guarded = `, allow: {shell: [{match: "make publish", decision: release}]}`
	w := teamWithRule(t, rule)
	lead, team := w.Seat("lead"), decidingTeam+"decisions:\n  "+rule+"\n"
	wouldGoToOwner(lead, strings.Replace(team, "openai, launch: [sh]", "openai, launch: [yes]"+guarded, 1), "reviewer has a say in release")
	wouldGoToOwner(lead, strings.Replace(team, "google", "other"+guarded, 1), "tester has a say in release")

	agreeWithRule(t, w, "")
	wouldGoToOwner(lead, strings.Replace(decidingTeam, "google", "google, may: [decide]"+guarded, 1), "tester has a say in release")
}

func TestACopyCannotTakeANameThatAnOwnerWideRuleTrusts(t *testing.T) {
	w := worldWithRights(t, "")
	w.Signed("decide", "rules", w.Write("rules.yaml", "decisions: {release: {decider: judge}}\n"))
	wouldGoToOwner(w.Seat("lead"), teamWithRights+"  judge: *hand\n", "judge has a say in release")
}

func TestACreatorCannotAppointItsOwnDecider(t *testing.T) {
	t.Parallel()
	const team = `version: 1
team: shop
seats:
  hand: &hand {lab: a, launch: [sh], allow: {shell: [{match: "make publish", decision: release}]}}
  judge: *hand
decisions: {release: {decider: judge}}
`
	w := harness.Paired(t)
	w.Write("assent.yaml", team)
	w.Signed("agree")
	w.Signed("allow-create", "hand", "--under", w.Root)
	goesToOwner(w.Seat("hand"), "judge would decide release", w.Write("../mill/assent.yaml", team))
}

func TestACreatedProjectTakesNoPartOfAnother(t *testing.T) {
	w := worldWithRights(t, "")
	project := func(folder, keys string) string {
		return w.Write(folder+"/assent.yaml", "version: 1\nteam: new\nenvelope: {seats: 2}\nseats: {a: {lab: a, launch: [sh]"+keys+"}}\n")
	}
	w.Signed("agree", project("../clients/bank", ""))
	w.Signed("allow-create", "hand", "--under", w.Root, "--under", "trials", "--teams", "5", "--lead-grant")
	hand := w.Seat("hand")
	for _, folder := range []string{"../clients/bank/src", "../clients", "secrets"} {
		goesToOwner(hand, "overlaps the project", project(folder, ""))
	}
	hand.Run("agree", project("trials/one", ", may: [grant]")).Yes()
}

func TestApproversAloneCannotRenameATeamOutOfTheirRule(t *testing.T) {
	w := worldWithRights(t, "")
	approver := addPhone(t, w, words("devices invite Cy"), w.Owner)
	w.Signed(words("rules set shop --need 1 --of Cy --team shop")...)
	w.Write("assent.yaml", strings.Replace(teamWithRights, "shop", "mall", 1))
	link := w.Run("agree", "--no-wait").Exits(4).Link()
	noError(t, approver.Approve(link))
	w.Run("verify").Refused("changed")
	noError(t, w.Owner.Approve(link))
	w.Run("verify").Yes()
}

func TestSeatsAgreeOnlySoOftenAfterASignature(t *testing.T) {
	w := worldWithRights(t, "")
	chief := w.Seat("chief")
	for i := range approve.MaxAgentAgreements {
		w.Write("assent.yaml", fmt.Sprintf("%s# %d\n", teamWithRights, i))
		chief.Run("agree").Yes()
	}
	wouldGoToOwner(chief, teamWithRights, "since a person last signed")
}

func TestAProposalLapsesAfterADay(t *testing.T) {
	t.Parallel()
	const team = teamWithRights + "confirm: second-seat\n"
	w := harness.New(t)
	var ahead atomic.Int64
	serveAhead(t, w, &ahead)
	w.Pair()
	w.Write("AGENTS.md", "")
	w.Write("assent.yaml", team)
	w.Signed("agree")
	w.Write("assent.yaml", team+"wrappers: [nice]\n")
	id := w.Seat("chief").Run("agree", "--json").Exits(4).JSON()["id"].(string)
	ahead.Store(int64(23 * time.Hour))
	w.Seat("peer").Run("confirm").Yes().Says(id[:12])
	ahead.Store(int64(25 * time.Hour))
	w.Seat("rival").Run("confirm", id).Refused("stale")
}
