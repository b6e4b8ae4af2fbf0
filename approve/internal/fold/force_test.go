package fold_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
)

const teamFile = "version: 1\nteam: %s\nseats:\n  builder: {lab: anthropic, launch: [claude]}\n"

func told(w *ledgertest.World, asker approve.Asker, d ledger.Draft) error {
	_, err := ledger.Write(w.Ledger, func(u *ledger.Update) (*fold.Entry, error) { return u.Record(asker, d) })
	return err
}

func TestASignatureCountsOnceSoARevocationIsForGood(t *testing.T) {
	w := ledgertest.New(t)
	signed := w.Sign(w.File("/plan", ""))
	w.Sign(ledgertest.Revoke(signed.Subjects[0]))
	w.Ledger.Update(func(u *ledger.Update) { w.Refused(u.Append(signed, nil), approve.Stale) })
	w.Refused(w.InForce(signed.Subjects[0]), approve.Revoked)
	w.Sign(w.File("/plan", ""))
	w.Must(w.InForce(signed.Subjects[0]))
}

func TestAMachineTakesBackOnlyItsOwn(t *testing.T) {
	w := ledgertest.New(t)
	desk, file := approve.Asker{Machine: w.Connect("desk").ID}, w.Sign(w.File("/plan", "")).Subjects[0]
	w.Refused(told(w, desk, ledgertest.Revoke(file)), approve.Denied)
	w.Refused(told(w, desk, ledgertest.Stop(approve.Subject{Type: fold.SubjectLedger})), approve.Denied)
	w.Must(told(w, desk, ledgertest.Stop(approve.Subject{Type: fold.SubjectMachine, Machine: "desk"})))
	w.Must(w.InForce(file))
	w.Must(told(w, ledgertest.Asker(), ledgertest.Revoke(file)))
	w.Refused(w.InForce(file), approve.Revoked)
}

func TestAfterAStopEachGrantNeedsItsOwnNewSignature(t *testing.T) {
	w := ledgertest.New(t)
	first, second := w.Sign(w.File("/a", "")).Subjects[0], w.Sign(w.File("/b", "")).Subjects[0]
	w.Sign(ledgertest.Stop(approve.Subject{Type: fold.SubjectLedger}))
	w.Sign(w.File("/a", ""))
	w.Must(w.InForce(first))
	w.Refused(w.InForce(second), approve.Stopped)
}

func TestATheftVoidsWhatTheThiefSignedAndKeepsWhatTheyRevoked(t *testing.T) {
	w := ledgertest.New(t)
	bo := w.Invite("Bo", approve.Owner)
	before, revoked := w.Sign(w.File("/before", ""), bo).Subjects[0], w.Sign(w.File("/revoked", "")).Subjects[0]
	w.Clock.Advance(time.Minute)
	since := w.Clock.Now()
	accomplice := ledgertest.NewPhone("Mal")
	w.Step(approve.KindPersonAdd, approve.Change{Person: &approve.Person{ID: "Mal", Name: "Mal", Role: approve.Owner}, Key: &accomplice.Key}, accomplice, bo)
	thiefs, accomplices := w.Sign(w.File("/thief", ""), bo).Subjects[0], w.Sign(w.File("/accomplice", ""), accomplice).Subjects[0]
	w.Sign(ledgertest.Revoke(revoked), bo)
	w.Step(approve.KindKeyStolen, approve.Change{Target: bo.ID(), Since: since}, w.Phone)
	for range 2 {
		w.Must(w.InForce(before))
		for _, subject := range []approve.Subject{thiefs, accomplices, revoked} {
			w.Refused(w.InForce(subject), approve.Revoked)
		}
		w.Restart()
	}
}

func TestATeamsRuleBindsARenamingAndNotARevocation(t *testing.T) {
	w := ledgertest.New(t)
	bo := w.Invite("Bo", approve.Owner)
	rule := approve.SigningRule{Name: "both", Need: 2, People: []string{ledgertest.Owner, "Bo"}, Covers: []string{"team:shop"}, AskerCounts: true}
	w.Step(approve.KindRuleSet, approve.Change{Rule: &rule}, w.Phone)
	team := w.Sign(w.Team("/shop", fmt.Sprintf(teamFile, "shop")), w.Phone, bo).Subjects[0]
	for _, name := range []string{"shop", "renamed"} {
		_, err := w.Try(ledgertest.Asker(), w.Team("/shop", fmt.Sprintf(teamFile, name)), w.Phone)
		w.Refused(err, approve.Unsigned)
	}
	w.Sign(ledgertest.Revoke(team), bo)
	w.Refused(w.InForce(team), approve.Revoked)
}

func TestGrantsEndWithTheirMachine(t *testing.T) {
	w := ledgertest.New(t)
	file := w.Sign(w.File("/plan", "")).Subjects[0]
	w.Step(approve.KindMachineRevoke, approve.Change{Target: ledgertest.Machine}, w.Phone)
	w.Refused(w.InForce(file), approve.Revoked)
	_, err := w.TryStep(approve.KindMachineAdd, approve.Change{Machine: w.Genesis().Machine}, w.Phone)
	w.Refused(err, approve.Denied)
}

func TestAStatementOfAnUnknownKindOrOfAnotherLedgerIsRefused(t *testing.T) {
	w, other := ledgertest.New(t), ledgertest.Unpaired(t)
	unknown := w.File("/plan", "")
	unknown.Kind = "from-the-future"
	_, err := w.Try(ledgertest.Asker(), unknown, w.Phone)
	w.Refused(err, approve.Unverifiable)

	other.Phone = w.Phone
	other.Step(approve.KindGenesis, other.Genesis(), w.Phone)
	foreign := other.Sign(other.File("/plan", "")).Raw
	_, err = w.Ledger.Verify(foreign.Statement, foreign.Proofs)
	w.Refused(err, approve.Unverifiable)
}
