package store

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assent/approve/internal/activity"
)

func TestCheckpointsMoveTheLogAndAreNotTakenForEdits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	record := make([]byte, 1000)
	for position := range int64(checkpointEvery) {
		row := ActivityRow{Link: activity.Link{Position: position, Record: record}, MAC: []byte{1}}
		if err := s.WriteLight(func(tx Tx) error { return tx.AppendActivity(row) }); err != nil {
			t.Fatal(err)
		}
	}
	s.stopCheckpoints() // waits for the one that is due
	if info, err := os.Stat(path); err != nil || info.Size() < int64(checkpointEvery*len(record)) {
		t.Errorf("the records did not reach the database file: %v, %v", info, err)
	}
	if written, err := s.WrittenByOthers(); err != nil || written {
		t.Errorf("WrittenByOthers() = %v, %v after a checkpoint", written, err)
	}
}
