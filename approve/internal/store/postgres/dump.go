package postgres

import (
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/store"
)

// Dump calls read with all that the database holds. Without the secret, attachments stay encrypted.
func (r reader) Dump(read func(store.Dump) error) error {
	key, _ := r.secret()
	enough := errors.New("no more rows are wanted")
	return r.atOneMoment(func(m moment) error {
		return read(func(table string) iter.Seq2[[]any, error] {
			return recoded(table, func(yield func([]any, error) bool) {
				err := each(m, pgx.CollectableRow.Values, func(row []any) error {
					if !yield(row, nil) {
						return enough
					}
					return nil
				}, "SELECT * FROM "+table)
				if err != nil && !errors.Is(err, enough) {
					yield(nil, err)
				}
			}, key, reveal)
		})
	})
}

// Replace puts another database's rows in place of this one's, all or nothing. The key is that of their verifier.
func (s *Store) Replace(dump store.Dump, key seal.Key) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return pgx.BeginFunc(s.ctx, s.session, func(tx pgx.Tx) error {
		if _, err := tx.Exec(s.ctx, "TRUNCATE missed, "+strings.Join(store.Tables, ", ")); err != nil {
			return err
		}
		for _, table := range store.Tables {
			if err := fill(s.ctx, tx, table, recoded(table, dump(table), key, conceal)); err != nil {
				return err
			}
		}
		_, err := tx.Exec(s.ctx, "SELECT setval(pg_get_serial_sequence('outbox', 'id'), max(id)) FROM outbox")
		return err
	})
}

func fill(ctx context.Context, tx pgx.Tx, table string, rows iter.Seq2[[]any, error]) error {
	described, err := tx.Prepare(ctx, "", "SELECT * FROM "+table)
	if err != nil {
		return err
	}
	var columns []string
	for _, field := range described.Fields {
		columns = append(columns, field.Name)
	}
	next, stop := iter.Pull2(rows)
	defer stop()
	_, err = tx.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		row, err, _ := next()
		return row, err
	}))
	return err
}
