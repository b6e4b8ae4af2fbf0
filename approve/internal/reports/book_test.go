package reports

import (
	"strings"
	"testing"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/reported"
)

func report(w *ledgertest.World, tokens int64, file string) reported.Report {
	now := w.Ledger.Now().Truncate(reported.UsagePeriod)
	return reported.Report{
		Project: "/shop", Session: "one", Usage: []reported.Usage{{Time: now, Model: "m", Tokens: reported.Tokens{Input: tokens}}},
		Commits: []reported.Commit{{ID: "c", Time: now, Subject: "Change " + file}}, Files: []reported.ChangedFile{{Path: file, Time: now}},
	}
}

func TestReportsMayRepeatAndOvertakeEachOther(t *testing.T) {
	w := ledgertest.New(t)
	book := New(w.Ledger, w.Parts().Reports, w.Files)
	for _, in := range []reported.Report{report(w, 7, "a"), report(w, 7, "a"), report(w, 5, "b")} {
		_, err := book.Put(ledgertest.Asker(), in, chain.Redacted)
		w.Must(err)
	}
	got, _, err := book.Since(time.Time{})
	w.Must(err)
	if len(got) != 1 || len(got[0].Usage) != 1 || got[0].Usage[0].Tokens.Input != 7 || len(got[0].Files) != 2 {
		t.Errorf("got %+v, want one session with 7 tokens and 2 files", got)
	}
	if _, err := book.Put(ledgertest.Asker(), report(w, -7, "a"), chain.Redacted); err == nil {
		t.Error("a negative count was taken")
	}
}

func TestReportsKeepNoMoreThanTheActivityLog(t *testing.T) {
	w := ledgertest.New(t)
	book := New(w.Ledger, w.Parts().Reports, w.Files)
	_, err := book.Put(ledgertest.Asker(), report(w, 7, "merger.md"), chain.Metadata)
	w.Must(err)
	w.Ledger.View(book.ForgetOld)
	if rows, _ := w.Store.Reports(time.Time{}, 5); len(rows) != 1 || strings.Contains(string(rows[0].Body), "merger") {
		t.Errorf("stored %q, want one report without names", rows)
	}
	w.Clock.Advance(400 * 24 * time.Hour)
	w.Ledger.View(book.ForgetOld)
	if rows, _ := w.Store.Reports(time.Time{}, 5); len(rows) != 0 {
		t.Errorf("an old report is kept: %q", rows)
	}
}
