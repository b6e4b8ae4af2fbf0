package store

import (
	"database/sql"
	"time"
)

// A KeyUse is the last use of a passkey.
type KeyUse struct {
	Time   time.Time
	Synced bool
}

// NoteUse records that a passkey signed.
func (t Tx) NoteUse(key string, use KeyUse) error {
	return t.exec("INSERT OR REPLACE INTO key_use VALUES (?, ?, ?)", key, use.Time.UnixMilli(), use.Synced)
}

// KeyUses returns the last use of each passkey, by id.
func (s *Store) KeyUses() (map[string]KeyUse, error) {
	uses := map[string]KeyUse{}
	err := s.each(func(rows *sql.Rows) error {
		var key string
		var ms int64
		var synced bool
		err := rows.Scan(&key, &ms, &synced)
		uses[key] = KeyUse{time.UnixMilli(ms).UTC(), synced}
		return err
	}, "SELECT key, time_ms, synced FROM key_use")
	return uses, err
}
