package ledger_test

import (
	"testing"

	"example.com/assent/approve"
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
