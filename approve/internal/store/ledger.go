package store

import (
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/strict"
)

// A Row is a ledger entry as stored.
type Row struct {
	position, time    int64
	statement, proofs []byte
}

// Position returns the position that the row claims.
func (r Row) Position() int64 { return r.position }

// Entry decodes the row. It is apart from reading so that it can run on other cores.
func (r Row) Entry() (approve.Entry, error) {
	entry := approve.Entry{Position: r.position, Time: time.UnixMilli(r.time).UTC(), Statement: r.statement}
	if err := strict.Unmarshal(r.proofs, &entry.Proofs); err != nil {
		return approve.Entry{}, fmt.Errorf("its proofs are malformed: %w", err)
	}
	return entry, nil
}

// Append adds an entry, with the head that covers it.
func (t Tx) Append(entry approve.Entry, head approve.SignedHead) error {
	proofs, err := strict.Marshal(entry.Proofs)
	if err != nil {
		return err
	}
	if err := t.exec("INSERT INTO entries VALUES (?, ?, ?, ?)", entry.Position, entry.Time.UnixMilli(), []byte(entry.Statement), proofs); err != nil {
		return err
	}
	return t.exec("INSERT OR REPLACE INTO head VALUES (1, ?)", string(head))
}

// Ledger calls visit for every row in order, and returns the signed head. Both
// come from one snapshot, even while a verifier is writing.
func (s *Store) Ledger(visit func(Row) error) (head approve.SignedHead, err error) {
	err = s.Snapshot(func(snapshot Snapshot) error {
		head = snapshot.Head
		return snapshot.Entries(visit)
	})
	return head, err
}

// Entry returns the entry at a position.
func (s *Store) Entry(position int64) (approve.Entry, error) {
	r := Row{position: position}
	err := s.readers.QueryRow("SELECT time_ms, statement, proofs FROM entries WHERE position = ?", position).Scan(&r.time, &r.statement, &r.proofs)
	if err != nil {
		return approve.Entry{}, notFound(err)
	}
	return r.Entry()
}
