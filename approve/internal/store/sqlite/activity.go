package sqlite

import (
	"database/sql"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

func (t transaction) AppendActivity(r store.ActivityRow) error {
	return t.exec("INSERT INTO activity VALUES (?, ?, ?, ?)", r.Position, r.Record, r.Hash[:], r.MAC)
}

func (t transaction) PutAnchor(a chain.Anchor) error {
	body, err := strict.Marshal(a)
	if err != nil {
		return err
	}
	return t.exec("INSERT OR REPLACE INTO anchor VALUES (1, ?)", body)
}

// EraseActivity also overwrites the rows' pages.
func (t transaction) EraseActivity(before int64) error {
	return t.exec("PRAGMA secure_delete = ON; DELETE FROM activity WHERE position < ?; "+overwriteCheaply, before)
}

func (s *Store) ActivityFrom(position int64, limit int) ([]store.ActivityRow, error) {
	return all(s.readers, scanActivity, "SELECT * FROM activity WHERE position >= ? ORDER BY position LIMIT ?", position, limit)
}

func (s *Store) ActivityBefore(position int64, limit int) ([]store.ActivityRow, error) {
	return all(s.readers, scanActivity, "SELECT * FROM activity WHERE position < ? ORDER BY position DESC LIMIT ?", position, limit)
}

func scanActivity(rows *sql.Rows) (r store.ActivityRow, err error) {
	var hash []byte
	err = rows.Scan(&r.Position, &r.Record, &hash, &r.MAC)
	copy(r.Hash[:], hash)
	return r, err
}
