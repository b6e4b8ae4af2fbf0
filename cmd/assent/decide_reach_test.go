package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

func TestAnOldRuleDoesNotFollowItsDecisionToLaterCommits(t *testing.T) {
	w := teamWithRule(t, "release: {decider: lead}")
	id := openRelease(w)
	agreeWithRule(t, w, "release: {decider: owner}")
	w.Seat("builder").Run("decide", "open", "--again", id).Refused("stale").Says("rule for release has changed")
	w.Seat("lead").Run("decide", "close", id, "yes").Refused("changed")
	publishCheck(w).Refused("unsigned")
}

func TestASecondOwnerCannotMoveTheProducerIntoAVoicesLab(t *testing.T) {
	const rule = "release: {voices: [reviewer, tester], who: all, decider: lead}"
	w := teamWithRule(t, rule)
	w.Write("assent.yaml", strings.Replace(decidingTeam, "lab: anthropic", "lab: openai", 1)+"decisions:\n  "+rule+"\n")
	w.Seat("lead").Run("agree", "--no-wait").Exits(4).Says("whose votes count")
}

func TestAClaimedLoanVoidsASeatsYes(t *testing.T) {
	w := teamWithRule(t, "release: {voices: [reviewer, tester], who: all, decider: lead}")
	id, reviewer := openRelease(w), w.Seat("reviewer")
	w.Run("decide", "lend", id, "--seat", "tester", "--to", "reviewer").Yes()
	reviewer.Run("decide", "answer", id, "yes").Yes()
	reviewer.Run("decide", "answer", id, "yes", "--for", "tester").Yes()
	w.Seat("lead").Run("decide", "close", id, "yes").Yes()
	w.Run("decide", "show", id).Says("for lack of a seat token: tester")
	publishCheck(w).Refused("unsigned")
}

func TestOnlyAPersonOverturnsAPersonsNo(t *testing.T) {
	w := teamWithRule(t, "")
	w.Signed("decide", "close", openRelease(w), "no")
	id := openRelease(w)
	w.Seat("lead").Run("decide", "close", id, "yes").Yes()
	w.Run("decide", "show", id).Says("a person said no")
	publishCheck(w).Refused("unsigned")
	w.Signed("decide", "close", openRelease(w), "yes")
	publishCheck(w).Yes()
}

func TestAYesOnACommitDoesNotCoverLaterEdits(t *testing.T) {
	w := teamWithRule(t, "")
	w.Write("code.txt", "decided")
	commitEverything(t, w)
	w.Seat("lead").Run("decide", "close", openRelease(w), "yes").Yes()
	w.Write("untracked.txt", "")
	publishCheck(w).Yes()
	w.Write("code.txt", "edited")
	publishCheck(w).Refused("unsigned").Says("no tracked file changed")
}

func TestTrialAndWrittenRuleGroundADecision(t *testing.T) {
	w := teamWithRule(t, "speed: {trial: [[echo, quick], [sh, -c, exit 7]], decider: lead}\n  style: {written: STYLE.md, decider: lead}")
	builder, lead := w.Seat("builder"), w.Seat("lead")
	id := shortID.FindString(builder.Run("decide", "open", "speed").Yes().Stdout)
	lead.Run("decide", "close", id, "yes").Yes()
	w.Run("decide", "show", id).Says("quick", "exit code 0", "exit code 7")

	w.Write("STYLE.md", "")
	id = shortID.FindString(builder.Run("decide", "open", "style").Yes().Stdout)
	lead.Run("decide", "close", id, "yes").Refused("denied").Says("how the written rule was applied")
	lead.Run("decide", "close", id, "yes", "--reason", "It asks for nothing").Yes()
	w.Run("decide", "show", id).Says("e3b0c44298fc", "It asks for nothing")
}

func TestPeopleAreToldOfTheirTurnAndOfMemory(t *testing.T) {
	w := teamWithRule(t, "release: {voices: [reviewer, tester]}")
	webhook := listening(t, w, "webhook")
	id := openRelease(w)
	w.Seat("tester").Run("decide", "lend", id, "--to", "owner").Yes()
	webhook.gets("waits for the answer of owner for tester")
	w.Seat("reviewer").Run("decide", "answer", id, "yes").Yes()
	w.Seat("tester").Run("decide", "answer", id, "yes").Yes()
	webhook.gets("waits for its decider")
	proposeEntry(w.Seat("builder"), "The builder may push.")
	webhook.gets("gives a power")
	if sent := strings.Join(webhook.all(), ""); strings.Contains(sent, "Ship it") || strings.Contains(sent, "may push") {
		t.Fatalf("words left the verifier:\n%s", sent)
	}
}

func TestStartUpHookTellsASeatThatItIsAsked(t *testing.T) {
	w := teamWithRule(t, "release: {voices: [reviewer]}")
	id := openRelease(w)
	for _, seat := range []string{"reviewer", "tester"} {
		hook := w.Seat(seat).Command("hook", "claude")
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","cwd":%q}`, w.Dir))
		if told := harness.Launch(t, hook).Wait().Yes(); strings.Contains(told.Stdout, id) != (seat == "reviewer") {
			t.Fatal(told)
		}
	}
}

func TestSeatOutsideItsProjectRunsNoFactThere(t *testing.T) {
	w := teamWithRule(t, "release: {fact: [touch, ran], decider: lead}")
	elsewhere := filepath.Dir(w.Write("../elsewhere/plan.md", ""))
	commitEverything(t, w.In(elsewhere))
	builder := w.Seat("builder").In(elsewhere)
	builder.Run("decide", "open", "release").Refused("denied").Says("cannot see the team file")
	builder.Run("decide", "open", "release", "--file", "plan.md").Exits(2).Says("cannot see the team file")
	if _, err := os.Stat(filepath.Join(elsewhere, "ran")); err == nil {
		t.Fatal("the fact ran outside the project")
	}
}

func TestSeatCannotOverrideAnOwnersEntry(t *testing.T) {
	w := teamThatRemembers(t, "")
	wide, lead := proposeEntry(w, "Use staging.", "--level", "everywhere"), w.Seat("lead")
	w.Signed("memory", "accept", wide)
	lead.Run("memory", "accept", proposeEntry(lead, "Use production.", "--public", "--overrides", wide), "--no-wait").Exits(4)
	wantTold(t, w, "builder", "staging", true)
}

func TestListSaysWhenTheFilesAreBehind(t *testing.T) {
	w := teamThatRemembers(t, "")
	noError(t, w.Owner.Approve(w.Run("memory", "accept", proposeEntry(w, "Use tabs."), "--no-wait").Exits(4).Link()))
	w.Run("memory", "list").Yes().Says("is out of date")
	if listed := w.Run("memory", "list", "--write").Yes(); strings.Contains(listed.Stderr, "out of date") {
		t.Fatal(listed)
	}
}
