package store

import (
	"database/sql"
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/strict"
)

// An ActivityRow is a link of the activity chain, with the verifier's MAC over it.
type ActivityRow struct {
	activity.Link
	MAC []byte
}

// AppendActivity adds one row.
func (t Tx) AppendActivity(r ActivityRow) error {
	return t.exec("INSERT INTO activity VALUES (?, ?, ?, ?)", r.Position, r.Record, r.Hash[:], r.MAC)
}

// PutAnchor replaces the anchor.
func (t Tx) PutAnchor(a activity.Anchor) error {
	body, err := strict.Marshal(a)
	if err != nil {
		return err
	}
	return t.exec("INSERT OR REPLACE INTO anchor VALUES (1, ?)", body)
}

// EraseActivity deletes the rows before a position, and overwrites their pages.
func (t Tx) EraseActivity(before int64) error {
	return t.exec("PRAGMA secure_delete = ON; DELETE FROM activity WHERE position < ?; "+overwriteCheaply, before)
}

// ActivityFrom returns up to limit rows from a position on, oldest first.
func (s *Store) ActivityFrom(position int64, limit int) ([]ActivityRow, error) {
	return s.activityRows("SELECT * FROM activity WHERE position >= ? ORDER BY position LIMIT ?", position, limit)
}

// ActivityBefore returns up to limit rows before a position, newest first.
func (s *Store) ActivityBefore(position int64, limit int) ([]ActivityRow, error) {
	return s.activityRows("SELECT * FROM activity WHERE position < ? ORDER BY position DESC LIMIT ?", position, limit)
}

func (s *Store) activityRows(query string, args ...any) ([]ActivityRow, error) {
	var found []ActivityRow
	err := s.each(func(rows *sql.Rows) error {
		r, err := scanActivity(rows)
		found = append(found, r)
		return err
	}, query, args...)
	return found, err
}

func scanActivity(rows *sql.Rows) (r ActivityRow, err error) {
	var hash []byte
	err = rows.Scan(&r.Position, &r.Record, &hash, &r.MAC)
	copy(r.Hash[:], hash)
	return r, err
}

// A Snapshot reads both chains as they were at one moment, even while a verifier writes.
type Snapshot struct {
	Head approve.SignedHead
	// Anchor is the zero value if the stored one is missing or malformed.
	Anchor activity.Anchor

	tx *sql.Tx
}

// Snapshot calls read with a snapshot that lasts until read returns.
func (s *Store) Snapshot(read func(Snapshot) error) error {
	tx, err := s.readers.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	snapshot := Snapshot{tx: tx}
	if err := tx.QueryRow("SELECT note FROM head").Scan(&snapshot.Head); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	var anchor []byte
	if err := tx.QueryRow("SELECT body FROM anchor").Scan(&anchor); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if strict.Unmarshal(anchor, &snapshot.Anchor) != nil {
		snapshot.Anchor = activity.Anchor{}
	}
	return read(snapshot)
}

// Entries visits the ledger in order.
func (s Snapshot) Entries(visit func(Row) error) error {
	return s.each("SELECT position, time_ms, statement, proofs FROM entries ORDER BY position", func(rows *sql.Rows) error {
		var r Row
		if err := rows.Scan(&r.position, &r.time, &r.statement, &r.proofs); err != nil {
			return err
		}
		return visit(r)
	})
}

// Activity visits the activity chain in order.
func (s Snapshot) Activity(visit func(activity.Link) error) error {
	return s.each("SELECT * FROM activity ORDER BY position", func(rows *sql.Rows) error {
		r, err := scanActivity(rows)
		if err != nil {
			return err
		}
		return visit(r.Link)
	})
}

// Attachments visits every attachment, with the name that it is stored under.
func (s Snapshot) Attachments(visit func(approve.Digest, approve.Attachment) error) error {
	return s.each("SELECT digest, salt, data FROM attachments", func(rows *sql.Rows) error {
		var name, salt, data []byte
		if err := rows.Scan(&name, &salt, &data); err != nil {
			return err
		}
		var digest approve.Digest
		copy(digest[:], name)
		return visit(digest, approve.Attachment{Salt: salt, Data: data})
	})
}

func (s Snapshot) each(query string, visit func(*sql.Rows) error) error {
	return eachRow(s.tx, visit, query)
}
