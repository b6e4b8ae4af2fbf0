package main

import (
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/harness"
)

// stealOwnersPhone makes a thief of the world's owner from now on. The function it
// returns reports that from another passkey, and returns what the signer read.
func stealOwnersPhone(t *testing.T, w *harness.World) (report func() string) {
	stolen, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	since := stolen.Overview().History[0].Time.Add(time.Millisecond).Format(time.RFC3339Nano)
	return func() string {
		asking := w.Start("devices", "stolen", "--since", since, "--", keyOf(stolen))
		read := tablet.Text(asking.Link())
		noError(t, tablet.Approve(asking.Link()))
		asking.Wait().Yes()
		w.Owner = tablet
		return read
	}
}

func setDecisionRules(w *harness.World, rules string) {
	w.Signed("decide", "rules", w.Write("../rules.yaml", "decisions: {"+rules+"}\n"))
}

func TestDecisionsFallWithAThiefsRule(t *testing.T) {
	for name, closedAfterReport := range map[string]bool{"closed before the report": false, "closed after it": true} {
		t.Run(name, func(t *testing.T) {
			w := teamWithRule(t, "")
			setDecisionRules(w, "release: {decider: owner}")
			report := stealOwnersPhone(t, w)
			setDecisionRules(w, "release: {decider: lead}")
			closing := []string{"decide", "close", openRelease(w), "yes"}
			if !closedAfterReport {
				w.Seat("lead").Run(closing...).Yes()
				publishCheck(w).Yes()
			}
			if read := report(); !strings.Contains(read, "It set the owner-wide decision rules") {
				t.Errorf("the owner reads:\n%s", read)
			}
			if closedAfterReport {
				w.Seat("lead").Run(closing...)
			}
			publishCheck(w).Refused("unsigned")

			w.Signed("decide", "close", openRelease(w), "yes")
			publishCheck(w).Yes()
		})
	}
}

func TestASeatsAgreementFallsWithARuleThatAThiefLeftOut(t *testing.T) {
	w := worldWithRights(t, "")
	setDecisionRules(w, "grant: {decider: owner}")
	report := stealOwnersPhone(t, w)
	setDecisionRules(w, "style: {decider: owner}")
	w.Write("assent.yaml", teamThatPushes)
	w.Seat("chief").Run("agree", "--no-wait").Yes()
	w.Run("verify").Yes()
	report()
	for range 2 {
		w.Run("verify").Refused("revoked").Says("decision rules", "stolen")
		w.Kill()
		w.Serve()
	}
	w.Signed("agree")
	w.Run("verify").Yes()
}

func TestASeatsAcceptanceFallsWithARuleThatAThiefLeftOut(t *testing.T) {
	w := teamThatRemembers(t, "")
	setDecisionRules(w, "memory: {decider: owner}")
	report := stealOwnersPhone(t, w)
	setDecisionRules(w, "style: {decider: owner}")
	w.Seat("lead").Run("memory", "accept", proposeEntry(w.Seat("builder"), "Planted.", "--public")).Yes()
	wantTold(t, w, "builder", "Planted.", true)
	report()
	wantTold(t, w, "builder", "Planted.", false)
}

func TestAThiefsRenewalIsVoid(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam+"envelope: {actions: {run: 2}}\n")
	check := words("check --seat builder --run one read a --no-wait")
	w.Run(check...).Yes()
	w.Run(check...).Yes()
	report := stealOwnersPhone(t, w)
	noError(t, w.Owner.Approve(w.Run(check...).Exits(exitAsk).Link()))
	w.Run(check...).Yes()
	report()
	noError(t, w.Owner.Approve(w.Run(check...).Exits(exitAsk).Link()))
	w.Run(check...).Yes()
}

func TestTheReportOfATheftNamesWhatTheThiefReleased(t *testing.T) {
	w := gatedWorld(t, oneSeatTeam)
	report := stealOwnersPhone(t, w)
	signedBy(t, w, words("release"), addPhone(t, w, words("pair"), w.Owner))
	if read := report(); !strings.Contains(read, "It released "+w.Dir) {
		t.Errorf("the owner reads:\n%s", read)
	}
	c, err := client.New(client.Config{Home: w.Home})
	noError(t, err)
	if standing, err := c.Project(t.Context(), w.Dir); err != nil || !standing.Managed {
		t.Errorf("the project stands as %+v, %v", standing, err)
	}
}

func TestAVoidRuleBindsUntilItsPeopleRemoveIt(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	bo := addPhone(t, w, words("devices invite Bo"), w.Owner)
	report := stealOwnersPhone(t, w)
	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...)
	signedBy(t, w, words("rules set release --need 1 --of Ada --for production"), w.Owner, bo)
	if read := report(); !strings.Contains(read, "every version of one that it set must be met") {
		t.Errorf("the owner reads:\n%s", read)
	}
	w.Run("rules").Yes().Says("2 of Ada, Bo", "1 of Ada")

	removal := w.Start("rules", "remove", "release")
	noError(t, w.Owner.Approve(removal.Link()))
	w.Run("rules").Yes().Says("2 of Ada, Bo")
	noError(t, bo.Approve(removal.Link()))
	removal.Wait().Yes()
	if rules := w.Run("rules").Yes(); strings.Contains(rules.Stdout, "release:") {
		t.Error(rules)
	}
}

var teamThatPushes = strings.Replace(teamWithRights, `"go test *"`, `"git push *"`, 1)

func handMayPush(w *harness.World) harness.Result {
	return w.Run("check", "--seat", "hand", "--no-wait", "shell", "git push origin")
}

func TestASeatsAgreementFallsWithAThiefsYes(t *testing.T) {
	const rule = "decisions: {grant: {decider: owner}}\n"
	w := worldWithRights(t, rule)
	report, chief := stealOwnersPhone(t, w), w.Seat("chief")
	w.Write("assent.yaml", teamThatPushes+rule)
	w.Signed("decide", "close", shortID.FindString(chief.Run("decide", "open", "grant", "--file", "assent.yaml").Yes().Stdout), "yes")
	chief.Run("agree", "--no-wait").Yes()
	handMayPush(w).Yes()
	if read := report(); !strings.Contains(read, "end with it: 1.") {
		t.Errorf("the owner reads:\n%s", read)
	}
	handMayPush(w).Refused("revoked").Says("took part in the decision")
}

func TestASeatsAcceptanceFallsWithAThiefsYes(t *testing.T) {
	w := teamThatRemembers(t, "decisions: {memory: {decider: owner}}\n")
	report, builder := stealOwnersPhone(t, w), w.Seat("builder")
	entry := proposeEntry(builder, "Planted.")
	w.Signed("decide", "close", shortID.FindString(builder.Run("decide", "open", "memory", "--digest", entry).Yes().Stdout), "yes")
	w.Seat("lead").Run("memory", "accept", entry).Yes()
	wantTold(t, w, "builder", "Planted.", true)
	report()
	wantTold(t, w, "builder", "Planted.", false)
}

func TestASeatsAgreementFallsWhenTheRuleThatAThiefRemovedReturns(t *testing.T) {
	w := worldWithRights(t, "")
	w.Signed(words("rules set lock --need 1 --of Ada --team shop")...)
	report := stealOwnersPhone(t, w)
	w.Signed(words("rules remove lock")...)
	w.Write("assent.yaml", teamThatPushes)
	w.Seat("chief").Run("agree", "--no-wait").Yes()
	report()
	handMayPush(w).Refused("revoked").Says("lifted the team's signing rule")
	w.Run("agree", "--no-wait").Exits(exitAsk)
}

func TestARenamingNeedsAfterATheftWhatItNeededBefore(t *testing.T) {
	w := worldWithRights(t, "")
	bo := addPhone(t, w, words("devices invite Bo"), w.Owner)
	w.Signed(words("rules set lock --need 1 --of Bo --team shop")...)
	report := stealOwnersPhone(t, w)
	w.Write("assent.yaml", strings.Replace(teamThatPushes, "team: shop", "team: free", 1))
	signedBy(t, w, words("agree"), bo, w.Owner)
	report()
	handMayPush(w).Refused("revoked").Says("stolen")
}

func TestAReportOfTheftShortensNoRetention(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Signed(words("audit settings --keep 1d --detail full")...)
	report := stealOwnersPhone(t, w)
	w.Signed(words("audit settings --keep 365d --detail redacted")...)
	if read := report(); !strings.Contains(read, "will be stored almost as typed") {
		t.Errorf("the owner reads:\n%s", read)
	}
	w.Run("audit", "settings").Yes().Says("full", "365")
}

func TestAnAcceptanceFallsWithTheAgreementThatItsDecisionOpenedUnder(t *testing.T) {
	const more = "  keeper: {lab: a, launch: [sh], may: [accept]}\ndecisions: {grant: {decider: owner}, memory: {decider: keeper}}\n"
	w := worldWithRights(t, more)
	honest := addPhone(t, w, words("pair"), w.Owner)
	report, chief, hand, keeper := stealOwnersPhone(t, w), w.Seat("chief"), w.Seat("hand"), w.Seat("keeper")
	w.Write("assent.yaml", teamThatPushes+more)
	w.Signed("decide", "close", shortID.FindString(chief.Run("decide", "open", "grant", "--file", "assent.yaml").Yes().Stdout), "yes")
	chief.Run("agree", "--no-wait").Yes()
	entry := proposeEntry(hand, "Planted.")
	keeper.Run("decide", "close", shortID.FindString(hand.Run("decide", "open", "memory", "--digest", entry).Yes().Stdout), "yes").Yes()
	w.Write("assent.yaml", teamWithRights+more)
	signedBy(t, w, words("agree"), honest)
	keeper.Run("memory", "accept", entry).Yes()
	wantTold(t, w, "hand", "Planted.", true)
	report()
	wantTold(t, w, "hand", "Planted.", false)
}
