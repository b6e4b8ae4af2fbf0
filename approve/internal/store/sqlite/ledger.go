package sqlite

import (
	"database/sql"
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

const selectEntries = "SELECT position, time_ms, statement, proofs FROM entries "

func scanEntry(rows *sql.Rows) (r store.Row, err error) {
	err = rows.Scan(&r.Position, &r.Millis, &r.Statement, &r.Proofs)
	return r, err
}

func (s *Store) Append(entry approve.Entry, head approve.SignedHead, also func(store.EntryTx) error) error {
	row, err := store.RowOf(entry)
	if err != nil {
		return err
	}
	return s.write(true, func(t transaction) error {
		if err := t.exec("INSERT INTO entries VALUES (?, ?, ?, ?)", row.Position, row.Millis, row.Statement, row.Proofs); err != nil {
			return err
		}
		if err := t.exec("INSERT OR REPLACE INTO head VALUES (1, ?)", string(head)); err != nil {
			return err
		}
		return also(t)
	})
}

func (s *Store) Entry(position int64) (store.Row, error) {
	return one(all(s.readers, scanEntry, selectEntries+"WHERE position = ?", position))
}

func (t transaction) Hold(request string, a approve.Attachment) error {
	digest := a.Digest()
	return t.exec("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", digest[:], request, []byte(a.Salt), append([]byte{}, a.Data...))
}

func (t transaction) Keep(digest approve.Digest) error {
	return t.exec("UPDATE attachments SET request = NULL WHERE digest = ?", digest[:])
}

func (t transaction) Release(request string) error {
	return t.exec("DELETE FROM attachments WHERE request = ?", request)
}

func (s *Store) Attachment(digest approve.Digest) (approve.Attachment, error) {
	return one(all(s.readers, func(rows *sql.Rows) (a approve.Attachment, err error) {
		err = rows.Scan((*[]byte)(&a.Salt), (*[]byte)(&a.Data))
		return a, err
	}, "SELECT salt, data FROM attachments WHERE digest = ?", digest[:]))
}

type snapshot struct {
	tx     *sql.Tx
	head   approve.SignedHead
	anchor chain.Anchor
}

func (s *Store) Snapshot(read func(store.Snapshot) error) error {
	tx, err := s.readers.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	taken := snapshot{tx: tx}
	if err := tx.QueryRow("SELECT note FROM head").Scan(&taken.head); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	var anchor []byte
	if err := tx.QueryRow("SELECT body FROM anchor").Scan(&anchor); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if strict.Unmarshal(anchor, &taken.anchor) != nil {
		taken.anchor = chain.Anchor{}
	}
	return read(taken)
}

func (s snapshot) Head() approve.SignedHead { return s.head }

func (s snapshot) Anchor() chain.Anchor { return s.anchor }

func (s snapshot) Entries(visit func(store.Row) error) error {
	return each(s.tx, scanEntry, visit, selectEntries+"ORDER BY position")
}

func (s snapshot) Activity(visit func(chain.Link) error) error {
	return each(s.tx, scanActivity, func(r store.ActivityRow) error { return visit(r.Link) }, "SELECT * FROM activity ORDER BY position")
}

func (s snapshot) Attachments(visit func(approve.Digest, approve.Attachment) error) error {
	type stored struct{ name, salt, data []byte }
	scan := func(rows *sql.Rows) (a stored, err error) {
		err = rows.Scan(&a.name, &a.salt, &a.data)
		return a, err
	}
	return each(s.tx, scan, func(a stored) error {
		var digest approve.Digest
		copy(digest[:], a.name)
		return visit(digest, approve.Attachment{Salt: a.salt, Data: a.data})
	}, "SELECT digest, salt, data FROM attachments")
}
