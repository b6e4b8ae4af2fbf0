package main

import (
	"slices"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

func approveWhatIsShown(phone *browsertest.Device) {
	phone.Click("Approve")
	phone.WaitUntil(`document.querySelector(".seal.good")`)
}

// expectButtons checks that these are all the buttons on offer.
func expectButtons(t *testing.T, phone *browsertest.Device, want ...string) {
	t.Helper()
	got := browsertest.Eval[[]string](phone, `[...document.querySelectorAll("button.button")].map((button) => button.textContent)`)
	if !slices.Equal(got, want) {
		t.Errorf("the buttons are %q, want %q", got, want)
	}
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
	phone.Click("Ship it?")
	phone.WaitUntil(`location.hash === "#decision/` + id + `" && document.querySelector("h1").textContent === "Ship it?"`)
	phone.WaitFor("<b>passed</b>")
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
		phone.Open(w.Origin + "/#decision/" + id)
		phone.Fill(field, text)
		phone.Click(button)
		approveWhatIsShown(phone)
	}

	step("New points, one a line", "No receipt is sent", "Answer no")
	phone.Click("Back")
	phone.Fill("Reason for the decision", "Typed early")
	reviewer.Run("decide", "answer", id, "yes").Yes()
	phone.WaitFor("point 1 is waiting")
	expectButtons(t, phone, "Reject", "Uphold", "Withdraw")
	phone.Fill("Reason for point 1", "That is for later")
	phone.Screenshot("ruling")
	phone.Click("Reject")
	approveWhatIsShown(phone)
	phone.Click("Back")
	phone.WaitUntil(`document.querySelector("main input")?.value === "Typed early"`)
	expectButtons(t, phone, "Decide no", "Withdraw")
	w.Run("decide", "open", "--again", id).Yes()
	step("A seat, or person:NAME", "reviewer", "Lend")
	reviewer.Run("decide", "answer", id, "yes").Yes()
	reviewer.Run("decide", "answer", id, "yes", "--for", "owner").Yes()
	step("Reason for the decision", "Good enough", "Decide yes")
	w.Run("decide", "show", id).Says("No receipt is sent", "That is for later", "the vote of owner to reviewer", "Good enough")
	publishCheck(w).Yes()
}
