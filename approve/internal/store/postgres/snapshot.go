package postgres

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// A moment is a transaction that only reads.
type moment struct {
	ctx context.Context
	tx  pgx.Tx
}

// atOneMoment bounds only its first exchange, since reading a long ledger may take any time.
func (r reader) atOneMoment(read func(moment) error) error {
	soon, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	tx, err := r.pool.BeginTx(soon, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return r.note(err)
	}
	defer tx.Rollback(r.ctx) //nolint:errcheck // nothing was written
	return read(moment{r.ctx, tx})
}

func each[T any](m moment, scan pgx.RowToFunc[T], visit func(T) error, query string, args ...any) error {
	rows, err := m.tx.Query(m.ctx, query, args...)
	if err != nil {
		return remote(err)
	}
	defer rows.Close()
	for rows.Next() {
		row, err := scan(rows)
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	return remote(rows.Err())
}

func (r reader) Snapshot(read func(store.Snapshot) error) error { return r.From(0).Snapshot(read) }

// From returns snapshots that leave out the entries before a position.
func (r reader) From(position int64) store.Snapshots {
	if position == 0 {
		position = math.MinInt64 // a row that was added in front must show
	}
	return tail{r, position}
}

type tail struct {
	reader reader
	first  int64
}

func (t tail) Snapshot(read func(store.Snapshot) error) error {
	return t.reader.atOneMoment(func(m moment) error {
		var head, anchor []byte
		if err := m.tx.QueryRow(m.ctx, "SELECT (SELECT note FROM head), (SELECT body FROM anchor)").Scan(&head, &anchor); err != nil {
			return remote(err)
		}
		taken := snapshot{moment: m, secret: t.reader.secret, first: t.first, head: approve.SignedHead(head)}
		if strict.Unmarshal(anchor, &taken.anchor) != nil {
			taken.anchor = chain.Anchor{}
		}
		return read(taken)
	})
}

type snapshot struct {
	moment
	secret Secret
	first  int64
	head   approve.SignedHead
	anchor chain.Anchor
}

func (s snapshot) Head() approve.SignedHead { return s.head }

func (s snapshot) Anchor() chain.Anchor { return s.anchor }

func (s snapshot) Entries(visit func(store.Row) error) error {
	return each(s.moment, scanEntry, visit, "SELECT * FROM entries WHERE position >= $1 ORDER BY position", s.first)
}

func (s snapshot) Activity(visit func(chain.Link) error) error {
	return each(s.moment, scanActivity, func(r store.ActivityRow) error { return visit(r.Link) }, "SELECT * FROM activity ORDER BY position")
}

func (s snapshot) Attachments(visit func(approve.Digest, approve.Attachment) error) error {
	key, err := s.secret()
	if err != nil {
		return err
	}
	type stored struct{ Name, Salt, Data []byte }
	return each(s.moment, pgx.RowToStructByPos[stored], func(a stored) error {
		var digest approve.Digest
		copy(digest[:], a.Name)
		return visit(digest, reveal(key, a.Name, approve.Attachment{Salt: a.Salt, Data: a.Data}))
	}, "SELECT digest, salt, data FROM attachments")
}
