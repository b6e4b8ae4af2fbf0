package postgres

import (
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// erasing bounds a transaction that may delete millions of rows.
const erasing = 10 * time.Minute

// A transaction gathers its statements, so that a write costs one exchange with the
// database and no lock waits there for the verifier. Its errors come when it is sent.
type transaction struct {
	batch    pgx.Batch
	patience time.Duration
	secret   Secret
	// New activity goes in as one statement.
	positions             []int64
	records, hashes, macs [][]byte
}

func (s *Store) begin(light bool) *transaction {
	t := &transaction{patience: patience, secret: s.secret}
	t.batch.Queue("SELECT leading_in($1, $2)", s.turn, light)
	return t
}

func (s *Store) write(light bool, fill func(*transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.begin(light)
	if err := fill(t); err != nil {
		return err
	}
	return s.commit(t)
}

func (s *Store) Write(fill func(store.Tx) error) error {
	return s.write(false, func(t *transaction) error { return fill(t) })
}

func (s *Store) WriteLight(fill func(store.Tx) error) error {
	return s.write(true, func(t *transaction) error { return fill(t) })
}

func (s *Store) Append(entry approve.Entry, head approve.SignedHead, also func(store.EntryTx) error) error {
	row, err := store.RowOf(entry)
	if err != nil {
		return err
	}
	return s.write(false, func(t *transaction) error {
		t.batch.Queue("INSERT INTO entries VALUES ($1, $2, $3, $4)", row.Position, row.Millis, row.Statement, row.Proofs)
		t.batch.Queue("INSERT INTO head VALUES (1, $1) ON CONFLICT (one) DO UPDATE SET note = $1", []byte(head))
		return also(t)
	})
}

func (t *transaction) finish() *pgx.Batch {
	if len(t.positions) > 0 {
		t.batch.Queue("INSERT INTO activity SELECT * FROM unnest($1::bigint[], $2::bytea[], $3::bytea[], $4::bytea[])", t.positions, t.records, t.hashes, t.macs)
		t.positions, t.records, t.hashes, t.macs = nil, nil, nil, nil
	}
	return &t.batch
}

func (t *transaction) exec(query string, args ...any) error {
	t.batch.Queue(query, args...)
	return nil
}

func (t *transaction) Hold(request string, a approve.Attachment) error {
	key, err := t.secret()
	if err != nil {
		return err
	}
	digest := a.Digest()
	a = conceal(key, digest[:], a)
	return t.exec("INSERT INTO attachments VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", digest[:], []byte(request), []byte(a.Salt), append([]byte{}, a.Data...))
}

func (t *transaction) Keep(digest approve.Digest) error {
	return t.exec("UPDATE attachments SET request = NULL WHERE digest = $1", digest[:])
}

func (t *transaction) Release(request string) error {
	return t.exec("DELETE FROM attachments WHERE request = $1", []byte(request))
}

func (t *transaction) PutRequest(r store.Sealed, closed time.Time) error {
	var closedMS *int64
	if !closed.IsZero() {
		closedMS = new(closed.UnixMilli())
	}
	return t.exec("INSERT INTO requests VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET closed_ms = $2, body = $3, mac = $4", []byte(r.ID), closedMS, r.Body, r.MAC)
}

func (t *transaction) ForgetRequests(closedBefore time.Time) error {
	return t.exec("DELETE FROM requests WHERE closed_ms < $1", closedBefore.UnixMilli())
}

func (t *transaction) AppendActivity(r store.ActivityRow) error {
	t.positions, t.records, t.hashes, t.macs = append(t.positions, r.Position), append(t.records, r.Record), append(t.hashes, r.Hash[:]), append(t.macs, r.MAC)
	return nil
}

func (t *transaction) PutAnchor(a chain.Anchor) error {
	body, err := strict.Marshal(a)
	if err != nil {
		return err
	}
	return t.exec("INSERT INTO anchor VALUES (1, $1) ON CONFLICT (one) DO UPDATE SET body = $1", body)
}

func (t *transaction) EraseActivity(before int64) error {
	t.patience = erasing
	t.finish().Queue("DELETE FROM activity WHERE position < $1", before)
	return nil
}

func (t *transaction) Enqueue(m store.Sealed, rank, most int) error {
	t.batch.Queue("INSERT INTO outbox (channel, rank, body, mac) VALUES ($1, $2, $3, $4)", []byte(m.ID), rank, m.Body, m.MAC)
	return t.exec(`DELETE FROM outbox WHERE channel = $1 AND rank = $2 AND id <=
		(SELECT id FROM outbox WHERE channel = $1 AND rank = $2 ORDER BY id DESC LIMIT 1 OFFSET $3)`, []byte(m.ID), rank, most)
}

func (t *transaction) Dequeue(numbers []int64) error {
	return t.exec("DELETE FROM outbox WHERE id = ANY($1)", numbers)
}

func (t *transaction) PutChannel(c store.Sealed) error {
	return t.exec("INSERT INTO channels VALUES ($1, $2, $3) ON CONFLICT (channel) DO UPDATE SET body = $2, mac = $3", []byte(c.ID), c.Body, c.MAC)
}

func (t *transaction) ForgetChannel(id string) error {
	t.batch.Queue("DELETE FROM channels WHERE channel = $1", []byte(id))
	return t.exec("DELETE FROM outbox WHERE channel = $1", []byte(id))
}

func (t *transaction) PutCount(c store.Count) error {
	return t.exec("INSERT INTO usage VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO UPDATE SET actions = $2, spend = $3, updated_ms = $4, mac = $5",
		[]byte(c.Key), c.Actions, c.Spend, c.Updated.UnixMilli(), c.MAC)
}

func (t *transaction) ForgetCounts(updatedBefore time.Time) error {
	return t.exec("DELETE FROM usage WHERE updated_ms < $1", updatedBefore.UnixMilli())
}

func (t *transaction) PutRun(r store.Sealed) error {
	return t.exec("INSERT INTO runs VALUES ($1, $2, $3)", []byte(r.ID), r.Body, r.MAC)
}

func (t *transaction) ForgetRun(id string) error {
	return t.exec("DELETE FROM runs WHERE id = $1", []byte(id))
}

func (t *transaction) PutReport(r store.Sealed, updated time.Time) error {
	return t.exec("INSERT INTO reports VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET updated_ms = $2, body = $3, mac = $4", []byte(r.ID), updated.UnixMilli(), r.Body, r.MAC)
}

func (t *transaction) ForgetReports(updatedBefore time.Time) error {
	return t.exec("DELETE FROM reports WHERE updated_ms < $1", updatedBefore.UnixMilli())
}

func (t *transaction) NoteUse(key string, use store.KeyUse) error {
	return t.exec("INSERT INTO key_use VALUES ($1, $2, $3::boolean::integer) ON CONFLICT (key) DO UPDATE SET time_ms = $2, synced = excluded.synced",
		[]byte(key), use.Time.UnixMilli(), use.Synced)
}
