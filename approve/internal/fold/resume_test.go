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

var everything = approve.Subject{Type: fold.SubjectLedger}

func resume(entries ...*fold.Entry) ledger.Draft {
	var content fold.Resume
	for _, e := range entries {
		content.Grants = append(content.Grants, e.ID)
	}
	return ledger.Draft{Kind: fold.KindResume, Subjects: []approve.Subject{everything}, Content: content}
}

func permit(team *fold.Entry, name string, content fold.Permit) ledger.Draft {
	content.Terms = ledger.Attach([]byte(name)).Digest()
	return ledger.Draft{Kind: fold.KindPermit, Subjects: []approve.Subject{{Type: fold.KindPermit, Machine: ledgertest.Machine, Name: name}}, Via: team.ID, Content: content}
}

func signPermit(w *ledgertest.World, d ledger.Draft, by ...ledgertest.Signer) *fold.Entry {
	e, err := w.Try(approve.Asker{Machine: ledgertest.Machine, Team: "shop", Seat: "builder"}, d, by...)
	w.Must(err)
	return e
}

func TestAResumeBringsBackOnlyWhatItListsAndWhatLasts(t *testing.T) {
	w := ledgertest.New(t)
	team := w.Sign(w.Team("/shop", fmt.Sprintf(teamFile, "shop")))
	listed, unlisted, revoked := w.Sign(w.File("/a", "")), w.Sign(w.File("/b", "")), w.Sign(w.File("/c", ""))
	once, brief := signPermit(w, permit(team, "once", fold.Permit{Once: true}), w.Phone), signPermit(w, permit(team, "brief", fold.Permit{Seconds: 1}), w.Phone)
	w.Sign(ledgertest.Stop(everything))
	w.Sign(ledgertest.Revoke(revoked.Subjects[0]))
	w.Clock.Advance(time.Minute)
	for _, ended := range []*fold.Entry{revoked, once, brief} {
		_, err := w.Try(ledgertest.Asker(), resume(listed, ended), w.Phone)
		w.Refused(err, approve.Stale)
	}
	w.Refused(told(w, ledgertest.Asker(), resume(listed)), approve.Unsigned)
	w.Sign(resume(team, listed))
	for range 2 {
		w.Must(w.InForce(team.Subjects[0]))
		w.Must(w.InForce(listed.Subjects[0]))
		w.Refused(w.InForce(unlisted.Subjects[0]), approve.Stopped)
		w.Refused(w.InForce(once.Subjects[0]), approve.Stopped)
		w.Refused(w.InForce(brief.Subjects[0]), approve.Expired)
		w.Refused(w.InForce(revoked.Subjects[0]), approve.Revoked)
		w.Restart()
	}
	w.Sign(ledgertest.Stop(everything))
	w.Refused(w.InForce(listed.Subjects[0]), approve.Stopped)
}

func TestAResumeMeetsTheRuleOfAPermitThatReturnsWithItsTeam(t *testing.T) {
	w := ledgertest.New(t)
	bo := w.Invite("Bo", approve.Approver)
	w.Step(approve.KindRuleSet, approve.Change{Rule: &approve.SigningRule{Name: "dba", Need: 1, People: []string{"Bo"}}}, w.Phone)
	team := w.Sign(w.Team("/shop", fmt.Sprintf(teamFile, "shop")))
	signPermit(w, permit(team, "drop", fold.Permit{Signers: "dba"}), bo)
	w.Sign(ledgertest.Stop(everything))
	for _, alone := range []ledgertest.Phone{w.Phone, bo} {
		_, err := w.Try(ledgertest.Asker(), resume(team), alone)
		w.Refused(err, approve.Unsigned)
	}
	w.Sign(resume(team), w.Phone, bo)
	w.Must(w.InForce(team.Subjects[0]))
}

func TestATheftUndoesAResumeAndWhatCameOfIt(t *testing.T) {
	w := ledgertest.New(t)
	bo := w.Invite("Bo", approve.Owner)
	team := w.Sign(w.Team("/shop", fmt.Sprintf(teamFile, "shop")))
	w.Sign(ledgertest.Stop(everything))
	w.Clock.Advance(time.Minute)
	since := w.Clock.Now()
	w.Sign(resume(team), bo)
	later := signPermit(w, permit(team, "later", fold.Permit{}), w.Phone)
	w.Step(approve.KindKeyStolen, approve.Change{Target: bo.ID(), Since: since}, w.Phone)
	w.Refused(w.InForce(team.Subjects[0]), approve.Stopped)
	w.Sign(resume(team))
	w.Must(w.InForce(team.Subjects[0]))
	w.Refused(w.InForce(later.Subjects[0]), approve.Revoked)
}
