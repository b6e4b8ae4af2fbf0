package shown_test

import (
	"strings"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/shown"
)

func TestAResumeCallsEachThingWhatItIs(t *testing.T) {
	const seats = "seats: {a: {lab: a, launch: [sh], may: [grant]}}\n"
	w := ledgertest.New(t)
	w.Sign(w.Team("/code", "version: 1\nteam: code\ncovers: repositories\nseats: {a: {lab: a, launch: [sh]}}\n"))
	signed := w.Sign(w.Team("/shop", "version: 1\nteam: shop\n"+seats))
	changed := w.Team("/shop", "version: 1\nteam: shop\nwrappers: [nice]\n"+seats)
	changed.Via = signed.ID
	_, err := ledger.Write(w.Ledger, func(u *ledger.Update) (*fold.Entry, error) {
		return u.Record(approve.Asker{Machine: ledgertest.Machine, Team: "shop", Seat: "a", Run: "run"}, changed)
	})
	w.Must(err)
	w.Sign(ledger.Draft{Kind: fold.KindAuditSignature, Subjects: []approve.Subject{w.Subject(fold.SubjectAudit, "")}, Content: fold.AuditSignature{}})
	w.Sign(ledgertest.Stop(approve.Subject{Type: fold.SubjectLedger}))

	page := ledgertest.Look(w, func(v *ledger.View) display.Page {
		return shown.Records{State: v.State, Title: func(approve.Digest) string { return "" }}.Resume("Ada", v.Stopped(v.Now()), nil, v.Now())
	})
	if want := "Resume 2 teams, 1 other grant"; page.Title != want {
		t.Errorf("the title is %q, want %q", page.Title, want)
	}
	shop, code, _ := strings.Cut(page.Blocks[0].Text, "\n")
	if !strings.HasSuffix(shop, "no person signed") || !strings.HasSuffix(code, "every repository below that folder\n") {
		t.Errorf("the teams are listed as %q", page.Blocks[0].Text)
	}
}
