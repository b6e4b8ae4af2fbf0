package ledger_test

import (
	"crypto/sha256"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
)

func TestWhatWasSignedAndRevokedOutlastsARestart(t *testing.T) {
	w := ledgertest.New(t)
	w.Invite("Bo", approve.Approver)
	w.Connect("desk")
	file := w.Sign(w.File("/shop/plan.md", "plan")).Subjects[0]
	command := w.Sign(w.Exec()).Subjects[0]
	team := w.Sign(w.Team("/shop", "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude]}\n")).Subjects[0]
	w.Sign(ledgertest.Revoke(command))
	w.Sign(ledgertest.Stop(team))
	for range 2 {
		w.Must(w.InForce(file))
		w.Refused(w.InForce(command), approve.Revoked)
		w.Refused(w.InForce(team), approve.Stopped)
		w.Restart()
	}
}

func TestOnlyAPasskeyOfTheLedgerCanGrant(t *testing.T) {
	w := ledgertest.New(t)
	approver, plan := w.Invite("Bo", approve.Approver), w.File("/shop/plan.md", "plan")
	for name, signers := range map[string][]ledgertest.Signer{"no one": nil, "a stranger": {ledgertest.NewPhone("Mal")}, "an approver alone": {approver}} {
		if _, err := w.Try(ledgertest.Asker(), plan, signers...); err == nil {
			t.Errorf("%s agreed to a file", name)
		}
	}
	_, err := ledger.Write(w.Ledger, func(u *ledger.Update) (*fold.Entry, error) { return u.Record(ledgertest.Asker(), plan) })
	w.Refused(err, approve.Unsigned)
	w.Refused(w.InForce(plan.Subjects[0]), approve.Unsigned)
}

func TestAKeyThatIsRetiredBetweenVerifyAndAppendNoLongerCounts(t *testing.T) {
	w := ledgertest.New(t)
	bo, plan := w.Invite("Bo", approve.Owner), w.File("/shop/plan.md", "plan")
	statement := ledgertest.Look(w, func(v *ledger.View) approve.Bytes {
		statement, _, err := v.Compose(plan, ledgertest.Asker(), v.Now().Add(time.Hour), approve.Digest{})
		w.Must(err)
		return statement
	})
	e, err := w.Ledger.Verify(statement, ledgertest.Proofs(statement, bo))
	w.Must(err)
	w.Step(approve.KindKeyRetire, approve.Change{Target: bo.ID()}, w.Phone)
	w.Ledger.Update(func(u *ledger.Update) { err = u.Append(e, nil) })
	w.Refused(err, approve.Unverifiable)
	w.Refused(w.InForce(plan.Subjects[0]), approve.Unsigned)
}

func TestOneOfManySpendersWins(t *testing.T) {
	w := ledgertest.New(t)
	once := w.Subject(fold.SubjectCommand, w.Sign(w.Exec()).Subjects[0].Name)
	var won atomic.Int32
	var spenders sync.WaitGroup
	for range 8 {
		spenders.Go(func() {
			w.Ledger.Update(func(u *ledger.Update) {
				if _, err := u.Spend(ledgertest.Asker(), once, nil); err == nil {
					won.Add(1)
				}
			})
		})
	}
	if spenders.Wait(); won.Load() != 1 {
		t.Errorf("it was spent %d times", won.Load())
	}
	w.Restart()
	w.Refused(w.InForce(once), approve.Expired)
}

func TestAReceiptHoldsOfflineAcrossANewVerifierKey(t *testing.T) {
	w := ledgertest.New(t)
	signed, old := w.Sign(w.File("/shop/plan.md", "plan")), w.Files.Copy()
	successor, err := ledger.Write(w.Ledger, (*ledger.Update).PrepareSuccessor)
	w.Must(err)
	w.Restart()
	w.Step(approve.KindVerifierReplace, approve.Change{VerifierKey: successor}, w.Phone)
	w.Restart()
	if keys := w.Ledger.PublicKeys(); len(keys) != 1 || keys[0].String() != successor.String() {
		t.Errorf("the verifier holds the keys %v", keys)
	}
	w.Ledger.View(func(v *ledger.View) {
		receipt, err := v.WholeReceipt(signed.Raw.Position)
		w.Must(err)
		_, err = receipt.VerifyFile(v.Authority().Trust(), sha256.Sum256([]byte("plan")))
		w.Must(err)
	})
	w.Files = old
	w.Restart()
	w.Refused(w.InForce(signed.Subjects[0]), approve.Unverifiable, "key")
}

func TestTheKeyAttestsNothingThatCouldPassForAHeadOrAStatement(t *testing.T) {
	w := ledgertest.New(t)
	for text, signs := range map[string]bool{"assent-anchor-v1\n0": true, "assent-audit-v1\n": true, "assent-told-v1\n": false, "assent-anchor-v1": false, "": false} {
		if _, err := w.Ledger.Attest([]byte(text)); (err == nil) != signs {
			t.Errorf("attesting %q: %v", text, err)
		}
	}
}

func TestAfterARestoreNothingHoldsUntilAnOwnerSigns(t *testing.T) {
	w := ledgertest.New(t)
	file, once, backup := w.Sign(w.File("/shop/plan.md", "plan")).Subjects[0], w.Sign(w.Exec()).Subjects[0], w.Clock.Now()
	w.Ledger.Update(func(u *ledger.Update) { w.Must(u.EnterEpoch(backup)) })
	w.Refused(w.InForce(file), approve.RolledBack)
	w.Step(approve.KindEpoch, approve.Change{Epoch: 1, BackupTime: backup}, w.Phone)
	w.Must(w.InForce(file))
	w.Refused(w.InForce(once), approve.Expired)
}

func TestAClockThatIsSetBackRevivesNothingAndStillLetsOneRevoke(t *testing.T) {
	w := ledgertest.New(t)
	file, other, once := w.Sign(w.File("/a", "")).Subjects[0], w.Sign(w.File("/b", "")).Subjects[0], w.Sign(w.Exec()).Subjects[0]
	w.Clock.Advance(fold.UseWithin + time.Minute)
	w.Refused(w.InForce(once), approve.Expired)

	w.Clock.Advance(-4 * time.Minute)
	w.Must(w.InForce(file))
	w.Refused(w.InForce(once), approve.Expired)

	w.Clock.Advance(-2 * time.Minute)
	w.Sign(ledgertest.Revoke(other))
	for range 2 {
		w.Refused(w.InForce(file), approve.Unverifiable, "clock")
		w.Restart()
	}
	w.Clock.Advance(6 * time.Minute)
	w.Must(w.InForce(file))
	w.Refused(w.InForce(other), approve.Revoked)
}
