package postgres

import (
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

func scanEntry(row pgx.CollectableRow) (r store.Row, err error) {
	err = row.Scan(&r.Position, &r.Millis, &r.Statement, &r.Proofs)
	return r, err
}

func scanActivity(row pgx.CollectableRow) (r store.ActivityRow, err error) {
	var hash []byte
	err = row.Scan(&r.Position, &r.Record, &hash, &r.MAC)
	copy(r.Hash[:], hash)
	return r, err
}

func scanSealed(row pgx.CollectableRow) (r store.Sealed, err error) {
	var id []byte
	err = row.Scan(&id, &r.Body, &r.MAC)
	r.ID = string(id)
	return r, err
}

func (s *Store) WrittenByOthers() (bool, error) {
	count, err := s.countEdits()
	return err != nil || s.edits.Swap(count) != count, err
}

func (r reader) Entry(position int64) (store.Row, error) {
	return one(all(r, scanEntry, "SELECT * FROM entries WHERE position = $1", position))
}

func (r reader) Attachment(digest approve.Digest) (approve.Attachment, error) {
	key, err := r.secret()
	if err != nil {
		return approve.Attachment{}, err
	}
	return one(all(r, func(row pgx.CollectableRow) (a approve.Attachment, err error) {
		err = row.Scan((*[]byte)(&a.Salt), (*[]byte)(&a.Data))
		if a = reveal(key, digest[:], a); len(a.Data) == 0 {
			a.Data = nil
		}
		return a, err
	}, "SELECT salt, data FROM attachments WHERE digest = $1", digest[:]))
}

func (r reader) Request(id string) (store.Sealed, error) {
	return one(all(r, scanSealed, "SELECT id, body, mac FROM requests WHERE id = $1", []byte(id)))
}

func (r reader) OpenRequests() ([]store.Sealed, error) {
	return all(r, scanSealed, "SELECT id, body, mac FROM requests WHERE closed_ms IS NULL")
}

func (r reader) ActivityFrom(position int64, limit int) ([]store.ActivityRow, error) {
	return all(r, scanActivity, "SELECT * FROM activity WHERE position >= $1 ORDER BY position LIMIT $2", position, limit)
}

func (r reader) ActivityBefore(position int64, limit int) ([]store.ActivityRow, error) {
	return all(r, scanActivity, "SELECT * FROM activity WHERE position < $1 ORDER BY position DESC LIMIT $2", position, limit)
}

// Scrub frees the space of erased rows. PostgreSQL has no way to overwrite it, or its write-ahead log.
func (r reader) Scrub() error {
	_, err := r.pool.Exec(r.ctx, "VACUUM (SKIP_LOCKED, TRUNCATE false) activity, reports")
	return remote(err)
}

func (r reader) Channels() ([]store.Sealed, error) {
	return all(r, scanSealed, "SELECT * FROM channels")
}

func (r reader) Queue(channel string) ([]store.Queued, error) {
	return all(r, func(row pgx.CollectableRow) (m store.Queued, err error) {
		m.ID = channel
		err = row.Scan(&m.Number, &m.Body, &m.MAC)
		return m, err
	}, "SELECT id, body, mac FROM outbox WHERE channel = $1 ORDER BY id", []byte(channel))
}

func (s *Store) Backlog() (map[string]int, error) {
	s.mu.Lock()
	s.mu.Unlock() //nolint:staticcheck // waiting is all that is wanted
	return keyed(s.reader, func(row pgx.CollectableRow, channel *[]byte) (count int, err error) {
		err = row.Scan(channel, &count)
		return count, err
	}, "SELECT channel, count(*) FROM outbox GROUP BY channel")
}

func (r reader) Counts() ([]store.Count, error) {
	return all(r, func(row pgx.CollectableRow) (c store.Count, err error) {
		var key []byte
		var updated int64
		err = row.Scan(&key, &c.Actions, &c.Spend, &updated, &c.MAC)
		c.Key, c.Updated = string(key), time.UnixMilli(updated).UTC()
		return c, err
	}, "SELECT * FROM usage")
}

func (r reader) Runs() ([]store.Sealed, error) { return all(r, scanSealed, "SELECT * FROM runs") }

func (r reader) Report(id string) (store.Sealed, error) {
	return one(all(r, scanSealed, "SELECT id, body, mac FROM reports WHERE id = $1", []byte(id)))
}

func (r reader) Reports(updatedSince time.Time, limit int) ([]store.Sealed, error) {
	return all(r, scanSealed, "SELECT id, body, mac FROM reports WHERE updated_ms >= $1 ORDER BY updated_ms DESC LIMIT $2", updatedSince.UnixMilli(), limit)
}

func (r reader) KeyUses() (map[string]store.KeyUse, error) {
	return keyed(r, func(row pgx.CollectableRow, key *[]byte) (use store.KeyUse, err error) {
		var ms int64
		err = row.Scan(key, &ms, &use.Synced)
		use.Time = time.UnixMilli(ms).UTC()
		return use, err
	}, "SELECT key, time_ms, synced <> 0 FROM key_use")
}
