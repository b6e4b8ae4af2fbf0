package shown_test

import (
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
)

func TestSpansAreInEverydayWords(t *testing.T) {
	for d, want := range map[time.Duration]string{time.Second: "1 second", 90 * time.Second: "90 seconds", 150 * time.Minute: "2 hours", 7 * 24 * time.Hour: "7 days"} {
		if got := shown.Span(d); got != want {
			t.Errorf("%s reads %q, want %q", d, got, want)
		}
	}
}

func TestTheCommonFolderIsWholeNames(t *testing.T) {
	for want, paths := range map[string][]string{"/srv/shop": {"/srv/shop/a", "/srv/shop/docs/b"}, "/srv": {"/srv/shop/a", "/srv/shop2/b"}, "/": {"/srv/a", "/etc/b"}} {
		if got := shown.CommonFolder(paths); got != want {
			t.Errorf("%q are in %q, want %q", paths, got, want)
		}
	}
}

func TestOnlyASeatWithoutItsTokenIsCalledUnverified(t *testing.T) {
	authority := ledgertest.Look(ledgertest.New(t), (*ledger.View).Authority)
	for _, claimed := range []bool{false, true} {
		who := shown.Asker(authority, approve.Asker{Machine: ledgertest.Machine, Team: "shop", Seat: "builder", Claimed: claimed})
		if strings.Contains(who, "not verified") != claimed {
			t.Errorf("with Claimed %t the asker is %q", claimed, who)
		}
	}
	// A machine's token does not tell its person from their agents.
	if who := shown.Asker(authority, ledgertest.Asker()); strings.Contains(who, ledgertest.Owner) || !strings.Contains(who, ledgertest.Machine) {
		t.Errorf("a machine is %q", who)
	}
}

func TestAPublicTitleHoldsNoCommandAndNoStrangersWords(t *testing.T) {
	for _, kind := range []string{approve.KindExec, fold.KindPermit, approve.KindMachineAdd, fold.KindMemoryPropose, "a.later-kind"} {
		if title := shown.PublicTitle(kind, "private"); strings.Contains(title, "private") || title == "" {
			t.Errorf("a %s is called %q", kind, title)
		}
	}
}

func TestAFileIsShownWholeAsADifferenceOrWithAWarning(t *testing.T) {
	var page display.Page
	file := reported.File{Path: "/shop/plan.md", Size: 4, Text: new("new\n")}
	shown.AddFile(&page, file, file.Text)
	shown.AddFile(&page, file, new("old\n"))
	shown.AddFile(&page, reported.File{Path: "/shop/logo.png", Size: 9}, nil)
	if page.Blocks[0].Text != "new\n" || !strings.Contains(page.Blocks[1].Text, "-old\n+new") || len(page.Notes) != 1 || page.Notes[0].Tone != "warn" {
		t.Errorf("the page is %+v", page)
	}
}

func TestTheRecordsNameWhoSignedEvenAfterTheyLeft(t *testing.T) {
	w := ledgertest.New(t)
	bo := w.Invite("Bo", approve.Owner)
	signed := w.Sign(w.File("/shop/plan.md", ""), bo)
	w.Step(approve.KindPersonRemove, approve.Change{Target: "Bo"}, w.Phone)
	w.Ledger.Update(func(u *ledger.Update) {
		stop, err := u.Record(ledgertest.Asker(), ledgertest.Stop(approve.Subject{Type: fold.SubjectMachine, Machine: ledgertest.Machine}))
		w.Must(err)
		records := shown.Records{State: u.State, Title: w.Ledger.Title}
		if line := records.Line(signed); line.By != "Bo" || line.How != "seen" || !strings.Contains(line.Title, "plan.md") {
			t.Errorf("the agreement is %+v", line)
		}
		if line := records.Line(stop); strings.Contains(line.By, ledgertest.Owner) || line.How != "told" {
			t.Errorf("the stop is %+v", line)
		}
		if grant := records.Grant(u.Grant(signed.ID), signed.Subjects, u.Now()); !grant.Stopped {
			t.Errorf("the grant is %+v", grant)
		}
	})
}
