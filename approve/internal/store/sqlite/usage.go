package sqlite

import (
	"database/sql"
	"time"

	"example.com/assent/approve/internal/store"
)

func (t transaction) PutCount(c store.Count) error {
	return t.exec(`INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT (key) DO UPDATE SET actions = ?2, spend = ?3, updated_ms = ?4, mac = ?5`, c.Key, c.Actions, c.Spend, c.Updated.UnixMilli(), c.MAC)
}

func (t transaction) ForgetCounts(updatedBefore time.Time) error {
	return t.exec("DELETE FROM usage WHERE updated_ms < ?", updatedBefore.UnixMilli())
}

func (s *Store) Counts() ([]store.Count, error) {
	return all(s.readers, func(rows *sql.Rows) (c store.Count, err error) {
		var updated int64
		err = rows.Scan(&c.Key, &c.Actions, &c.Spend, &updated, &c.MAC)
		c.Updated = time.UnixMilli(updated).UTC()
		return c, err
	}, "SELECT key, actions, spend, updated_ms, mac FROM usage")
}

func (t transaction) NoteUse(key string, use store.KeyUse) error {
	return t.exec("INSERT OR REPLACE INTO key_use VALUES (?, ?, ?)", key, use.Time.UnixMilli(), use.Synced)
}

func (s *Store) KeyUses() (map[string]store.KeyUse, error) {
	return keyed(s.readers, func(rows *sql.Rows) (key string, use store.KeyUse, err error) {
		var ms int64
		err = rows.Scan(&key, &ms, &use.Synced)
		use.Time = time.UnixMilli(ms).UTC()
		return key, use, err
	}, "SELECT key, time_ms, synced FROM key_use")
}
