package store

import (
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/strict"
)

// A Row is a ledger entry as stored.
type Row struct {
	Position, Millis  int64
	Statement, Proofs []byte
}

// RowOf encodes an entry.
func RowOf(entry approve.Entry) (Row, error) {
	proofs, err := strict.Marshal(entry.Proofs)
	return Row{entry.Position, entry.Time.UnixMilli(), entry.Statement, proofs}, err
}

// Entry decodes the row. It is apart from reading so that it can run on other cores.
func (r Row) Entry() (approve.Entry, error) {
	entry := approve.Entry{Position: r.Position, Time: time.UnixMilli(r.Millis).UTC(), Statement: r.Statement}
	if err := strict.Unmarshal(r.Proofs, &entry.Proofs); err != nil {
		return approve.Entry{}, fmt.Errorf("its proofs are malformed: %w", err)
	}
	return entry, nil
}

// A Sealed row is the body of a request, run, channel or message, with the verifier's MAC.
type Sealed struct {
	ID        string
	Body, MAC []byte
}

// A Queued message has a number in the outbox. Its ID is its channel's.
type Queued struct {
	Number int64
	Sealed
}

// An ActivityRow is a link of the activity chain, with the verifier's MAC over it.
type ActivityRow struct {
	chain.Link
	MAC []byte
}

// A Count is what a team has used of its envelope in one day or run.
type Count struct {
	Key            string
	Actions, Spend int64
	Updated        time.Time
	MAC            []byte
}

// A KeyUse is the last use of a passkey.
type KeyUse struct {
	Time   time.Time
	Synced bool
}

// EachEntry visits a snapshot's entries in order, decoded.
func EachEntry(s Snapshot, visit func(approve.Entry) error) error {
	return s.Entries(func(row Row) error {
		entry, err := row.Entry()
		if err != nil {
			return fmt.Errorf("entry %d of the signed record does not verify: %w", row.Position, err)
		}
		return visit(entry)
	})
}
