// Package postgres is the [store.Store] of a PostgreSQL database that several verifiers share.
// Any of them can read it through a [Database]. Only the one that holds its lock gets a [Store].
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/strict"
)

const (
	maxReaders = 8
	// patience bounds a connection attempt and an ordinary statement.
	patience = 10 * time.Second
)

// A Database is safe for concurrent use.
type Database struct {
	reader
	edits int64 // the count of others' writes before anything was read
}

// Connect reaches a database, and refuses one that a newer version has migrated. Reads
// end with ctx. No error of this package holds the URL's password.
func Connect(ctx context.Context, url string, secret Secret) (*Database, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	d := &Database{reader: reader{ctx: ctx, pool: pool, secret: secret}}
	applied, err := appliedMigrations(d.reader)
	if err == nil && applied > 0 {
		d.edits, err = d.countEdits()
	}
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("the database %s cannot be used: %w", d, err)
	}
	return d, nil
}

func parse(url string) (*pgxpool.Config, error) {
	// The driver's own errors quote the URL, and a stray sign would make part of a password the database's name.
	malformed := problem.Invalid("Write it as postgres://USER:PASSWORD@HOST/NAME, with any @ / ? # or % in the password percent-encoded, and check the files that it names.",
		"the database's URL cannot be used")
	scheme, rest, _ := strings.Cut(url, "://")
	user, _, hasUser := strings.Cut(rest, "@")
	if scheme != "postgres" && scheme != "postgresql" || strings.Count(rest, "@") > 1 || hasUser && strings.ContainsAny(user, "/?#") {
		return nil, malformed
	}
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, malformed
	}
	config.MaxConns, config.PingTimeout = maxReaders, patience
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, patience)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "assent")
	// A replica hands out locks too, which would make a second leader.
	conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	return config, nil
}

// String names the database for people.
func (d *Database) String() string {
	config := d.pool.Config().ConnConfig
	return fmt.Sprintf("%s on %s:%d", cmp.Or(config.Database, config.User), config.Host, config.Port)
}

// Close closes the connections for reading. A [Store] is closed by itself.
func (d *Database) Close() { d.pool.Close() }

// Empty reports whether no entry has been written.
func (d *Database) Empty() (bool, error) {
	found, err := all(d.reader, pgx.RowTo[int], "SELECT 1 FROM entries LIMIT 1")
	return len(found) == 0, unlessNew(err)
}

// unlessNew drops the error of a table that no leader has made yet.
func unlessNew(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == "42P01" {
		return nil
	}
	return err
}

func (r reader) countEdits() (int64, error) {
	return one(all(r, pgx.RowTo[int64], "SELECT count FROM edits"))
}

// NoteMissed tells whoever leads of a head that the ledger once had, and this database lacks.
func (d *Database) NoteMissed(head approve.Head) error {
	text, err := strict.Marshal(head)
	if err == nil {
		_, err = all(d.reader, pgx.RowTo[int], "INSERT INTO missed VALUES ($1) ON CONFLICT DO NOTHING", text)
	}
	return err
}

// Missed returns what [Database.NoteMissed] was told. A forged row can only lead to a refusal.
func (r reader) Missed() ([]approve.Head, error) {
	return all(r, func(row pgx.CollectableRow) (head approve.Head, err error) {
		var text []byte
		if err := row.Scan(&text); err != nil {
			return head, err
		}
		err = strict.Unmarshal(text, &head)
		return head, err
	}, "SELECT head FROM missed")
}
