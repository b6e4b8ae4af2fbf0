package store

import "database/sql"

// A Sealed row is a body that belongs to a channel, with the verifier's MAC over both.
type Sealed struct {
	ID        int64 // of a message in the outbox
	Channel   string
	Body, MAC []byte
}

// Enqueue adds a message, and drops the oldest of its channel and rank beyond most.
func (t Tx) Enqueue(m Sealed, rank, most int) error {
	if err := t.exec("INSERT INTO outbox (channel, rank, body, mac) VALUES (?, ?, ?, ?)", m.Channel, rank, m.Body, m.MAC); err != nil {
		return err
	}
	return t.exec(`DELETE FROM outbox WHERE channel = ?1 AND rank = ?2 AND id <=
		(SELECT id FROM outbox WHERE channel = ?1 AND rank = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3)`, m.Channel, rank, most)
}

// Dequeue deletes messages.
func (t Tx) Dequeue(ids []int64) error {
	for _, id := range ids {
		if err := t.exec("DELETE FROM outbox WHERE id = ?", id); err != nil {
			return err
		}
	}
	return nil
}

// PutChannel stores or replaces a channel's state.
func (t Tx) PutChannel(c Sealed) error {
	return t.exec("INSERT OR REPLACE INTO channels VALUES (?, ?, ?)", c.Channel, c.Body, c.MAC)
}

// ForgetChannel deletes a channel's state and its messages.
func (t Tx) ForgetChannel(channel string) error {
	if err := t.exec("DELETE FROM channels WHERE channel = ?", channel); err != nil {
		return err
	}
	return t.exec("DELETE FROM outbox WHERE channel = ?", channel)
}

// Backlog counts each channel's messages. It first waits for a write in
// progress, so a caller who is woken from inside one sees what that wrote.
func (s *Store) Backlog() (map[string]int, error) {
	s.mu.Lock()
	s.mu.Unlock() //nolint:staticcheck // waiting is all that is wanted
	counts := map[string]int{}
	err := s.each(func(rows *sql.Rows) error {
		var channel string
		var count int
		err := rows.Scan(&channel, &count)
		counts[channel] = count
		return err
	}, "SELECT channel, count(*) FROM outbox GROUP BY channel")
	return counts, err
}

// Queue returns a channel's messages, oldest first.
func (s *Store) Queue(channel string) ([]Sealed, error) {
	return s.sealed("SELECT id, channel, body, mac FROM outbox WHERE channel = ? ORDER BY id", channel)
}

// Channels returns the state of every channel.
func (s *Store) Channels() ([]Sealed, error) {
	return s.sealed("SELECT 0, channel, body, mac FROM channels")
}

func (s *Store) sealed(query string, args ...any) ([]Sealed, error) {
	var found []Sealed
	err := s.each(func(rows *sql.Rows) error {
		var r Sealed
		err := rows.Scan(&r.ID, &r.Channel, &r.Body, &r.MAC)
		found = append(found, r)
		return err
	}, query, args...)
	return found, err
}
