package sqlite

import (
	"database/sql"
	"errors"
	"iter"
	"strings"

	"example.com/assent/approve/internal/store"
)

// Dump calls read with all that the database holds.
func (s *Store) Dump(read func(store.Dump) error) error {
	tx, err := s.readers.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	enough := errors.New("no more rows are wanted")
	return read(func(table string) iter.Seq2[[]any, error] {
		return func(yield func([]any, error) bool) {
			err := each(tx, scanValues, func(row []any) error {
				if !yield(row, nil) {
					return enough
				}
				return nil
			}, "SELECT * FROM "+table)
			if err != nil && !errors.Is(err, enough) {
				yield(nil, err)
			}
		}
	})
}

func scanValues(rows *sql.Rows) ([]any, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	err = rows.Scan(into...)
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = []byte(text)
		}
	}
	return values, err
}

// Fill makes a database at path, which is new or an empty file, from another's rows.
func Fill(path string, dump store.Dump) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	return errors.Join(s.write(true, func(t transaction) error {
		for _, table := range store.Tables {
			if err := t.fill(table, dump(table)); err != nil {
				return err
			}
		}
		return nil
	}), s.Close())
}

func (t transaction) fill(table string, rows iter.Seq2[[]any, error]) error {
	// A dump does not tell text from other bytes.
	values, err := all(t.tx, func(rows *sql.Rows) (kind string, err error) {
		err = rows.Scan(&kind)
		return "CAST(? AS " + kind + ")", err
	}, "SELECT type FROM pragma_table_info(?) ORDER BY cid", table)
	if err != nil {
		return err
	}
	insert := "INSERT INTO " + table + " VALUES (" + strings.Join(values, ", ") + ")"
	for row, err := range rows {
		if err == nil {
			err = t.exec(insert, row...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
