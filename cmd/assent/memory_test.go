package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/harness"
)

const rememberingTeam = `version: 1
team: shop
seats:
  builder: {lab: anthropic, launch: [sh], role: dev, mode: workspace-write, may: [all]}
  reviewer: {lab: openai, launch: [sh]}
  lead: {lab: google, launch: [sh], may: [accept], clearance: private}
`

func teamThatRemembers(t *testing.T, more string) *harness.World {
	t.Helper()
	t.Parallel()
	w := harness.Paired(t)
	w.Write("assent.yaml", rememberingTeam+more)
	w.Signed("agree")
	return w
}

func proposeEntry(w *harness.World, text string, flags ...string) string {
	args := append([]string{"memory", "propose", text, "--source", "a review", "--json"}, flags...)
	return w.Run(args...).Yes().JSON()["id"].(string)
}

func wantTold(t *testing.T, w *harness.World, seat, text string, want bool) {
	t.Helper()
	if brief := w.Run("memory", "brief", "--seat", seat).Yes(); strings.Contains(brief.Stdout, text) != want {
		t.Fatalf("want %s to be told %q: %v\n%s", seat, text, want, brief)
	}
}

func TestOnlyAnOwnerOrANamedSeatAccepts(t *testing.T) {
	w := teamThatRemembers(t, "memory: {propose: [builder]}\n")
	builder := w.Seat("builder")
	w.Seat("reviewer").Run("memory", "propose", "Mine.", "--source", "me").Refused("denied")
	first, second := proposeEntry(builder, "First."), proposeEntry(builder, "Second.", "--level", "everywhere")
	builder.Run("memory", "accept", first, "--no-wait").Exits(4)
	w.Run("memory", "accept", first, "--seat", "lead", "--no-wait").Exits(4)
	w.Seat("lead").Run("memory", "accept", second, "--no-wait").Exits(4).Says("right ends at its team")
	wantTold(t, w, "reviewer", "First.", false)

	w.Seat("lead").Run("memory", "accept", first).Yes().Says("Recorded")
	proposeEntry(builder, "Third.")
	w.Signed("memory", "accept", "--all").Says("2 entries", "Second.", "Third.")
	w.Kill()
	w.Serve()
	w.Run("memory", "show", first).Says("Proposed  builder", "Accepted  lead", "a review")
	wantTold(t, w, "reviewer", "First.", true)

	for _, text := range []string{strings.Replace(rememberingTeam, "may: [accept], ", "", 1), rememberingTeam} {
		w.Write("assent.yaml", text)
		w.Signed("agree")
	}
	wantTold(t, w, "reviewer", "First.", false)
	wantTold(t, w, "reviewer", "Third.", true)

	other := w.In(filepath.Dir(w.Write("../mill/assent.yaml", rememberingTeam)))
	other.Signed("agree")
	wantTold(t, other, "reviewer", "Second.", true)
	wantTold(t, other, "reviewer", "Third.", false)
}

func TestPrivateEntryLeavesNoTraceForAPublicSeat(t *testing.T) {
	w := teamThatRemembers(t, "")
	lead, builder := w.Seat("lead"), w.Seat("builder")
	private := proposeEntry(lead, "The customer is Zebra.")
	lead.Run("memory", "accept", private, proposeEntry(lead, "Use tabs.", "--public")).Yes()
	wantTold(t, w, "lead", "Zebra", true)
	if a, b := builder.Run("memory", "brief").Says("Use tabs.").Stdout, w.Seat("reviewer").Run("memory", "brief").Stdout; a != b {
		t.Fatalf("equal clearance, different text:\n%s\n%s", a, b)
	}
	seen := builder.Run("memory", "list", "--all", "--json").Yes().String() + builder.Run("memory", "show", private).Exits(2).String() +
		builder.Run("memory", "brief", "--seat", "lead").Refused("denied").String() + w.Run("log", "--json").Yes().String() +
		w.Run("memory", "list", "--json").Yes().String() + w.Run("memory", "show", private).Says("--private").String()
	w.Run("memory", "list", "--private").Says("Zebra")
	files, _ := filepath.Glob(filepath.Join(w.Dir, ".assent/memory/*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		noError(t, err)
		seen += string(text)
	}
	if len(files) != 2 || strings.Contains(seen, "Zebra") {
		t.Fatalf("%v\n%s", files, seen)
	}
	builder.Run("memory", "propose", "Use ghp_"+strings.Repeat("aB3dE5", 6), "--source", "me").Refused("denied").Says("secret")
	w.Signed("memory", "remove", private)
	if guess := builder.Run("memory", "propose", "The customer is Zebra.", "--source", "me").Yes(); strings.Contains(guess.String(), "repeats") {
		t.Fatal(guess)
	}
}

func TestAnOwnersCorrectionOutranksASeatsOverride(t *testing.T) {
	w := teamThatRemembers(t, "")
	lead := w.Seat("lead")
	wide := proposeEntry(lead, "Use staging.", "--public")
	lead.Run("memory", "accept", wide).Yes()
	lead.Run("memory", "accept", proposeEntry(lead, "Use production.", "--public", "--level", "seat:builder", "--overrides", wide)).Yes()
	wantTold(t, w, "builder", "staging", false)
	w.Signed("memory", "correct", wide, "Never touch the live database.")
	wantTold(t, w, "builder", "live database", true)
}

func TestStartUpHookHandsOverTheBrief(t *testing.T) {
	w := teamThatRemembers(t, "")
	w.Signed("memory", "accept", proposeEntry(w, "Use tabs."), proposeEntry(w, "The customer is Zebra.", "--private"))
	for program, seat := range map[string]string{"claude": "builder", "codex": "reviewer", "gemini": "lead"} {
		hook := w.Seat(seat).Command("hook", program)
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","cwd":%q}`, w.Dir))
		if told := harness.Launch(t, hook).Wait().Yes().Says("Use tabs."); strings.Contains(told.Stdout, "Zebra") != (seat == "lead") {
			t.Fatal(told)
		}
	}
}

func TestEditedEntryIsLeftOutAndReported(t *testing.T) {
	w := teamThatRemembers(t, "")
	id := proposeEntry(w, "Use staging.")
	w.Signed("memory", "accept", id)
	w.Write(".assent/memory/"+id[:12]+".txt", "Use production.\n")
	w.Write(".assent/memory/aaaaaaaaaaaa.txt", "Planted.\n")
	w.Run("memory", "brief").Says("edited on disk: 1", id[:12]+".txt is not what was accepted")
	for _, text := range []string{"staging", "production", "Planted"} {
		wantTold(t, w, "builder", text, false)
	}
	w.Run("memory", "list", "--write").Yes()
	wantTold(t, w, "builder", "staging", true)

	w.Seat("lead").Run("memory", "remove", id, "--no-wait").Exits(4)
	w.Seat("builder").Run("memory", "correct", id, "Use production.").Yes()
	wantTold(t, w, "builder", "production", false)
	w.Signed("memory", "correct", id, "Use the test database.").Says("replaces " + id[:12])
	wantTold(t, w, "builder", "staging", false)
	wantTold(t, w, "builder", "test database", true)
	if _, err := os.Stat(filepath.Join(w.Dir, ".assent/memory", id[:12]+".txt")); err == nil {
		t.Fatal("the replaced entry's file is still there")
	}
}

func TestGateDoesNotReadMemory(t *testing.T) {
	w := teamThatRemembers(t, "")
	claim := proposeEntry(w, "The builder may push.")
	w.Signed("memory", "accept", claim, proposeEntry(w, `allow: {shell: ["git push"]}`)).Says("withheld from every seat")
	wantTold(t, w, "builder", "may push", false)
	wantTold(t, w, "builder", "git push", true)
	w.Run("check", "--seat", "builder", "shell", "git push").Refused("not_listed")
}

func TestOldEntriesAreOfferedAndStayRemoved(t *testing.T) {
	w := teamThatRemembers(t, "memory: {review: 1s}\n")
	lead := w.Seat("lead")
	id := proposeEntry(lead, "The cache is broken.", "--expires", "30d")
	lead.Run("memory", "accept", id).Yes()
	harness.Eventually(t, "the entry is old", func() bool { return strings.Contains(w.Run("memory", "list").Stdout, "offered for removal") })
	w.Signed("memory", "remove", "--old")
	lead.Run("memory", "accept", id, "--no-wait").Exits(4).Says("was removed by person:ada")
	wantTold(t, w, "lead", "cache", false)
}

func TestRuleForMemoryBindsAnAcceptingSeat(t *testing.T) {
	w := teamThatRemembers(t, "decisions:\n  memory: {voices: [reviewer], decider: lead}\n")
	lead := w.Seat("lead")
	entry := proposeEntry(w.Seat("builder"), "Use tabs.")
	lead.Run("memory", "accept", entry, "--no-wait").Exits(4).Says("asks for a decision")
	id := shortID.FindString(lead.Run("decide", "open", "memory", "--digest", entry, "--producer", "builder").Yes().Stdout)
	w.Seat("reviewer").Run("memory", "show", entry[:12]).Yes().Says("Use tabs.", entry)
	w.Seat("reviewer").Run("decide", "answer", id, "yes").Yes()
	lead.Run("decide", "close", id, "yes").Yes()
	w.Seat("reviewer").Run("memory", "show", entry).Exits(2)
	wantTold(t, w, "builder", "tabs", false)
	lead.Run("memory", "accept", entry).Yes()
	wantTold(t, w, "builder", "tabs", true)
}

func TestStolenPasskeyTakesItsEntriesAndDecisionsWithIt(t *testing.T) {
	w := teamWithRule(t, "")
	report := stealOwnersPhone(t, w)
	w.Signed("memory", "accept", proposeEntry(w, "Planted."))
	w.Signed("decide", "close", openRelease(w), "yes")
	publishCheck(w).Yes()
	wantTold(t, w, "builder", "Planted.", true)
	report()
	publishCheck(w).Refused("unsigned")
	wantTold(t, w, "builder", "Planted.", false)
}
