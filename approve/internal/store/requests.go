package store

import (
	"database/sql"
	"time"
)

// A Request is a request's body, with the verifier's MAC over it.
type Request struct {
	ID        string
	Body, MAC []byte
}

// PutRequest stores or replaces a request. closed is zero while it is open.
func (t Tx) PutRequest(r Request, closed time.Time) error {
	closedMS := sql.NullInt64{Int64: closed.UnixMilli(), Valid: !closed.IsZero()}
	return t.exec("INSERT OR REPLACE INTO requests VALUES (?, ?, ?, ?)", r.ID, closedMS, r.Body, r.MAC)
}

// ForgetRequests deletes the requests that were closed before a time.
func (t Tx) ForgetRequests(before time.Time) error {
	return t.exec("DELETE FROM requests WHERE closed_ms < ?", before.UnixMilli())
}

// Request returns a request, open or closed.
func (s *Store) Request(id string) (Request, error) {
	r := Request{ID: id}
	err := s.readers.QueryRow("SELECT body, mac FROM requests WHERE id = ?", id).Scan(&r.Body, &r.MAC)
	return r, notFound(err)
}

// OpenRequests returns the requests that are open.
func (s *Store) OpenRequests() ([]Request, error) {
	var open []Request
	err := s.each(func(rows *sql.Rows) error {
		var r Request
		err := rows.Scan(&r.ID, &r.Body, &r.MAC)
		open = append(open, r)
		return err
	}, "SELECT id, body, mac FROM requests WHERE closed_ms IS NULL")
	return open, err
}
