package main

import (
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

func approveWhatIsShown(phone *browsertest.Device) {
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
}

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
	approveWhatIsShown(phone)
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
	approveWhatIsShown(phone)
	reviewer.Run("memory", "brief").Says("Use <i>tabs</i>.")
}

func TestPersonTakesPartInRoundsOnThePage(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", decidingTeam+"decisions:\n  release: {means: rounds, voices: [owner, reviewer]}\n")
	commitEverything(t, w)
	agreeInBrowser(w, phone, "assent.yaml")
	id, reviewer := openRelease(w), w.Seat("reviewer")
	phone.SignIn(w.Origin)
	step := func(field, text, button string) {
		phone.Open(w.Origin + "/#decisions")
		phone.Click("Read")
		phone.Fill(field, text)
		phone.Click(button)
		approveWhatIsShown(phone)
	}

	step("New points, one a line", "No receipt is sent", "Answer no")
	reviewer.Run("decide", "answer", id, "yes").Yes()
	step("Reason for point 1", "That is for later", "Reject")
	w.Run("decide", "open", "--again", id).Yes()
	step("A seat, or person:NAME", "reviewer", "Lend")
	reviewer.Run("decide", "answer", id, "yes").Yes()
	reviewer.Run("decide", "answer", id, "yes", "--for", "owner").Yes()
	step("Reason for the decision", "Good enough", "Decide yes")
	w.Run("decide", "show", id).Says("No receipt is sent", "That is for later", "the vote of owner to reviewer", "Good enough")
	publishCheck(w).Yes()
}
