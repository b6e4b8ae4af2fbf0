package main

import (
	"crypto/tls"
	"fmt"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/certtest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/ui/qrtest"
)

const (
	pageRules = "# How we work\n\nRun the tests before each commit.\nNever push to main.\nKeep secrets out of the repository.\n"
	pageEdit  = "# How we work\n\nRun the tests before each commit.\nPush to main once the tests pass.\nKeep secrets out of the repository.\n"
)

// pairedInBrowser returns a world whose owner's passkey is in a real browser.
func pairedInBrowser(t *testing.T) (*harness.World, *browsertest.Device) {
	t.Helper()
	phone := browsertest.NewDevice(t)
	w := harness.New(t)
	w.Serve()
	pair := w.Start("pair", "--json")
	phone.Pair(pair.Link())
	pair.Wait().Yes()
	return w, phone
}

func agreeInBrowser(w *harness.World, phone *browsertest.Device, file string) {
	agree := w.Start("agree", file)
	phone.Approve(agree.Link())
	agree.Wait().Yes()
}

// scanTerminal reads the link out of the QR code that a command printed, as a camera would.
func scanTerminal(t *testing.T, command *harness.Process) string {
	t.Helper()
	command.Await("Waiting for a signature")
	link, err := qrtest.Decode(command.Output())
	if err != nil {
		t.Fatalf("no QR code can be read: %v\n%s", err, command.Output())
	}
	return link
}

func TestPageStoryOnLocalhost(t *testing.T) {
	t.Parallel()
	phone := browsertest.NewDevice(t)
	w := harness.New(t)
	w.Serve()
	scanSignVerifyRevoke(t, w, phone, w.Origin, "--qr")
}

func TestPageStoryOverTLS(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	certificate, key, _ := certtest.Write(t, w.Root, "assent.example.test")
	pair, err := tls.LoadX509KeyPair(certificate, key)
	if err != nil {
		t.Fatal(err)
	}
	phone := browsertest.NewDevice(t, pair.Leaf)
	origin := fmt.Sprintf("https://assent.example.test:%d", w.Port)
	w.Serve("--url", origin, "--tls-cert", certificate, "--tls-key", key)
	scanSignVerifyRevoke(t, w, phone, origin)
}

func scanSignVerifyRevoke(t *testing.T, w *harness.World, phone *browsertest.Device, origin string, flags ...string) {
	pair := w.Start(append([]string{"pair"}, flags...)...)
	link := scanTerminal(t, pair)
	if !strings.HasPrefix(link, origin+"/r/") {
		t.Fatalf("the code leads to %s, not to %s", link, origin)
	}
	phone.Open(link)
	phone.Fill("Your name", "Ada")
	phone.Screenshot("pair")
	phone.Click("Create passkey")
	phone.WaitFor(pair.Await(`[0-9A-F]{4}-[0-9A-F]{4}-[0-9A-F]{4}`))
	phone.Screenshot("fingerprint")
	phone.Click("Sign and pair")
	phone.WaitFor("Paired")
	pair.Wait().Yes()

	w.Write("AGENTS.md", pageRules)
	w.Run("verify", "AGENTS.md").Refused("unsigned")
	agree := w.Start(append([]string{"agree", "AGENTS.md"}, flags...)...)
	phone.Open(scanTerminal(t, agree))
	phone.WaitFor("Agree to AGENTS.md", "Never push to main.")
	phone.Screenshot("first-agreement")
	phone.Click("Approve")
	phone.WaitFor("Your signature is on record")
	agree.Wait().Yes()
	w.Run("verify", "AGENTS.md").Yes()

	phone.Click("Start page")
	phone.Click("Sign in")
	phone.WaitFor("Nothing is waiting", "Signed with a passkey by Ada")

	// The next request reaches the open start page by itself.
	w.Write("AGENTS.md", pageEdit)
	w.Run("verify", "AGENTS.md").Refused("changed")
	agree = w.Start("agree", "AGENTS.md", "--reason", "The release is waiting.")
	phone.WaitFor("1 request waiting")
	phone.Screenshot("start")
	phone.Click("Agree to AGENTS.md")
	phone.WaitUntil(`document.querySelector("del")?.textContent === "Never push to main."`)
	phone.WaitUntil(`document.querySelector("ins").textContent === "Push to main once the tests pass."`)
	phone.WaitUntil(`document.querySelector(".claim blockquote").textContent === "The release is waiting."`)
	phone.Screenshot("diff")
	phone.Click("Approve")
	agree.Wait().Yes()
	w.Run("verify", "AGENTS.md").Yes()

	phone.Click("Start page")
	phone.ClickBeside("Revoke", "AGENTS.md")
	phone.WaitFor("Revoked.")
	w.Run("verify", "AGENTS.md").Refused("revoked")
	phone.WaitFor("Nothing is in force")
	phone.Screenshot("revoked")
}

func TestPageByKeyboardAndStopEverything(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	w.Write("AGENTS.md", pageRules)
	agree := w.Start("agree", "AGENTS.md")
	phone.Open(agree.Link())
	phone.WaitUntil(`document.activeElement.localName === "h1"`)
	phone.Press("\t\t\t\t")
	phone.WaitUntil(`document.activeElement.textContent === "Approve"`)
	phone.Press("\r")
	agree.Wait().Yes()

	phone.SignIn(w.Origin)
	phone.Click("Stop everything")
	phone.WaitFor("Stopped.")
	w.Run("verify", "AGENTS.md").Refused("stopped")

	phone.Click("More")
	phone.Click("Sign out")
	phone.WaitFor("Signing in approves nothing")
	phone.Open(w.Origin)
	phone.WaitFor("Signing in approves nothing")
}

func TestPagePairsASecondDevice(t *testing.T) {
	t.Parallel()
	w, first := pairedInBrowser(t)
	second := browsertest.NewDevice(t)
	pair := w.Start("pair")
	second.Pair(pair.Link())
	fingerprint := pair.Await(`[0-9A-F]{4}-[0-9A-F]{4}-[0-9A-F]{4}`)
	second.WaitFor(fingerprint, "already paired must approve")
	second.Screenshot("second-device")
	expectButtons(t, second, "Decline", "Use another passkey")

	first.Open(pair.Link())
	first.WaitFor(fingerprint)
	first.Click("Approve")
	pair.Wait().Yes()
	second.WaitFor("The new passkey can sign")
	w.Write("AGENTS.md", pageRules)
	agreeInBrowser(w, second, "AGENTS.md")
}
