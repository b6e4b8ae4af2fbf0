package sqlite

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite/checkpoint"
)

var secret = []byte("hunter2 ")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withRecords returns a store that has taken records of 240 bytes, one commit each.
func withRecords(t *testing.T, count int64) (s *Store, path string) {
	path = filepath.Join(t.TempDir(), "ledger.db")
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	for position := range count {
		row := store.ActivityRow{Link: chain.Link{Position: position, Record: bytes.Repeat(secret, 30)}, MAC: []byte{1}}
		must(t, s.WriteLight(func(tx store.Tx) error { return tx.AppendActivity(row) }))
	}
	return s, path
}

func holdsSecret(t *testing.T, files ...string) bool {
	for _, file := range files {
		data, err := os.ReadFile(file)
		if must(t, err); bytes.Contains(data, secret) {
			return true
		}
	}
	return false
}

func TestCheckpointsMoveTheLogAndAreNotTakenForEdits(t *testing.T) {
	s, path := withRecords(t, checkpoint.Every)
	s.checkpoints.Stop() // waits for the one that is due
	if !holdsSecret(t, path) {
		t.Error("the records did not reach the database file")
	}
	if written, err := s.WrittenByOthers(); err != nil || written {
		t.Errorf("WrittenByOthers() = %v, %v after a checkpoint", written, err)
	}
}

// With 590 records the table's root page has split, and holds stale copies unless they are cleared.
func TestErasedRecordsLeaveTheFilesOnceReadersHaveGone(t *testing.T) {
	s, path := withRecords(t, 590)
	must(t, s.Snapshot(func(store.Snapshot) error {
		must(t, s.Write(func(tx store.Tx) error { return tx.EraseActivity(590) }))
		return s.Scrub()
	}))
	for deadline := time.Now().Add(time.Minute); holdsSecret(t, path, path+"-wal"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("erased records can still be read")
		}
	}
}
