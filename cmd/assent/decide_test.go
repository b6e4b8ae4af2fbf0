package main

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

const decidingTeam = `version: 1
team: shop
seats:
  builder:
    lab: anthropic
    launch: [sh]
    allow: {shell: [{match: "make publish", decision: release}]}
  peer: {lab: anthropic, launch: [sh]}
  reviewer: {lab: openai, launch: [sh]}
  spare: {lab: openai, launch: [sh]}
  tester: {lab: google, launch: [sh]}
  lead: {lab: xai, launch: [sh], may: [decide, grant]}
`

func agreeWithRule(t *testing.T, w *harness.World, rule string) {
	t.Helper()
	text := decidingTeam
	if rule != "" {
		text += "decisions:\n  " + rule + "\n"
	}
	w.Write("assent.yaml", text)
	commitEverything(t, w)
	w.Signed("agree")
}

func teamWithRule(t *testing.T, rule string) *harness.World {
	t.Helper()
	t.Parallel()
	w := harness.Paired(t)
	agreeWithRule(t, w, rule)
	return w
}

func openRelease(w *harness.World) string {
	return w.Seat("builder").Run("decide", "open", "release", "Ship it?", "--json").Yes().JSON()["id"].(string)[:12]
}

func publishCheck(w *harness.World) harness.Result {
	return w.Run("check", "--seat", "builder", "shell", "make publish")
}

// prepareAnswer does what the page does when a person presses "Answer", and returns the request's id.
func prepareAnswer(phone *harness.Phone, id, verdict, reason string) (string, error) {
	var d api.Decision
	if err := phone.Call("/v1/decisions/"+id, nil, &d); err != nil {
		return "", err
	}
	var view harness.View
	err := phone.Call("/v1/decisions/"+id+"/requests", object{
		"event": object{"answer": object{"state": d.Trace.State}}, "ballot": object{"verdict": verdict, "reason": reason},
	}, &view)
	return view.ID, err
}

// withDecoded adds what every run of base64url in a text decodes to.
func withDecoded(text string) string {
	for _, run := range regexp.MustCompile(`[\w-]{16,}`).FindAllString(text, -1) {
		decoded, _ := base64.RawURLEncoding.DecodeString(run)
		text += string(decoded)
	}
	return text
}

func TestNothingShowsAnAnswerBeforeItsRoundCloses(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	approver := addPhone(t, w, words("devices invite Cy"), w.Owner)
	agreeWithRule(t, w, `release: {voices: [reviewer, tester, "person:Cy"], number: 1, decider: lead}`)
	id, tester := openRelease(w), w.Seat("tester")
	w.Seat("reviewer").Run("decide", "answer", id, "no", "--reason", "HIDDEN seat").Yes()
	w.Run("decide", "answer", id, "yes").Refused("denied").Says("#decisions")
	tester.Run("decide", "answer", id, "yes", "--seat", "spare").Refused("denied")
	_, err := prepareAnswer(w.Owner, id, "yes", "")
	wantRefusal(t, err, approve.Denied, "was not asked")

	request, err := prepareAnswer(approver, id, "no", "HIDDEN person")
	noError(t, err)
	if _, err := w.Owner.Read(request); err == nil || len(w.Owner.Overview().Waiting) > 0 || strings.Contains(w.Run("status", "--json").Stdout, request) {
		t.Fatal("someone else can find a person's answer while it waits for its signature")
	}
	view, err := approver.Read(request)
	noError(t, err)
	wantRefusal(t, approver.Submit(request, 0, w.Owner.Prove(approve.StatementID(view.Options[0].Statement))), approve.Denied, "does not count")
	noError(t, approver.Approve(request))

	seen := tester.Run("decide", "show", id, "--json").Yes().Stdout + tester.Run("decide", "list", "--json").Yes().Stdout +
		w.Run("log", "--json").Yes().Says("sealed").Stdout + w.Run("audit", "export", "-").Yes().Stdout
	for _, line := range w.Owner.Overview().History {
		seen += w.Run("receipt", "show", line.ID.String()).Stdout
	}
	for _, route := range []string{"/v1/overview", "/v1/decisions", "/v1/log"} {
		var raw json.RawMessage
		noError(t, w.Owner.Call(route, nil, &raw))
		seen += string(raw)
	}
	if seen = withDecoded(seen); !strings.Contains(seen, `"kind":"decision-step","version"`) {
		t.Fatalf("the statements themselves were not searched:\n%s", seen)
	}
	if strings.Contains(seen, "HIDDEN") || strings.Contains(seen, "verdict") {
		t.Fatalf("an answer shows:\n%s", seen)
	}

	w.Kill()
	w.Serve()
	w.Seat("lead").Run("decide", "close", id, "yes").Refused("denied").Says("waiting for tester")
	tester.Run("decide", "answer", id, "yes").Yes()
	w.Seat("lead").Run("decide", "close", id, "yes").Yes()
	w.Kill()
	w.Serve()
	w.Run("decide", "show", id).Yes().Says("HIDDEN seat", "HIDDEN person", "Dissent   reviewer, person:cy")
	w.Run("audit", "verify").Yes()
}

func TestGateFollowsTheLatestDecisionOnTheCommit(t *testing.T) {
	w := teamWithRule(t, "release: {voices: [reviewer], decider: lead}")
	reviewer, lead := w.Seat("reviewer"), w.Seat("lead")
	decideAll := func(verdict string, voice, decider *harness.World) string {
		id := openRelease(w)
		voice.Run("decide", "answer", id, verdict, "--seat", "reviewer").Yes()
		decider.Run("decide", "close", id, verdict, "--seat", "lead").Yes()
		return id
	}
	w.Run("decide", "show", decideAll("yes", w, lead)).Says("name was not verified")
	publishCheck(w).Refused("unsigned")
	decideAll("yes", reviewer, w)
	publishCheck(w).Refused("unsigned")
	w.Run("decide", "show", decideAll("yes", reviewer, lead)).Says("one lab's decision", "the same question was put")
	publishCheck(w).Yes()
	decideAll("no", reviewer, lead)
	publishCheck(w).Refused("unsigned")
	decideAll("yes", reviewer, lead)
	commitEverything(t, w)
	publishCheck(w).Refused("unsigned")

	decideAll("yes", reviewer, lead)
	publishCheck(w).Yes()
	w.Run("revoke", "assent.yaml").Yes()
	w.Signed("agree")
	publishCheck(w).Refused("unsigned")
}

func TestFactIsRunFirstAndOnTheNamedState(t *testing.T) {
	w := teamWithRule(t, "release: {fact: [test, -f, fixed], voices: [reviewer], decider: lead}")
	builder, reviewer := w.Seat("builder"), w.Seat("reviewer")
	id := shortID.FindString(builder.Run("decide", "open", "release").Refused("denied").Says("fact failed").Stdout)
	builder.Run("decide", "open", "release").Refused("denied").Says("already open")
	reviewer.Run("decide", "answer", id, "yes").Refused("denied").Says("until the checks pass")
	w.Write("fixed", "")
	old := commitEverything(t, w)
	reviewer.Run("decide", "answer", id, "yes").Refused("changed")
	w.Write("fixed", "edited")
	builder.Run("decide", "open", "--again", id).Refused("denied").Says("fixed differs from the commit")
	commitEverything(t, w)
	builder.Run("decide", "open", "--again", id).Yes().Says("waiting for reviewer")
	reviewer.Run("decide", "answer", id, "yes", "--commit", old).Yes().Says("kept and not counted")
	reviewer.Run("decide", "list").Says("You are asked")
	w.Run("decide", "show", id).Says("exit code 1", "exit code 0", "not counted: an older state")
}

func TestVerifierActsOnDeadlines(t *testing.T) {
	w := teamWithRule(t, "release: {voices: [reviewer, tester], stand_ins: [spare], within: 1s, decider: lead}")
	w.Seat("tester")
	id := openRelease(w)
	// The log, unlike `decide show`, does not prompt the verifier.
	harness.Eventually(t, "the stand-in has missed both deadlines", func() bool {
		return strings.Count(w.Run("log").Stdout, "spare missed the deadline") == 2
	})
	w.Run("decide", "show", id).Says("is not running", "is running, and gave no answer", "reviewer by spare", "asked three, heard none")
	w.Seat("lead").Run("decide", "close", id, "yes").Refused("denied").Says("too few answered")
	w.Run("decide", "close", id, "none").Yes()
}

func TestRoundsOnAFileWithALentVoice(t *testing.T) {
	w := teamWithRule(t, "design: {means: rounds, voices: [reviewer, tester], decider: lead}")
	builder, reviewer, lead := w.Seat("builder"), w.Seat("reviewer"), w.Seat("lead")
	w.Write("plan.md", "Retry.")
	id := shortID.FindString(builder.Run("decide", "open", "design", "--file", "plan.md").Yes().Stdout)
	w.Seat("tester").Run("decide", "lend", id, "--to", "peer").Refused("denied").Says("producer or its lab")
	w.Seat("tester").Run("decide", "lend", id, "--to", "reviewer").Yes()
	reviewer.Run("decide", "answer", id, "no").Exits(2).Says("at least one point")
	reviewer.Run("decide", "answer", id, "no", "--point", "No limit\x1b[2J").Yes()
	reviewer.Run("decide", "answer", id, "yes", "--for", "tester").Yes()
	lead.Run("decide", "close", id, "--point", "1", "uphold").Refused("denied").Says("with a reason")
	lead.Run("decide", "close", id, "--point", "1", "uphold", "--reason", "It could loop").Yes()
	w.Write("plan.md", "Retry twice.")
	builder.Run("decide", "open", "--again", id).Yes()
	reviewer.Run("decide", "answer", id, "no", "--repeat", "1:Twice is too many").Yes()
	reviewer.Run("decide", "answer", id, "yes", "--for", "tester").Yes()
	lead.Run("decide", "close", id, "yes").Yes()
	w.Run("decide", "show", id).Says(`No limit\u{001B}`, "It could loop", "Returned  in round 2", "Dissent   reviewer", "not counted: lent to reviewer")
}

func TestOwnerWideRulesNeedASignatureAndReachOnlyLaterDecisions(t *testing.T) {
	w := teamWithRule(t, "")
	before := openRelease(w)
	w.Write("rules.yaml", "decisions:\n  release: {who: most}\n")
	w.Run("decide", "rules", "rules.yaml").Exits(2).Says("rules.yaml:2")
	w.Write("rules.yaml", "decisions:\n  release: {written: RULES.md}\n  speed: {shows: it is fast, steps: [time it]}\n")
	w.Seat("lead").Run("decide", "rules", "rules.yaml").Refused("denied")
	link := w.Run("decide", "rules", "rules.yaml", "--no-wait").Exits(4).Says("release gets a rule").Link()
	w.Run("decide", "rules").Says("No rule is set")
	noError(t, w.Owner.Approve(link))
	w.Run("decide", "rules").Says("owner-wide, by person:ada")

	w.Seat("reviewer").Run("decide", "close", before, "yes", "--no-wait").Exits(4)
	w.Seat("lead").Run("decide", "close", before, "yes").Yes()
	w.Run("decide", "open", "release", "--producer", "person:Ada").Refused("denied").Says("own work")
	w.Run("decide", "open", "release", "--producer", "builder").Refused("denied").Says("written rule cannot be read")
	id := shortID.FindString(w.Run("decide", "open", "speed", "--producer", "builder").Refused("denied").Says("--source and --result").Stdout)
	w.Run("decide", "open", "--again", id, "--source", "a stopwatch", "--result", "40 ms").Yes()
	w.Signed("decide", "close", id, "yes").Says("a stopwatch", "40 ms")
}

func TestRightToDecideEndsWhenItIsTakenAway(t *testing.T) {
	w := teamWithRule(t, "")
	id := openRelease(w)
	w.Write("assent.yaml", strings.Replace(decidingTeam, "decide, ", "", 1))
	w.Signed("agree")
	w.Seat("lead").Run("decide", "close", id, "yes", "--no-wait").Exits(4)
	publishCheck(w).Refused("unsigned")
}

func TestSeatThatChangedItsLabIsNotCountedUnderTheOld(t *testing.T) {
	const rule = "release: {voices: [reviewer], decider: lead}"
	w := teamWithRule(t, rule)
	id := openRelease(w)
	w.Write("assent.yaml", strings.Replace(decidingTeam, "openai", "anthropic", 1)+"decisions:\n  "+rule+"\n")
	w.Signed("agree")
	w.Seat("reviewer").Run("decide", "answer", id, "yes").Refused("stale")
}

func TestRuleForGrantsBindsAGrantingSeat(t *testing.T) {
	const rule = "grant: {voices: [reviewer], decider: lead}"
	w := teamWithRule(t, rule)
	lead := w.Seat("lead")
	w.Write("assent.yaml", strings.Replace(decidingTeam, "[sh]", "[bash]", 1)+"decisions:\n  "+rule+"\n")
	lead.Run("agree", "--no-wait").Exits(4).Says("asks for a decision")
	id := shortID.FindString(lead.Run("decide", "open", "grant", "--file", "assent.yaml").Yes().Stdout)
	w.Seat("reviewer").Run("decide", "answer", id, "yes").Yes()
	lead.Run("decide", "close", id, "yes").Yes()
	lead.Run("agree", "--no-wait").Yes()
	w.Run("decide", "rules").Says("in the team file, by person:ada")

	decided, err := os.ReadFile(filepath.Join(w.Dir, "assent.yaml"))
	noError(t, err)
	agreeWithRule(t, w, rule)
	w.Write("assent.yaml", string(decided))
	w.Seat("lead").Run("agree", "--no-wait").Exits(4).Says("under an earlier agreement")
}
