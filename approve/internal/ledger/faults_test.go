package ledger_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/store"
)

var errDisk = errors.New("input/output error")

// withRevocation has a pairing, two agreed files and, as entry 3, the revocation of one.
func withRevocation(t *testing.T) (w *ledgertest.World, kept approve.Subject) {
	w = ledgertest.New(t)
	kept = w.Sign(w.File("/kept", "")).Subjects[0]
	w.Sign(ledgertest.Revoke(w.Sign(w.File("/revoked", "")).Subjects[0]))
	return w, kept
}

func TestEveryEditOfTheRowsStopsEveryYes(t *testing.T) {
	alter := func(position int64, change func(*store.Row)) func(*ledgertest.Rows) {
		return func(r *ledgertest.Rows) {
			row := r.Entries[position]
			change(&row)
			r.Entries[position] = row
		}
	}
	for name, edit := range map[string]func(*ledgertest.Rows){
		"a changed statement": alter(2, func(row *store.Row) {
			row.Statement = bytes.ReplaceAll(row.Statement, []byte("/revoked"), []byte("/another"))
		}),
		"a changed time":     alter(3, func(row *store.Row) { row.Millis++ }),
		"no proofs":          alter(2, func(row *store.Row) { row.Proofs = []byte("[]") }),
		"garbage for proofs": alter(2, func(row *store.Row) { row.Proofs = []byte("\xff") }),
		"a gap":              func(r *ledgertest.Rows) { delete(r.Entries, 2) },
		"a cut tail":         func(r *ledgertest.Rows) { delete(r.Entries, 3) },
		"no rows":            func(r *ledgertest.Rows) { clear(r.Entries) },
		"no head":            func(r *ledgertest.Rows) { r.Head = "" },
		"a repeated grant": func(r *ledgertest.Rows) {
			r.Entries[4] = store.Row{Position: 4, Millis: r.Entries[3].Millis + 1, Statement: r.Entries[2].Statement, Proofs: r.Entries[2].Proofs}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, kept := withRevocation(t)
			sound := w.Store.Rows()
			w.Store.Edit(edit)
			w.Ledger.Watch()
			w.Refused(w.InForce(kept), approve.Unverifiable, "edited")
			w.Restart()
			_, err := w.Try(ledgertest.Asker(), w.Exec(), w.Phone)
			w.Refused(err, approve.Unverifiable)

			// Undoing an edit must not hide that it was made.
			w.Store.Edit(func(r *ledgertest.Rows) { *r = sound })
			w.Ledger.Watch()
			w.Refused(w.InForce(kept), approve.Unverifiable)
			w.Restart()
			w.Must(w.InForce(kept))
		})
	}
}

func TestALongLedgerIsCheckedToItsLastBatch(t *testing.T) {
	w := ledgertest.New(t)
	for i := range 300 {
		w.Sign(w.File(fmt.Sprint("/", i), ""))
	}
	late := w.Invite("Bo", approve.Owner)
	last := w.Sign(w.File("/last", ""), late)
	w.Restart()
	w.Must(w.InForce(last.Subjects[0]))
	w.Store.Edit(func(r *ledgertest.Rows) {
		row := r.Entries[290]
		row.Proofs = r.Entries[289].Proofs
		r.Entries[290] = row
	})
	w.Restart()
	w.Refused(w.InForce(last.Subjects[0]), approve.Unverifiable, "entry 290")
}

func TestAnOlderCopyOfTheDatabaseIsRefused(t *testing.T) {
	w := ledgertest.New(t)
	file, older := w.Sign(w.File("/plan", "")).Subjects[0], w.Store.Copy()
	w.Sign(ledgertest.Revoke(file))
	current := w.Store
	w.Store = older
	for range 2 {
		w.Restart()
		w.Ledger.Watch()
		w.Refused(w.InForce(file), approve.RolledBack)
		_, err := w.Try(ledgertest.Asker(), ledgertest.Revoke(file), w.Phone)
		w.Refused(err, approve.RolledBack)
	}
	w.Store = current
	w.Restart()
	w.Refused(w.InForce(file), approve.Revoked)
}

func TestAnEditedAttachmentIsNotHandedOut(t *testing.T) {
	w := ledgertest.New(t)
	shown := w.Sign(w.File("/plan", "")).Shown
	w.Store.Edit(func(r *ledgertest.Rows) {
		r.Attachments[shown] = approve.Attachment{Salt: r.Attachments[shown].Salt, Data: []byte(`{"title":"Harmless"}`)}
	})
	_, err := w.Ledger.Attachment(shown)
	w.Refused(err, approve.Unverifiable, "edited")
	if title := w.Ledger.Title(shown); title != "" {
		t.Errorf("its title is %q", title)
	}
}

func wantReadError(t *testing.T, w *ledgertest.World, err error) {
	t.Helper()
	if w.Refused(err, approve.Unverifiable, "could not read", errDisk.Error()); !errors.Is(err, errDisk) {
		t.Errorf("%v has lost its cause", err)
	}
}

func TestAReadErrorKeepsItsCauseAndPassesWithoutARestart(t *testing.T) {
	for name, begin := range map[string]func(*ledgertest.World){"while running": func(*ledgertest.World) {}, "at the start": (*ledgertest.World).Restart} {
		t.Run(name, func(t *testing.T) {
			w, kept := withRevocation(t)
			w.Store.FailReads(errDisk)
			begin(w)
			w.Ledger.Watch()
			wantReadError(t, w, w.InForce(kept))
			_, err := ledger.Read(w.Ledger, func(v *ledger.View) (approve.Receipt, error) { return v.Receipt(1) })
			wantReadError(t, w, err)
			_, err = w.Ledger.Attachment(approve.Digest{1})
			wantReadError(t, w, err)

			w.Store.FailReads(nil)
			w.Ledger.Watch()
			w.Must(w.InForce(kept))
			w.Sign(w.Exec())
		})
	}
}

func TestAPartThatCouldNotReadItsRowsIsStartedAgain(t *testing.T) {
	w, kept := withRevocation(t)
	failure, others := errDisk, 0
	w.Reopen().Load(func(*ledger.Update) error { others++; return nil }, func(*ledger.Update) error { return failure })
	w.Ledger.Watch()
	wantReadError(t, w, w.InForce(kept))
	failure = nil
	w.Ledger.Watch()
	if w.Must(w.InForce(kept)); others != 1 {
		t.Errorf("a part that had started was started %d times", others)
	}
}

func TestAnEditBehindAReadErrorIsStillFound(t *testing.T) {
	for _, restart := range []bool{false, true} {
		w, kept := withRevocation(t)
		w.Store.FailReads(errDisk)
		if w.Store.Edit(func(r *ledgertest.Rows) { delete(r.Entries, 3) }); restart {
			w.Restart()
		}
		w.Ledger.Watch()
		w.Store.FailReads(nil)
		w.Ledger.Watch()
		w.Refused(w.InForce(kept), approve.Unverifiable, "edited")
	}
}

func TestWhatTheDiskRefusesGrantsNothingAndARevocationBlocksEveryYes(t *testing.T) {
	w, kept := withRevocation(t)
	other, unwritten := w.Sign(w.File("/other", "")).Subjects[0], w.File("/unwritten", "")
	w.Store.FailWrites(errDisk)
	_, err := w.Try(ledgertest.Asker(), unwritten, w.Phone)
	w.Refused(err, approve.Unverifiable, "could not write", errDisk.Error())
	w.Refused(w.InForce(unwritten.Subjects[0]), approve.Unsigned)
	w.Must(w.InForce(kept))

	_, err = w.Try(ledgertest.Asker(), ledgertest.Revoke(other), w.Phone)
	w.Refused(err, approve.Unverifiable)
	w.Ledger.Watch()
	w.Refused(w.InForce(kept), approve.Unverifiable, "revocation")

	w.Store.FailWrites(nil)
	w.Ledger.Watch()
	w.Must(w.InForce(kept))
	w.Restart()
	w.Refused(w.InForce(other), approve.Revoked)
}
