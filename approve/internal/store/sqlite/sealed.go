package sqlite

import (
	"database/sql"
	"time"

	"example.com/assent/approve/internal/store"
)

// Requests, runs, channels and their messages are all bodies with a MAC.

func scanSealed(rows *sql.Rows) (r store.Sealed, err error) {
	err = rows.Scan(&r.ID, &r.Body, &r.MAC)
	return r, err
}

func (t transaction) PutRequest(r store.Sealed, closed time.Time) error {
	closedMS := sql.NullInt64{Int64: closed.UnixMilli(), Valid: !closed.IsZero()}
	return t.exec("INSERT OR REPLACE INTO requests VALUES (?, ?, ?, ?)", r.ID, closedMS, r.Body, r.MAC)
}

func (t transaction) ForgetRequests(closedBefore time.Time) error {
	return t.exec("DELETE FROM requests WHERE closed_ms < ?", closedBefore.UnixMilli())
}

func (s *Store) Request(id string) (store.Sealed, error) {
	return one(all(s.readers, scanSealed, "SELECT id, body, mac FROM requests WHERE id = ?", id))
}

func (s *Store) OpenRequests() ([]store.Sealed, error) {
	return all(s.readers, scanSealed, "SELECT id, body, mac FROM requests WHERE closed_ms IS NULL")
}

func (t transaction) PutRun(r store.Sealed) error {
	return t.exec("INSERT INTO runs VALUES (?, ?, ?)", r.ID, r.Body, r.MAC)
}

func (t transaction) ForgetRun(id string) error { return t.exec("DELETE FROM runs WHERE id = ?", id) }

func (s *Store) Runs() ([]store.Sealed, error) {
	return all(s.readers, scanSealed, "SELECT id, body, mac FROM runs")
}

func (t transaction) PutChannel(c store.Sealed) error {
	return t.exec("INSERT OR REPLACE INTO channels VALUES (?, ?, ?)", c.ID, c.Body, c.MAC)
}

func (t transaction) ForgetChannel(id string) error {
	if err := t.exec("DELETE FROM channels WHERE channel = ?", id); err != nil {
		return err
	}
	return t.exec("DELETE FROM outbox WHERE channel = ?", id)
}

func (s *Store) Channels() ([]store.Sealed, error) {
	return all(s.readers, scanSealed, "SELECT channel, body, mac FROM channels")
}

func (t transaction) Enqueue(m store.Sealed, rank, most int) error {
	if err := t.exec("INSERT INTO outbox (channel, rank, body, mac) VALUES (?, ?, ?, ?)", m.ID, rank, m.Body, m.MAC); err != nil {
		return err
	}
	return t.exec(`DELETE FROM outbox WHERE channel = ?1 AND rank = ?2 AND id <=
		(SELECT id FROM outbox WHERE channel = ?1 AND rank = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3)`, m.ID, rank, most)
}

func (t transaction) Dequeue(numbers []int64) error {
	for _, number := range numbers {
		if err := t.exec("DELETE FROM outbox WHERE id = ?", number); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) Queue(channel string) ([]store.Queued, error) {
	return all(s.readers, func(rows *sql.Rows) (m store.Queued, err error) {
		err = rows.Scan(&m.Number, &m.ID, &m.Body, &m.MAC)
		return m, err
	}, "SELECT id, channel, body, mac FROM outbox WHERE channel = ? ORDER BY id", channel)
}

func (s *Store) Backlog() (map[string]int, error) {
	s.mu.Lock()
	s.mu.Unlock() //nolint:staticcheck // waiting is all that is wanted
	return keyed(s.readers, func(rows *sql.Rows) (channel string, count int, err error) {
		err = rows.Scan(&channel, &count)
		return channel, count, err
	}, "SELECT channel, count(*) FROM outbox GROUP BY channel")
}
