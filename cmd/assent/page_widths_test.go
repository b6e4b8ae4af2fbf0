package main

import "testing"

func TestPageOffersWidthsAndSendsAMessage(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("assent.yaml", pageTeam)
	agree := w.Start("agree")
	phone.Open(agree.Link())
	phone.Click("Approve")
	agree.Wait().Yes()

	check := w.Start("check", "--seat", "builder", "shell", "frob wipe")
	phone.Open(check.Link())
	phone.Fill("Message", `use <b>"frob list"</b>`)
	phone.Screenshot("message")
	phone.Click("Decline")
	check.Wait().Refused("declined").Says("unsigned message", `use <b>"frob list"</b>`)

	check = w.Start("check", "--seat", "builder", "shell", "frob list")
	phone.Open(check.Link())
	picked := func(want string) {
		t.Helper()
		phone.WaitUntil(`[...document.querySelectorAll("label:has(:checked)")].map((l) => l.textContent).join() === "` + want + `"`)
	}
	picked("Once")
	phone.Click("Until revoked")
	picked("Until revoked,This command,This project")
	phone.Click("All projects")
	phone.Click("This program")
	phone.Click("One hour")
	picked("One hour,This program,All projects")
	phone.WaitFor("run frob with any arguments, in all projects")
	phone.Screenshot("widest")
	phone.Click("Approve")
	check.Wait().Yes()
	w.Run("explain", "--seat", "builder", "shell", "frob sync").Yes()
}
