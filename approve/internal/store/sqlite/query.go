package sqlite

import (
	"cmp"
	"database/sql"

	"example.com/assent/approve/internal/store"
)

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// each calls visit for every row of a query.
func each[T any](db querier, scan func(*sql.Rows) (T, error), visit func(T) error, query string, args ...any) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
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
	return rows.Err()
}

func all[T any](db querier, scan func(*sql.Rows) (T, error), query string, args ...any) (found []T, err error) {
	err = each(db, scan, func(row T) error { found = append(found, row); return nil }, query, args...)
	return found, err
}

func one[T any](found []T, err error) (row T, _ error) {
	if err != nil || len(found) == 0 {
		return row, cmp.Or(err, store.ErrNotFound)
	}
	return found[0], nil
}

func keyed[T any](db querier, scan func(*sql.Rows) (string, T, error), query string) (map[string]T, error) {
	found := map[string]T{}
	_, err := all(db, func(rows *sql.Rows) (struct{}, error) {
		key, value, err := scan(rows)
		found[key] = value
		return struct{}{}, err
	}, query)
	return found, err
}
