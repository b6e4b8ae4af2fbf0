package verifier

import (
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/store"
)

func openForRecording(t testing.TB) *Verifier {
	v, err := Open(Config{Dir: t.TempDir(), Origin: "http://localhost:4747", Log: slog.New(slog.DiscardHandler), Now: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.Close() })
	v.Health() // waits for the start
	return v
}

func allowedTests() action {
	return action{
		Asker: approve.Asker{Machine: "5d41402abc4b", Team: "shop", Seat: "builder"}, Project: "/srv/shop",
		Kind: "shell", Target: "go test ./... -run TestCheckout", Result: api.ResultAllowed, Under: approve.ID{1},
	}
}

func TestAnActionThatCannotBeRecordedIsRefused(t *testing.T) {
	v := openForRecording(t)
	if err := v.record(allowedTests()); err != nil {
		t.Fatal(err)
	}
	if err := v.store.Close(); err != nil {
		t.Fatal(err)
	}
	if err := v.record(allowedTests()); err == nil {
		t.Error("recorded without a database")
	}
	if anchor, _ := v.activity.extent(); anchor.End.Size != 1 {
		t.Errorf("the chain has %d records, and the disk has one", anchor.End.Size)
	}
}

func TestOverlappingCallersAreEachRecordedOnce(t *testing.T) {
	const callers, each = 3 * fullBatch, 10
	v := openForRecording(t)
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			for range each {
				if err := v.record(allowedTests(), allowedTests()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	err := v.store.Snapshot(func(s store.Snapshot) error {
		if s.Anchor.End.Size != 2*callers*each {
			t.Errorf("the chain has %d records, not %d", s.Anchor.End.Size, 2*callers*each)
		}
		walk := s.Anchor.Walk()
		return errors.Join(s.Activity(walk.Step), walk.Finish())
	})
	if err != nil {
		t.Error(err)
	}
}

func BenchmarkRecord(b *testing.B) {
	v := openForRecording(b)
	record := func() {
		if err := v.record(allowedTests()); err != nil {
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

func FuzzLogCursor(f *testing.F) {
	for _, seed := range []string{"0.0", "12.345", "-1.2", "1.2.3", "01.2", "99999999999999999999.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseLogCursor(text); err == nil && (c.String() != text || c.ledger < 0 || c.activity < 0) {
			t.Errorf("%q reads as %v", text, c)
		}
	})
}
