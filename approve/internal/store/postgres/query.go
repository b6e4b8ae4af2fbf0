package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/assent/approve/internal/store"
)

// A reader reads until its context ends.
type reader struct {
	ctx    context.Context
	pool   *pgxpool.Pool
	secret Secret
	// gone, if set, is told when the server has gone away.
	gone func(cause error)
}

// note passes on an error of the driver. A server that shuts down ends its sessions one by
// one, and a leader must not refuse for want of a reader in the moment before it loses the lock.
func (r reader) note(err error) error {
	failure, answered := errors.AsType[*pgconn.PgError](err)
	if r.gone != nil && (answered && strings.HasPrefix(failure.Code, "57P") || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(*net.OpError))) {
		r.gone(err)
	}
	return remote(err)
}

// remote marks an error as the server's, so that no one is sent to look at the verifier's folder.
func remote(err error) error {
	if err == nil {
		return nil
	}
	return remoteError{err}
}

type remoteError struct{ error }

// Error is one line. The driver lists each attempt to connect, most of which end alike.
func (e remoteError) Error() string {
	return strings.Join(slices.Compact(strings.Split(e.error.Error(), "\n\t")), " ")
}

func (e remoteError) Unwrap() []error { return []error{e.error, store.ErrRemote} }

func all[T any](r reader, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	rows, err := r.pool.Query(ctx, query, args...)
	if err != nil {
		return nil, r.note(err)
	}
	found, err := pgx.AppendRows([]T(nil), rows, scan)
	return found, r.note(err)
}

func one[T any](found []T, err error) (row T, _ error) {
	if err != nil || len(found) == 0 {
		return row, cmp.Or(err, store.ErrNotFound)
	}
	return found[0], nil
}

func keyed[T any](r reader, scan func(pgx.CollectableRow, *[]byte) (T, error), query string) (map[string]T, error) {
	found := map[string]T{}
	_, err := all(r, func(row pgx.CollectableRow) (struct{}, error) {
		var key []byte
		value, err := scan(row, &key)
		found[string(key)] = value
		return struct{}{}, err
	}, query)
	return found, err
}
