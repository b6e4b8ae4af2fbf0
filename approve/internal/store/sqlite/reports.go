package sqlite

import (
	"time"

	"example.com/assent/approve/internal/store"
)

func (t transaction) PutReport(r store.Sealed, updated time.Time) error {
	return t.exec("INSERT OR REPLACE INTO reports VALUES (?, ?, ?, ?)", r.ID, updated.UnixMilli(), r.Body, r.MAC)
}

// ForgetReports also overwrites the rows' pages.
func (t transaction) ForgetReports(updatedBefore time.Time) error {
	return t.exec("PRAGMA secure_delete = ON; DELETE FROM reports WHERE updated_ms < ?; "+overwriteCheaply, updatedBefore.UnixMilli())
}

func (s *Store) Report(id string) (store.Sealed, error) {
	return one(all(s.readers, scanSealed, "SELECT id, body, mac FROM reports WHERE id = ?", id))
}

func (s *Store) Reports(updatedSince time.Time, limit int) ([]store.Sealed, error) {
	return all(s.readers, scanSealed, "SELECT id, body, mac FROM reports WHERE updated_ms >= ? ORDER BY updated_ms DESC LIMIT ?", updatedSince.UnixMilli(), limit)
}
