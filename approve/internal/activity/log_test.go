package activity_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite"
)

type fixture struct {
	*ledgertest.World
	*activity.Log
	t      testing.TB
	alarms []error
}

// start begins before the pairing, as a verifier does, so that the log has an anchor.
func start(t testing.TB) *fixture {
	f := &fixture{World: ledgertest.Unpaired(t), t: t}
	f.restart()
	f.Step(approve.KindGenesis, f.Genesis(), f.Phone)
	return f
}

func (f *fixture) restart() {
	f.Log = activity.New(activity.Config{Ledger: f.Reopen(), Store: f.Parts().Activity, Write: f.Parts().Activity.WriteLight, Broken: func(err error) { f.alarms = append(f.alarms, err) }})
	f.Ledger.Load(f.Start)
}

func ran(command string) chain.Record {
	return chain.Record{Asker: approve.Asker{Machine: "5d41402abc4b", Team: "shop", Seat: "builder"}, Project: "/srv/shop", Action: "shell", Target: command, Result: activity.Allowed}
}

func (f *fixture) set(kind string, content any) {
	subject := ledgertest.Look(f.World, func(v *ledger.View) approve.Subject { return v.Subject(fold.SubjectActivity, "", kind) })
	f.Sign(ledger.Draft{Kind: kind, Subjects: []approve.Subject{subject}, Content: content})
}

// want reads the whole log in both directions. Each item is its target, or its damage.
func (f *fixture) want(items ...string) {
	f.t.Helper()
	anchor, _ := f.Extent()
	first, end := anchor.Pruned.Size, anchor.End.Size
	for _, step := range []int64{1, -1} {
		var got []string
		reader, position := f.Read(first, end, step > 0), map[int64]int64{1: first, -1: end - 1}[step]
		for first <= position && position < end {
			item, err := reader.At(position)
			f.Must(err)
			got, position = append(got, cmp.Or(item.Damage, item.Target)), position+step*item.Span
		}
		if step < 0 {
			slices.Reverse(got)
		}
		if !slices.Equal(got, items) {
			f.t.Fatalf("the log holds %q, want %q", got, items)
		}
	}
}

func (f *fixture) check() error { return f.PruneExpired(context.Background()) }

var errDisk = errors.New("input/output error")

func TestAnActionThatCannotBeRecordedIsRefused(t *testing.T) {
	f := start(t)
	f.Must(f.Record(ran("a")))
	f.Store.FailWrites(errDisk)
	f.Refused(f.Record(ran("b")), approve.Unverifiable, errDisk.Error())
	f.Store.FailWrites(nil)
	f.Must(f.Record(ran("c")))
	f.want("a", "c")
	f.Must(f.check())
}

func TestAReadErrorIsNoAlarm(t *testing.T) {
	f := start(t)
	f.Must(f.Record(ran("a")))
	f.Store.FailReads(errDisk)
	_, err := f.Read(0, 1, true).At(0)
	f.Refused(err, approve.Unverifiable, "could not read", errDisk.Error())
	if !errors.Is(f.check(), errDisk) || f.alarms != nil {
		t.Errorf("the check gives %v, and the alarms are %v", f.check(), f.alarms)
	}
	f.restart()
	f.Store.FailReads(nil)
	f.Ledger.Watch()
	f.Must(f.Record(ran("b")))
	f.want("a", "b")
}

func TestOverlappingCallersAreEachRecordedOnce(t *testing.T) {
	const callers, each = 96, 5
	f := start(t)
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			for range each {
				if err := f.Record(ran("a"), ran("b")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	f.want(slices.Repeat([]string{"a", "b"}, callers*each)...)
	f.Must(f.check())
}

func TestDamageShowsWhereItIsAndIsNeverPrunedAway(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*ledgertest.Rows)
		items []string
	}{
		"an edit": {func(r *ledgertest.Rows) {
			row := r.Activity[1]
			row.Record = r.Activity[0].Record
			r.Activity[1] = row
		}, []string{"a", "activity record 1 was changed", "c"}},
		"a gap":      {func(r *ledgertest.Rows) { delete(r.Activity, 0); delete(r.Activity, 1) }, []string{"activity records 0 to 1 are missing", "c"}},
		"a cut tail": {func(r *ledgertest.Rows) { delete(r.Activity, 2) }, []string{"a", "b", "activity record 2 is missing"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			f.Must(f.Record(ran("a"), ran("b"), ran("c")))
			f.Store.Edit(c.edit)
			f.Clock.Advance(100 * 24 * time.Hour)
			if f.restart(); f.check() == nil {
				t.Error("the chain verifies")
			}
			if f.want(c.items...); len(f.alarms) != 1 {
				t.Errorf("the alarms are %v, want one", f.alarms)
			}
		})
	}
}

func TestAForgedAnchorStaysOnRecordUntilAnOwnerPrunes(t *testing.T) {
	f := start(t)
	f.Must(f.Record(ran("a"), ran("b")))
	f.Store.Edit(func(r *ledgertest.Rows) { delete(r.Activity, 1); r.Anchor.End = r.Activity[0].End() })
	for range 2 {
		if f.restart(); f.check() == nil {
			t.Fatal("the shortened chain verifies")
		}
	}
	anchor, _ := f.Extent()
	f.Must(f.Record(ran("c")))
	f.set(fold.KindActivityPrune, fold.ActivityPrune{Through: anchor.End, Lost: anchor.Lost})
	f.Must(f.check())
	f.want("c")
}

func TestOnlyWhatIsOlderThanTheOwnerKeepsIsPruned(t *testing.T) {
	f := start(t)
	f.set(fold.KindActivitySet, fold.ActivitySet{Detail: chain.Full, KeepSeconds: 24 * 60 * 60})
	for _, command := range []string{"old", "recent"} {
		f.Must(f.Record(ran(command)))
		f.Clock.Advance(13 * time.Hour)
	}
	f.Must(f.check())
	if f.want("recent"); len(f.Store.Rows().Activity) != 1 {
		t.Error("the old record is still stored")
	}
}

func TestTheLevelOfDetailIsTheSignedOne(t *testing.T) {
	f := start(t)
	const secret = "hunter2hunter2"
	call := ran("curl https://ada:" + secret + "@example.org")
	f.Must(f.Record(call))
	f.set(fold.KindActivitySet, fold.ActivitySet{Detail: chain.Counts, KeepSeconds: 24 * 60 * 60})
	f.restart()
	f.Must(errors.Join(f.Record(call), f.Record(call, ran("ls"))))
	f.Flush()
	rows := f.Store.Rows().Activity
	if len(rows) != 2 || bytes.Contains(rows[0].Record, []byte(secret)) || !bytes.Contains(rows[0].Record, []byte("curl")) ||
		bytes.Contains(rows[1].Record, []byte("curl")) || !bytes.Contains(rows[1].Record, []byte(`"count":3`)) {
		t.Errorf("%d records are stored: %s and %s", len(rows), rows[0].Record, rows[1].Record)
	}
}

func BenchmarkRecord(b *testing.B) {
	records, err := sqlite.Open(filepath.Join(b.TempDir(), "ledger.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer records.Close()
	l := ledgertest.Unpaired(b).Reopen()
	rows := store.PartsOf(records).Activity
	log := activity.New(activity.Config{Ledger: l, Store: rows, Write: rows.WriteLight})
	l.Load(log.Start)
	record := func() {
		if err := log.Record(ran("go test ./... -run TestCheckout")); err != nil {
			b.Error(err)
		}
	}
	b.Run("alone", func(b *testing.B) {
		for b.Loop() {
			record()
		}
	})
	b.Run("32-callers-a-core", func(b *testing.B) {
		b.SetParallelism(32)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				record()
			}
		})
	})
}
