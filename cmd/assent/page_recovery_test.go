package main

import (
	"crypto/ed25519"
	"encoding/base32"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// recordTraffic keeps all that the page sends in window.sent.
const recordTraffic = `{
	const send = fetch;
	window.sent = "";
	window.fetch = (path, request) => ((sent += path + request.body), send(path, request));
}`

// makePaperKey returns the key as it was written down.
func makePaperKey(t *testing.T, w *harness.World, device *browsertest.Device) string {
	device.BeforeEachPage(recordTraffic)
	device.Open(w.Origin + "/#paper")
	device.WaitFor("Paper outranks a lone phone")
	device.Click("Make a paper key")
	device.WaitFor("Write this on paper")
	device.Screenshot("paper")
	groups := browsertest.Eval[[]string](device, `[...document.querySelectorAll(".paper li")].map((group) => group.textContent)`)
	written := strings.Join(groups, " ")
	device.Click("I have written it down")
	device.Fill("Type it from your paper", groups[0]+" UUUU")
	device.Click("Continue")
	device.WaitFor("Group 2 does not match")
	device.Fill("Type it from your paper", written)
	device.Click("Continue")
	device.Click("Approve")
	expectScreen(device, "Signed")

	compact := strings.Join(groups, "")
	decoded, err := base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").DecodeString(compact)
	noError(t, err)
	seed := approve.Bytes(decoded[:ed25519.SeedSize])
	public := approve.Bytes(ed25519.NewKeyFromSeed(seed).Public().(ed25519.PublicKey))
	left := browsertest.Eval[string](device, "sent + JSON.stringify(localStorage)")
	if !strings.Contains(left, public.String()) {
		t.Fatalf("the page did not send the public half of what it showed:\n%s", left)
	}
	for _, secret := range []string{written, compact, seed.String(), fmt.Sprintf("%x", []byte(seed))} {
		if strings.Contains(left, secret) {
			t.Fatal("the paper key was sent or stored")
		}
	}
	return written
}

func startRecovery(w *harness.World, device *browsertest.Device, paper string, lost *harness.Phone, since time.Time) {
	device.Open(w.Origin)
	device.Click("Lost your passkey?")
	device.Fill("Paper key", strings.NewReplacer(" ", "-", "0", "o", "1", "l").Replace(strings.ToLower(paper)))
	device.Click("Continue")
	device.ClickBeside("Phone", handleOnPage(lost))
	chooseTime(device, since)
	device.Screenshot("lost")
	device.Click("Start recovery")
	device.Click("Create passkey")
	device.Click("Sign and pair")
	device.WaitFor("your paper key signs this")
	device.Screenshot("paper-step")
	device.Click("Sign with paper")
	expectScreen(device, "Recovery started")
}

func TestPageRecoversWithPaper(t *testing.T) {
	w, pass := gatedWorldWithClock(t, pageTeam)
	stolen, tablet := w.Owner, addBrowser(t, w)
	colleague := addPhone(t, w, words("devices invite Bo"), stolen)
	paper := makePaperKey(t, w, tablet)
	lastSafe := stolen.Overview().History[0].Time.Add(time.Hour)
	pass(2 * time.Hour)
	thiefsOwn := addPhone(t, w, words("pair"), stolen)
	w.Write("after.md", pageRules)
	w.Signed("agree", "after.md")

	replacement := browsertest.NewDevice(t)
	refuseWrongPaper(t, w, replacement, paper, colleague)
	replacement.Fill("Paper key", paper)
	replacement.Click("Continue")
	replacement.ClickBeside("Phone", handleOnPage(stolen))
	chooseTime(replacement, lastSafe.Add(-3*time.Hour))
	replacement.Click("Start recovery")
	replacement.WaitFor("This paper key was made after that point of theft")
	tablet.Open(w.Origin)
	startRecovery(w, replacement, paper, stolen, lastSafe)
	tablet.WaitFor("Someone used the paper key of Ada", "in place of Phone")
	tablet.Screenshot("recovery-alarm")

	var devices api.Devices
	noError(t, stolen.Call("/v1/devices", nil, &devices))
	cancel := w.Run("devices", "cancel-recovery", "--no-wait", devices.Recoveries[0].ID).Link()
	for _, phone := range []*harness.Phone{stolen, thiefsOwn} {
		wantRefusal(t, phone.Approve(cancel), approve.Denied, "does not count")
	}
	tablet.Click("Cancel recovery")
	tablet.Click("Approve")
	expectScreen(tablet, "Signed")
	pass(25 * time.Hour)
	noError(t, stolen.Call("/v1/devices", nil, &devices))
	if len(devices.Recoveries) > 0 {
		t.Fatalf("the cancelled recovery is still pending: %v", devices.Recoveries)
	}
	replacement.Open(w.Origin)
	replacement.Click("Sign in")
	replacement.WaitFor("unknown to this signed record")

	replacement = browsertest.NewDevice(t)
	startRecovery(w, replacement, paper, stolen, lastSafe)
	pass(23 * time.Hour)
	replacement.Click("Start page")
	replacement.Click("Sign in")
	replacement.WaitFor("Your recovery is pending", "Keep this passkey")
	w.Run("verify", "after.md").Yes()
	pass(time.Hour)
	harness.Eventually(t, "the recovery is finished", func() bool { return w.Run("verify", "after.md").Code == 3 })
	replacement.SignIn(w.Origin)
	agreeInBrowser(w, replacement, "after.md")
	link, _ := leaveOpen(t, w, "new.md")
	for _, phone := range []*harness.Phone{stolen, thiefsOwn} {
		wantRefusal(t, phone.Approve(link), approve.Unverifiable, "unknown")
	}
}

func refuseWrongPaper(t *testing.T, w *harness.World, device *browsertest.Device, paper string, colleague *harness.Phone) {
	device.Open(w.Origin + "/#recover")
	mistyped := "A" + paper[1:]
	if mistyped == paper {
		mistyped = "B" + paper[1:]
	}
	another := browsertest.Eval[string](device, `import("/lib/paper.js").then((m) => m.newPaperKey()).then((groups) => groups.join(" "))`)
	for typed, answer := range map[string]string{paper[5:]: "this has 52", mistyped: "has a typing error", another: "no paper key of this signed record"} {
		device.Fill("Paper key", typed)
		device.Click("Continue")
		device.WaitFor(answer)
	}

	// The form offers only the holder's own passkeys, so this asks the verifier directly.
	answer := browsertest.Eval[string](device, fmt.Sprintf(`(async () => {
		const [{ readPaperKey }, { fetchChallenge }, { api }] =
			await Promise.all([import("/lib/paper.js"), import("/views/sign-in.js"), import("/lib/api.js")]);
		const { nonce, challenge } = await fetchChallenge();
		const proof = await (await readPaperKey(%q)).prove(challenge);
		return api("POST", "/v1/recoveries", { nonce, proof, start: true, lost: [%q] }).then(() => "accepted", (error) => error.message);
	})()`, paper, keyOf(colleague)))
	if !strings.Contains(answer, "its own person's passkeys") {
		t.Errorf("naming another person's passkey as lost: %s", answer)
	}
}
