package main

import (
	"strings"
	"testing"
)

func TestPersonAnswersAndAcceptsOnThePage(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", decidingTeam+"decisions:\n  release: {fact: [echo, <b>passed</b>], voices: [owner, reviewer], decider: lead}\n")
	commitEverything(t, w)
	agreeInBrowser(w, phone, "assent.yaml")
	id, reviewer := openRelease(w), w.Seat("reviewer")
	w.Seat("builder").Run("memory", "propose", "Use <i>tabs</i>.", "--source", "a review").Yes()

	phone.SignIn(w.Origin)
	phone.Click("release " + id + " in shop")
	phone.Click("Read")
	phone.WaitFor("Ship it?", "<b>passed</b>")
	phone.Fill("Reason", "I tried the checkout")
	phone.Screenshot("decision")
	phone.Click("Answer yes")
	phone.WaitFor("Your answer", "I tried the checkout", "hidden until the round closes")
	phone.Screenshot("decision-answer")
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
	if shown := reviewer.Run("decide", "show", id).Says("sealed, by person:"); strings.Contains(shown.Stdout, "I tried") {
		t.Fatal(shown)
	}
	reviewer.Run("decide", "answer", id, "yes").Yes()
	w.Seat("lead").Run("decide", "close", id, "yes").Yes()
	w.Run("decide", "show", id).Says("I tried the checkout")
	publishCheck(w).Yes()

	phone.Open(w.Origin + "/#memory")
	phone.WaitFor("Use <i>tabs</i>.")
	phone.Screenshot("memory")
	phone.Click("Accept")
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
	reviewer.Run("memory", "brief").Says("Use <i>tabs</i>.")
}
