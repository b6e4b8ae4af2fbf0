package store

import (
	"database/sql"
	"time"
)

// Usage is what a team has used of its envelope in one day or run.
type Usage struct {
	Key            string
	Actions, Spend int64
	Updated        time.Time
	MAC            []byte
}

// PutUsage stores a count in place of the one before.
func (t Tx) PutUsage(u Usage) error {
	return t.exec(`INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT (key) DO UPDATE SET actions = ?2, spend = ?3, updated_ms = ?4, mac = ?5`, u.Key, u.Actions, u.Spend, u.Updated.UnixMilli(), u.MAC)
}

// ForgetUsage deletes the counts that last changed before a time.
func (t Tx) ForgetUsage(before time.Time) error {
	return t.exec("DELETE FROM usage WHERE updated_ms < ?", before.UnixMilli())
}

// Usages returns every count.
func (s *Store) Usages() ([]Usage, error) {
	var all []Usage
	err := s.each(func(rows *sql.Rows) error {
		var u Usage
		var updated int64
		err := rows.Scan(&u.Key, &u.Actions, &u.Spend, &updated, &u.MAC)
		u.Updated = time.UnixMilli(updated)
		all = append(all, u)
		return err
	}, "SELECT key, actions, spend, updated_ms, mac FROM usage")
	return all, err
}
