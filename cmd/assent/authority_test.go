package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/harness"
)

// addPhone runs a pairing command, and has the given phones approve it.
func addPhone(t *testing.T, w *harness.World, args []string, approvers ...*harness.Phone) *harness.Phone {
	t.Helper()
	p := w.Start(args...)
	phone := harness.Enrol(t, p.Link(), "")
	for _, approver := range approvers {
		noError(t, approver.Approve(p.Link()))
	}
	p.Wait().Yes()
	return phone
}

// signedBy runs a command, and has each phone approve it in turn.
func signedBy(t *testing.T, w *harness.World, args []string, phones ...*harness.Phone) harness.Result {
	t.Helper()
	p := w.Start(args...)
	for _, phone := range phones {
		noError(t, phone.Approve(p.Link()))
	}
	return p.Wait().Yes()
}

func keyOf(phone *harness.Phone) string { return approve.Bytes(phone.Key.ID()).String() }

func words(line string) []string { return strings.Fields(line) }

func TestAFurtherPasskeyNeedsAnOwnersSignature(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	pair := w.Start("pair")
	tablet := harness.Enrol(t, pair.Link(), "")
	view, err := w.Owner.Read(pair.Link())
	noError(t, err)
	pair.Await(view.Pairing.Fingerprint)

	// The link has been used, and the new passkey cannot admit itself.
	wantRefusal(t, harness.NewPhone(t, w.Origin).Enrol(pair.Link(), ""), approve.Stale, "already been used")
	noError(t, tablet.Approve(pair.Link()))
	link, _ := leaveOpen(t, w, "a.md")
	wantRefusal(t, tablet.Approve(link), approve.Unverifiable, "unknown")

	noError(t, w.Owner.Approve(pair.Link()))
	pair.Wait().Yes()
	noError(t, tablet.Approve(link))
	w.Run("verify", "a.md").Yes()
	w.Run("devices").Yes().Says("Ada (owner, no paper key)", "last used")
}

func TestRetiringKeepsWhatAKeySigned(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Run("devices", "retire", "Phone").Refused("denied").Says("last passkey")
	w.Write("a.md", "text")
	w.Signed("agree", "a.md")
	w.Owner.Overview()
	tablet := addPhone(t, w, words("pair"), w.Owner)
	w.Run("devices", "retire", "Phone").Exits(2).Says("more than one")
	signedBy(t, w, []string{"devices", "retire", "--", keyOf(w.Owner)}, tablet)

	w.Run("verify", "a.md").Yes()
	link, _ := leaveOpen(t, w, "b.md")
	wantRefusal(t, w.Owner.Approve(link), approve.Unverifiable, "removed")
	wantRefusal(t, w.Owner.Call("/v1/overview", nil, nil), approve.Revoked, "removed")
}

func TestATheftVoidsWideningsAndKeepsRevocations(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	stolen, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	for _, name := range []string{"before.md", "revoked.md", "after.md"} {
		w.Write(name, name)
	}
	w.Signed("agree", "before.md")
	w.Signed("agree", "revoked.md")
	since := stolen.Overview().History[0].Time.Add(time.Millisecond).Format(time.RFC3339Nano)

	w.Signed("agree", "after.md")
	noError(t, stolen.Revoke("revoked.md"))
	thiefsOwn := addPhone(t, w, words("pair"), stolen)
	w.Write("thief.md", "text")
	signedBy(t, w, words("agree thief.md"), thiefsOwn)
	receipt := w.Write("receipt.json", w.Run("receipt", "show", "after.md").Stdout)

	report := w.Start("devices", "stolen", "--since", since, "--", keyOf(stolen))
	for _, phone := range []*harness.Phone{stolen, thiefsOwn} {
		wantRefusal(t, phone.Approve(report.Link()), approve.Denied, "does not count")
	}
	noError(t, tablet.Approve(report.Link()))
	report.Wait().Yes()

	trust := w.Write("trust.json", w.Run("trust", "export").Stdout)
	w.Run("receipt", "verify", receipt, "--trust", trust, "--file", "after.md").Refused("revoked").Says("stolen")
	for range 2 {
		w.Run("verify", "before.md").Yes()
		w.Run("verify", "revoked.md").Refused("revoked")
		w.Run("verify", "after.md").Refused("revoked").Says("stolen")
		w.Run("verify", "thief.md").Refused("revoked").Says("stolen")
		link, _ := leaveOpen(t, w, "new.md")
		wantRefusal(t, thiefsOwn.Approve(link), approve.Unverifiable, "unknown")
		w.Kill()
		w.Serve()
	}
}

func TestReplacingTheVerifiersKeyEndsEveryToken(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "text")
	w.Signed("agree", "a.md")
	receipt := w.Write("receipt.json", w.Run("receipt", "show", "a.md").Stdout)
	w.Owner.Overview()
	w.Signed("devices", "replace-verifier-key")
	w.Kill()
	w.Serve()

	w.Run("verify", "a.md").Refused("unverifiable").Says("assent connect")
	wantRefusal(t, w.Owner.Call("/v1/overview", nil, nil), approve.Unverifiable, "replaced")
	w.Signed("connect")
	w.Run("verify", "a.md").Yes()
	trust := w.Write("trust.json", w.Run("trust", "export").Stdout)
	w.Run("receipt", "verify", receipt, "--trust", trust, "--file", "a.md").Yes()
}

func TestARestoreNeedsAnOwnersSignature(t *testing.T) {
	t.Parallel()
	for name, databaseLost := range map[string]bool{"over the old database": false, "after losing it": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := harness.Paired(t)
			for _, name := range []string{"a.md", "b.md", "late.md"} {
				w.Write(name, name)
			}
			w.Signed("agree", "a.md")
			w.Signed("agree", "b.md")
			once := []string{"exec", "--no-wait", "--", "true"}
			noError(t, w.Owner.Approve(w.Run(once...).Link()))
			backup := filepath.Join(w.Root, "assent.backup")
			w.Run("backup", backup).Yes()
			w.Run("backup", backup).Exits(2).Says("never overwrites")

			w.Signed("agree", "late.md")
			noError(t, w.Owner.Revoke("b.md"))
			old, tablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
			signedBy(t, w, []string{"devices", "retire", "--", keyOf(old)}, tablet)

			w.Run("restore", backup).Exits(2).Says("is running")
			w.Stop()
			w.Run("restore", "a.md").Exits(2).Says("cannot be restored")
			if databaseLost {
				noError(t, os.RemoveAll(filepath.Join(w.Home, "verifier")))
			}
			link := w.Run("restore", backup).Yes().Link()
			w.Serve()
			w.Run("verify", "a.md").Refused("rolled_back").Says("restored")
			if text := tablet.Text(link); !strings.Contains(text, "Its age: ") || !strings.Contains(text, " second") || !strings.Contains(text, "a.md") {
				t.Errorf("the owner reads:\n%s", text)
			}

			// The backup knew only the old passkey, but the newest authority judges.
			wantRefusal(t, old.Approve(link), approve.Unverifiable, "removed")
			if databaseLost {
				noError(t, tablet.Revoke("b.md"))
			}
			noError(t, tablet.Approve(link))
			w.Run("verify", "a.md").Yes()
			w.Run("verify", "b.md").Refused("revoked")
			w.Run("verify", "late.md").Refused("unsigned")
			w.Run(once...).Exits(4)
		})
	}
}

func TestAMachineRefusesAnEpochUnderAnOlderAuthority(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	w.Write("a.md", "text")
	w.Signed("agree", "a.md")
	oldTrust, backup := w.Write("old-trust.json", w.Run("trust", "export").Stdout), filepath.Join(w.Root, "assent.backup")
	w.Run("backup", backup).Yes()
	tablet := addPhone(t, w, words("pair"), w.Owner)
	signedBy(t, w, []string{"devices", "retire", "--", keyOf(w.Owner)}, tablet)

	w.Stop()
	noError(t, os.RemoveAll(filepath.Join(w.Home, "verifier")))
	link := w.Run("restore", backup, "--trust", oldTrust).Yes().Link()
	w.Serve()
	noError(t, w.Owner.Approve(link))
	w.Run("verify", "a.md").Refused("rolled_back")
}

func TestSigningRules(t *testing.T) {
	t.Parallel()
	w := harness.Paired(t)
	ada, adasTablet := w.Owner, addPhone(t, w, words("pair"), w.Owner)
	bo := addPhone(t, w, words("devices invite Bo --role owner"), ada)
	cy := addPhone(t, w, words("devices invite Cy"), ada)

	// An approver alone grants nothing and takes nothing back.
	link, _ := leaveOpen(t, w, "a.md")
	wantRefusal(t, cy.Approve(link), approve.Denied, "an owner's passkey")
	noError(t, bo.Approve(link))
	wantRefusal(t, cy.Revoke("a.md"), approve.Unsigned, "an owner's passkey")

	w.Run(words("rules set admin --need 3 --of Ada,Bo --keys")...).Refused("denied").Says("asks for 3 people, and 2")
	w.Run(words("rules set admin --need 2 --of Ada,Bo --keys --asker-counts=false")...).Refused("denied")
	w.Run(words("rules set admin --need 2 --of Ada,ada --keys")...).Refused("denied").Says("twice")
	w.Signed(words("rules set admin --need 2 --of Ada,Bo,Cy --keys")...)
	w.Run("rules").Says("admin: 2 of Ada, Bo, Cy")

	// The rule judges its own change, and two devices of one person count once.
	lower := w.Start(words("rules set admin --need 1 --of Ada --keys")...)
	noError(t, ada.Approve(lower.Link()))
	lower.Await("Signed by Ada: 1 of 2")
	wantRefusal(t, adasTablet.Approve(lower.Link()), approve.Denied, "signed already")
	w.Run("status").Says("signed by Ada: 1 of 2")

	// One owner cannot make a passkey that speaks for another, even with the rule met.
	var invitation api.Admission
	noError(t, ada.Call("/v1/pairings", api.Pair{Person: "Bo"}, &invitation))
	harness.Enrol(t, invitation.Request.URL, "")
	noError(t, ada.Approve(invitation.Request.URL))
	noError(t, cy.Approve(invitation.Request.URL))
	if view, _ := ada.Read(invitation.Request.URL); view.State != api.Pending {
		t.Fatalf("Bo got a passkey without signing: %s", view.State)
	}

	// Losing people never lowers the number.
	signedBy(t, w, words("devices remove-person Cy"), ada, bo)
	lower.Wait().Refused("stale")
	signedBy(t, w, words("devices remove-person Bo --insist"), ada, bo)
	w.Run(words("rules remove admin")...).Refused("denied").Says("too few people")

	// Doing less takes one owner, whatever the rule.
	noError(t, ada.Revoke("a.md"))
	var devices api.Devices
	noError(t, ada.Call("/v1/devices", nil, &devices))
	w.Signed("devices", "revoke-machine", devices.Machines[0].ID)
	w.Run("status").Refused("revoked")
}
