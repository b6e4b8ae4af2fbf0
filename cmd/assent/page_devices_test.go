package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
	"example.com/assent/ui/qrtest"
)

// handleOnPage is the short id by which the page lists a phone's passkey.
func handleOnPage(phone *harness.Phone) string {
	digest := sha256.Sum256(phone.Key.ID())
	return fmt.Sprintf("%x", digest[:4])
}

// addBrowser gives the world's owner a further passkey, in a browser, and signs it in.
func addBrowser(t *testing.T, w *harness.World) *browsertest.Device {
	t.Helper()
	device := browsertest.NewDevice(t)
	pair := w.Start("pair")
	device.Pair(pair.Link())
	noError(t, w.Owner.Approve(pair.Link()))
	pair.Wait().Yes()
	device.SignIn(w.Origin)
	return device
}

// chooseTime sets the page's one date field, whose picker cannot be typed into.
func chooseTime(device *browsertest.Device, at time.Time) {
	device.WaitUntil(fmt.Sprintf(`document.querySelector("[type=datetime-local]").valueAsNumber = %d - new Date(%[1]d).getTimezoneOffset() * 60000`,
		at.Truncate(time.Minute).UnixMilli()))
}

func offeredLink(device *browsertest.Device) string {
	device.WaitFor("Copy link")
	return browsertest.Eval[string](device, `document.querySelector(".address").textContent`)
}

func TestPageAddsAndRetiresAPasskey(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	phone.SignIn(w.Origin)
	phone.Open(w.Origin + "/#devices")
	phone.Click("Retire")
	phone.WaitFor("last passkey")
	phone.Click("Dismiss")
	phone.Click("Add a passkey")
	tablet := harness.Enrol(t, offeredLink(phone), "")
	phone.Click("Approve")
	phone.WaitFor("The new passkey can sign")

	phone.Open(w.Origin + "/#devices")
	phone.WaitFor(handleOnPage(tablet))
	phone.ClickBeside("Retire", "Computer")
	phone.Click("Approve")
	expectScreen(phone, "Signed")
	phone.Click("Back")
	phone.Click("Sign in")
	phone.WaitFor("was removed")
	tablet.Overview()
}

func TestPageReportsAStolenDevice(t *testing.T) {
	w, pass := gatedWorldWithClock(t, pageTeam)
	stolen, tablet := w.Owner, addBrowser(t, w)
	w.Write("before.md", pageRules)
	w.Signed("agree", "before.md")
	lastSafe := stolen.Overview().History[0].Time.Add(time.Hour)
	pass(2 * time.Hour)
	w.Write("after.md", pageRules)
	w.Signed("agree", "after.md")

	tablet.Open(w.Origin + "/#devices")
	tablet.ClickBeside("Report stolen", handleOnPage(stolen))
	tablet.Click("Continue")
	tablet.WaitFor("Choose a time.")
	chooseTime(tablet, lastSafe)
	tablet.Click("Dismiss")
	tablet.Screenshot("theft")
	tablet.Click("Continue")
	tablet.WaitFor("since " + lastSafe.UTC().Format("2006-01-02 15:04"))
	tablet.Click("Approve")
	expectScreen(tablet, "Signed")
	w.Run("verify", "before.md").Yes()
	w.Run("verify", "after.md").Refused("revoked").Says("stolen")

	tablet.Open(w.Origin + "/#machines")
	tablet.Click("Revoke")
	tablet.Click("Approve")
	expectScreen(tablet, "Signed")
	w.Run("verify", "before.md").Refused("revoked")
}

func TestPageTwoPeopleApproveProduction(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	w := harness.Paired(t)
	owner, approver := addBrowser(t, w), browsertest.NewDevice(t)
	owner.Open(w.Origin + "/#devices")
	owner.Click("Invite someone")
	owner.Fill("Name", "Bo")
	owner.Click("Create link")
	invitation := offeredLink(owner)
	approver.Pair(invitation)
	owner.Approve(invitation)
	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...)
	owner.Open(w.Origin + "/#devices")
	owner.WaitFor("Bo, approver", "2 of Ada, Bo; whoever asks counts", "production")

	commit, trust := releaseWorld(t, w)
	step := startShell(t, ciRunner(t, w, trust), shippedExample(t, "ci-step")+` production sh -c 'echo >> deployed'`)
	owner.Open(step.Link())
	owner.WaitFor(commit, "Needs 2 people. Nobody has signed yet.")
	owner.Click("Approve")
	expectScreen(owner, "Waiting for others")
	owner.Open(step.Link())
	expectScreen(owner, "Waiting for others")

	approver.Open(w.Origin)
	approver.Click("Sign in")
	approver.WaitFor("1 of 2 signed")
	approver.Click(browsertest.Eval[string](approver, `document.querySelector(".waiting .row-title").textContent`))
	approver.WaitFor(commit, "Signed by Ada; 1 to go.")
	approver.Screenshot("quorum")
	if step.Ended() {
		t.Fatalf("the step ended on one signature: %s", step.Wait())
	}
	approver.Click("Approve")
	step.Wait().Yes().Says("Ada, Bo")
	if runs := countLines(t, filepath.Join(w.Dir, "deployed")); runs != 1 {
		t.Errorf("deployed %d times", runs)
	}
	expectScreen(owner, "Signed")

	link, _ := leaveOpen(t, w, "owners.md")
	withoutSecret, _, _ := strings.Cut(link, "#")
	approver.Open(withoutSecret)
	approver.WaitFor("not yours to sign")
	approver.Screenshot("not-yours")
	expectButtons(t, approver, "Use another passkey")
	approver.Open(w.Origin + "/#devices")
	approver.WaitFor("Ada, owner")
	if text := approver.Text(); strings.Contains(text, "Invite someone") || strings.Contains(text, "Remove") || strings.Count(text, "Retire") != 1 {
		t.Errorf("an approver is offered an owner's buttons: %s", text)
	}
}

func TestPageKeepsSeveralInvitationsApart(t *testing.T) {
	t.Parallel()
	w, owner := pairedInBrowser(t)
	owner.SignIn(w.Origin)
	invite := func(name string) string {
		owner.Open(w.Origin + "/#devices")
		owner.Click("Invite someone")
		owner.Fill("Name", name)
		owner.Click("Create link")
		return offeredLink(owner)
	}
	forBo, forCy, forDi := invite("Bo"), invite("Cy"), invite("Di")
	owner.Open(w.Origin)
	owner.Click("Invite Di as approver")
	if link := offeredLink(owner); link != forDi {
		t.Errorf("the row leads to %s, want %s", link, forDi)
	}
	owner.Screenshot("invitation")
	const asBlocks = `(({ width, data }) => Array.from({ length: Math.ceil(width / 2) }, (_, row) => Array.from({ length: width }, (_, x) =>
		"█▄▀ "[[0, 1].reduce((sum, half) => sum + (data[((2 * row + half) * width + x) * 4 + 3] ? 1 << half : 0), 0)]).join("") + "\n").join("")
	)(((qr) => qr.getContext("2d").getImageData(0, 0, qr.width, qr.width))(document.querySelector(".qr")))`
	if link, err := qrtest.Decode(browsertest.Eval[string](owner, asBlocks)); link != forDi {
		t.Errorf("the code reads %q, want %s: %v", link, forDi, err)
	}
	owner.Click("Cancel link")
	expectScreen(owner, "Cancelled")

	cy := browsertest.NewDevice(t)
	cy.Open(forDi)
	expectScreen(cy, "Already answered")
	cy.Pair(forCy)
	bo := harness.Enrol(t, forBo, "")
	owner.Approve(forBo)
	cy.WaitFor("Another passkey was paired meanwhile")
	cy.Click("Sign and pair")
	cy.WaitFor("already paired must approve")
	owner.Approve(forCy)
	expectScreen(cy, "Paired")
	bo.Overview()
}
