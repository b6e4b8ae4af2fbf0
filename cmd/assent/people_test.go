package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// signedIn turns a request's link into one that a phone opens with its sign-in.
func signedIn(link string) string {
	bare, _, _ := strings.Cut(link, "#")
	return bare
}

func wantRead(t *testing.T, read string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(read, text) {
			t.Errorf("%q is missing from:\n%s", text, read)
		}
	}
}

// offerTwin answers a pairing with the phone's public key under another credential id.
func offerTwin(t *testing.T, phone *harness.Phone, link string) error {
	view, err := phone.Read(link)
	noError(t, err)
	clientData, attestation := phone.Key.Create(view.Pairing.Challenge)
	id := phone.Key.ID()
	slices.Reverse(id)
	attestation = bytes.Replace(attestation, phone.Key.ID(), id, 1)
	return phone.OnLink(link, "/key", object{"client_data_json": approve.Bytes(clientData), "attestation_object": approve.Bytes(attestation)}, nil)
}

func askForPaper(phone *harness.Phone, paper ed25519.PrivateKey) (link string, err error) {
	var setting api.Request
	err = phone.Call("/v1/authority", api.Alter{Kind: approve.KindPaperSet, PaperKey: approve.Bytes(paper.Public().(ed25519.PublicKey))}, &setting)
	return setting.URL, err
}

func newPaper(t *testing.T, phone *harness.Phone) ed25519.PrivateKey {
	_, paper, _ := ed25519.GenerateKey(nil)
	link, err := askForPaper(phone, paper)
	noError(t, err)
	noError(t, phone.Approve(link))
	return paper
}

func openRecovery(phone *harness.Phone, paper ed25519.PrivateKey, lost ...string) (link string, err error) {
	var challenge struct{ Nonce approve.Bytes }
	if err := phone.Send("/v1/sessions/challenge", "", struct{}{}, &challenge); err != nil {
		return "", err
	}
	proof := approve.SignProof(approve.ProofPaper, paper, sha256.Sum256(append([]byte("assent-sign-in-v1\n"), challenge.Nonce...)))
	var started struct{ Request api.Request }
	err = phone.Send("/v1/recoveries", "", object{"nonce": challenge.Nonce, "proof": proof, "start": true, "lost": append([]string{}, lost...)}, &started)
	return started.Request.URL, err
}

func signWithPaper(t *testing.T, phone *harness.Phone, paper ed25519.PrivateKey, link string) {
	view, err := phone.Read(link)
	noError(t, err)
	noError(t, phone.Submit(link, 0, approve.SignProof(approve.ProofPaper, paper, approve.StatementID(view.Options[0].Statement))))
}

func TestOnePublicKeyEntersOnce(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	paper := newPaper(t, w.Owner)
	_, err := askForPaper(w.Owner, paper)
	wantRefusal(t, err, approve.Denied, "added before")
	recovery, err := openRecovery(w.Owner, paper)
	noError(t, err)
	invite := func(name string) string { return w.Run("devices", "invite", name, "--no-wait").Link() }
	for _, link := range []string{invite("Bo"), w.Run("pair", "--no-wait").Link(), recovery} {
		wantRefusal(t, offerTwin(t, w.Owner, link), approve.Denied, "added before")
	}

	first, second, third := invite("Cy"), invite("Di"), invite("Ed")
	cy := harness.Enrol(t, first, "")
	noError(t, offerTwin(t, cy, second))
	noError(t, w.Owner.Approve(first))
	wantRefusal(t, w.Owner.Approve(second), approve.Stale, "changed")
	wantRefusal(t, offerTwin(t, cy, third), approve.Denied, "added before")
}

func TestALostPhoneCannotStopOrOutliveItsRecovery(t *testing.T) {
	w, pass := gatedWorldWithClock(t, oneSeatTeam)
	lost, fresh := w.Owner, harness.NewPhone(t, w.Origin)
	paper, thiefsPaper := newPaper(t, lost), newPaper(t, lost)
	link, err := openRecovery(fresh, paper, keyOf(lost))
	noError(t, err)
	tryToAdmit := func() {
		t.Helper()
		for _, command := range []string{"pair --no-wait", "devices invite Mal --role owner --no-wait"} {
			pairing := w.Run(words(command)...).Link()
			harness.Enrol(t, pairing, "")
			wantRefusal(t, lost.Approve(pairing), approve.Denied, "named it as lost")
		}
		_, err = openRecovery(lost, thiefsPaper)
		wantRefusal(t, err, approve.Denied, "named as lost")
	}
	noError(t, fresh.Enrol(link, ""))
	wantRead(t, fresh.Text(link), handleOnPage(lost), "newer paper key")
	wantRefusal(t, lost.Decline(signedIn(link)), approve.Expired, "no such request")
	tryToAdmit()
	signWithPaper(t, fresh, paper, link)
	tryToAdmit()

	grant, _ := leaveOpen(t, w, "a.md")
	wantRefusal(t, lost.Approve(grant), approve.Denied, "named it as lost")
	wantRefusal(t, lost.Decline(signedIn(grant)), approve.Denied, "named it as lost")
	noError(t, lost.StopEverything())

	pass(25 * time.Hour)
	harness.Eventually(t, "the recovery is finished", func() bool { return fresh.Call("/v1/overview", nil, nil) == nil })
	_, err = openRecovery(lost, thiefsPaper, keyOf(fresh))
	wantRefusal(t, err, approve.Denied, "named as lost")
	grant, _ = leaveOpen(t, w, "b.md")
	noError(t, fresh.Approve(grant))
}

func TestARemovalDoesNotLockARuleUnawares(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	bo, cy := addPhone(t, w, words("devices invite Bo"), w.Owner), addPhone(t, w, words("devices invite Cy"), w.Owner)
	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...).Says("no one to spare")
	w.Run("devices", "retire", handleOnPage(bo)).Refused("denied").Says(`"release"`, "assent pair --person", "--insist")
	w.Run(words("devices remove-person Bo")...).Refused("denied").Says(`"release"`, "commits for production", "assent rules set", "--insist")

	signedBy(t, w, words("rules set release --need 2 --of Ada,Cy --for production"), w.Owner, bo)
	w.Signed(words("devices remove-person Bo")...)

	link := w.Run(words("devices remove-person Cy --insist --no-wait")...).Link()
	wantRead(t, w.Owner.Text(link), `locks the signing rule "release"`, "for good", handleOnPage(cy))
	noError(t, w.Owner.Approve(link))
	w.Run("rules").Yes().Says("2 of Ada, someone who was removed")
	w.Run(words("rules remove release")...).Refused("denied").Says("never be met or changed", "another name")
	w.Signed(words("rules set release2 --need 1 --of Ada --for live")...)
}

func TestPageInsistsOnLockingARule(t *testing.T) {
	t.Parallel()
	browsertest.Require(t)
	w := harness.Paired(t)
	owner := addBrowser(t, w)
	addPhone(t, w, words("devices invite Bo"), w.Owner)
	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...)
	owner.Open(w.Origin + "/#devices")
	owner.Click("Remove")
	owner.WaitFor("locks the signing rule", "commits for production")
	owner.Screenshot("insist")
	owner.Click("Lock the rule anyway")
	owner.WaitFor("People, keys and machines that end", "for good")
	owner.Click("Approve")
	expectScreen(owner, "Signed")

	link, _ := leaveOpen(t, w, "a.md")
	owner.Open(link)
	owner.Click("Decline")
	expectScreen(owner, "Declined")
	w.Run("log").Yes().Says("declined by Ada")
}

func TestAReportOfTheftNamesWhatItEnds(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	stolen, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	since := stolen.Overview().History[0].Time.Add(time.Millisecond).Format(time.RFC3339Nano)
	bo := addPhone(t, w, words("devices invite Bo"), stolen)
	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...)
	w.Signed("agree", w.Write("planted.md", "text"))
	report := func() string {
		return w.Run("devices", "stolen", handleOnPage(stolen), "--since", since, "--no-wait").Link()
	}

	link := report()
	wantRead(t, tablet.Text(link), "Bo, an approver", handleOnPage(bo), "planted.md", `locks the signing rule "release"`)
	addPhone(t, w, words("devices invite Cy"), stolen)
	wantRefusal(t, tablet.Approve(link), approve.Stale, "changed")

	// The thief can neither decline it nor spoil it with a grant.
	link = report()
	wantRead(t, tablet.Text(link), "Cy, an approver")
	wantRefusal(t, stolen.Decline(signedIn(link)), approve.Denied, "would end it")
	w.Signed("agree", w.Write("later.md", "text"))
	noError(t, tablet.Approve(link))
	w.Run("verify", "later.md").Refused("revoked")
}

func TestAReportOfTheftEndsNoUnnamedGrantOfAnother(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	stolen, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	since := stolen.Overview().History[0].Time.Add(time.Millisecond).Format(time.RFC3339Nano)
	desk := harness.New(t)
	signedBy(t, desk, []string{"connect", w.Origin}, stolen)
	link := w.Run("devices", "stolen", handleOnPage(stolen), "--since", since, "--no-wait").Link()
	signedBy(t, desk, []string{"agree", desk.Write("a.md", "text")}, tablet)
	wantRefusal(t, tablet.Approve(link), approve.Stale, "more than it names")
}

func TestOnlySomeoneConcernedDeclines(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	bo := addPhone(t, w, words("devices invite Bo"), w.Owner)
	link, _ := leaveOpen(t, w, "a.md")
	wantRefusal(t, bo.Decline(signedIn(link)), approve.Denied, "not yours")
	noError(t, w.Owner.Decline(link))

	pairing := w.Run("pair", "--no-wait").Link()
	wantRefusal(t, offerTwin(t, bo, signedIn(pairing)), approve.Denied, "not yours")
	harness.Enrol(t, pairing, "")
	view, err := bo.Read(signedIn(pairing))
	noError(t, err)
	if path.Base(view.Pairing.ApproveURL) != view.ID {
		t.Errorf("an approver is handed %s", view.Pairing.ApproveURL)
	}

	w.Signed(words("rules set release --need 2 --of Ada,Bo --for production")...)
	w.Signed(words("audit settings --detail metadata")...)
	removal := w.Start(words("rules remove release")...)
	noError(t, bo.Decline(signedIn(removal.Link())))
	removal.Wait().Refused("declined").Says("by Bo")
	w.Run("log").Yes().Says("declined by someone who had its link")
	w.Run("log", "--person", "Bo", "--result", "refused").Yes().Says("declined by Bo")
}
