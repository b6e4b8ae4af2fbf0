package main

import (
	"path/filepath"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// flakyNetwork lets a test hold a signature back, lose it, or lose only its answer.
const flakyNetwork = `{
	const send = fetch;
	window.calls = [];
	window.fetch = async (path, request) => {
		calls.push(path);
		if (path.endsWith("/sign")) {
			if (window.fault === "hold") await new Promise((resume) => (window.resume = resume));
			if (window.fault === "lose the answer") await send(path, request);
			window.down = window.fault?.startsWith("lose");
		}
		if (window.down) throw new TypeError("no network");
		const answer = await send(path, request);
		if (window.down) throw new TypeError("no network");
		return answer;
	};
}`

func setFault(phone *browsertest.Device, fault string) {
	phone.WaitUntil(`window.fault = "` + fault + `"`)
}

func reconnect(phone *browsertest.Device) {
	phone.WaitUntil(`(window.fault = "", window.down = false, dispatchEvent(new Event("online")))`)
}

func TestPageSaysWhetherACommandRan(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	phone.BeforeEachPage(flakyNetwork)
	exec := w.Start("exec", "--", "sh", "-c", "echo >> ran")
	phone.Open(exec.Link())
	setFault(phone, "lose the signature")
	phone.Click("Approve")
	expectScreen(phone, "Cannot tell yet")
	reconnect(phone)
	phone.WaitFor("Your answer did not arrive")

	setFault(phone, "lose the answer")
	phone.Click("Approve")
	exec.Wait().Yes()
	expectScreen(phone, "Cannot tell yet")
	reconnect(phone)
	expectScreen(phone, "Signed")
	phone.WaitFor("The command was sent to run", "Once, within an hour")
	if runs := countLines(t, filepath.Join(w.Dir, "ran")); runs != 1 {
		t.Errorf("it ran %d times", runs)
	}

	phone.Approve(w.Run("exec", "--no-wait", "--", "true").Link())
	phone.WaitFor("The command has not run yet")
	w.Run("exec", "--", "true").Yes()
	phone.Click("Check again")
	phone.WaitFor("The command was sent to run")
}

func TestPageSaysWhatWonAndWhatIsNext(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	w := harness.Paired(t)
	w.Write("assent.yaml", pageTeam)
	w.Signed("agree")
	phone := addBrowser(t, w)
	phone.BeforeEachPage(flakyNetwork)
	action := []string{"--seat", "builder", "shell", "git push origin main"}
	check := w.Start(append([]string{"check"}, action...)...)
	phone.Open(check.Link())
	setFault(phone, "hold")
	phone.Click("Approve")
	phone.WaitUntil(`window.resume && [...document.querySelectorAll("#dock input")].every((input) => input.disabled)`)
	phone.Screenshot("locked")
	noError(t, w.Owner.Approve(check.Link(), "Until revoked"))
	check.Wait().Yes()
	phone.WaitUntil(`!resume()`)
	expectScreen(phone, "Already answered")
	phone.WaitFor("before your answer arrived", "Until revoked")
	phone.Click("Revoke")
	phone.WaitFor("It no longer holds")
	w.Run(append([]string{"explain"}, action...)...).Exits(4)

	first, link := askAbout(w, "first.md")
	second, _ := askAbout(w, "second.md")
	phone.Approve(link)
	first.Wait().Yes()
	phone.WaitFor("Until it changes or is revoked", "1 more request waiting")
	phone.Screenshot("next")
	if calls := browsertest.Eval[[]string](phone, `calls.filter((path) => !/head|outcome/.test(path))`); len(calls) != 2 {
		t.Errorf("reading and approving took these calls: %q", calls)
	}
	phone.Click("Agree to second.md")
	w.Write("second.md", pageEdit)
	phone.Click("Approve")
	second.Wait().Refused("changed").Says("covers only its earlier text")
}

func TestPageSaysThatAPairingLinkWasReplaced(t *testing.T) {
	t.Parallel()
	phone := browsertest.NewDevice(t)
	w := harness.New(t)
	w.Serve()
	phone.Open(w.Start("pair", "--json").Link())
	phone.WaitFor("Create passkey")
	w.Start("pair", "--json").Link()
	phone.WaitFor("A newer pairing link replaced this one", "Use the newest link")
}
