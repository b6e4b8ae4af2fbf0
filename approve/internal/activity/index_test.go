package activity_test

import (
	"slices"
	"strconv"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/ledger/ledgertest"
)

// search returns the targets or damage of the records that are read to find the refusals.
func (f *fixture) search(step int64) (read []string) {
	anchor, _ := f.Extent()
	first, end := anchor.Pruned.Size, anchor.End.Size
	reader := f.Read(first, end, step > 0)
	reader.Wanted = func(f *activity.Facets) bool { return f.Result == activity.Refused }
	for position := map[int64]int64{1: first, -1: end - 1}[step]; first <= position && position < end; position += step {
		if position += step * reader.Skip(position); first <= position && position < end {
			item, err := reader.At(position)
			f.Must(err)
			read = append(read, item.Target+item.Damage)
		}
	}
	return read
}

func TestASearchReadsOnlyWhatMayMatch(t *testing.T) {
	f := start(t)
	for i := range 8 {
		r := ran(strconv.Itoa(i))
		if i == 0 || i == 4 || i == 5 {
			r.Result = activity.Refused
		}
		f.Must(f.Record(r))
	}
	want := func(step int64, targets ...string) {
		t.Helper()
		if got := f.search(step); !slices.Equal(got, targets) {
			t.Errorf("read %q, want %q", got, targets)
		}
	}
	want(1, "0", "4", "5")
	want(-1, "5", "4", "0")
	f.restart()
	want(1, "0", "1", "2", "3", "4", "5", "6", "7")
	f.Must(f.PruneExpired(t.Context()))
	want(1, "0", "4", "5")

	f.Store.Edit(func(rows *ledgertest.Rows) { delete(rows.Activity, 2) })
	f.Ledger.NoticeEdits()
	if got := f.search(1); !slices.Contains(got, "activity record 2 is missing") {
		t.Errorf("after an edit, read %q", got)
	}
}

func TestASearchSkipsWhatCameAfterItsEnd(t *testing.T) {
	f := start(t)
	f.Must(f.Record(slices.Repeat([]chain.Record{ran("early")}, 300)...))
	f.Clock.Advance(time.Hour)
	f.Must(f.Record(slices.Repeat([]chain.Record{ran("late")}, 700)...))
	for range 2 {
		reader := f.Read(0, 1000, false)
		reader.Wanted, reader.Until = func(*activity.Facets) bool { return true }, f.Clock.Now().Add(-time.Minute)
		// The early ones end within the second block of 256.
		if got := reader.Skip(999); got != 1000-512 {
			t.Errorf("it skipped %d", got)
		}
		f.restart()
		f.Must(f.PruneExpired(t.Context()))
	}
}

func TestWritableFollowsTheDiskAndLeavesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		before := len(f.Store.Rows().Attachments)
		f.Store.FailWrites(syscall.ENOSPC)
		f.Refused(f.Writable(), approve.Unverifiable, "no space left")
		f.Store.FailWrites(nil)
		time.Sleep(time.Second)
		if f.Must(f.Writable()); len(f.Store.Rows().Attachments) != before {
			t.Error("the probe left its filler behind")
		}
	})
}
