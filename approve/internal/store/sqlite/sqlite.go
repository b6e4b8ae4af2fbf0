// Package sqlite is the [store.Store] of one file on the verifier's disk.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"

	_ "github.com/mattn/go-sqlite3" // the driver

	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite/checkpoint"
)

const maxReaders = 4

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	readers     *sql.DB
	writers     *sql.DB
	checkpoints *checkpoint.Worker // nil while the database is opened, or if it is only read

	mu      sync.Mutex
	writer  *sql.Conn // the only connection that writes, so that others' writes show
	durable bool
	version int64
}

// Open opens the database at path, creating or migrating it as needed.
func Open(path string) (*Store, error) {
	// SQLite would create the file readable by all; its journal files take this mode.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	s := &Store{durable: true}
	if err := s.connect(path); err != nil {
		return nil, errors.Join(fmt.Errorf("the database %s cannot be used: %w", path, err), s.Close())
	}
	return s, nil
}

func (s *Store) connect(path string) (err error) {
	if s.writers, err = open(path, "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate"); err != nil {
		return err
	}
	if s.writer, err = s.writingConn(); err != nil {
		return err
	}
	if err := s.write(true, migrate); err != nil {
		return err
	}
	if _, err := s.WrittenByOthers(); err != nil {
		return err
	}
	if s.readers, err = open(path, "_query_only=1"); err != nil {
		return err
	}
	conn, err := s.writingConn()
	if err == nil {
		s.checkpoints, err = checkpoint.Start(conn, &s.mu)
	}
	return err
}

// overwriteCheaply clears the copies that rows leave behind when a page splits, which erasing them later would miss.
const overwriteCheaply = "PRAGMA secure_delete = FAST"

func (s *Store) writingConn() (*sql.Conn, error) {
	conn, err := s.writers.Conn(context.Background())
	if err == nil {
		// Without fullfsync, fsync on macOS stops at the drive's cache.
		_, err = conn.ExecContext(context.Background(), "PRAGMA fullfsync = ON; "+checkpoint.Fallback+"; "+overwriteCheaply)
	}
	return conn, err
}

// OpenReadOnly opens a database that a verifier may be using. Nothing can be
// written through it.
func OpenReadOnly(path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	readers, err := open(path, "mode=ro")
	if err != nil {
		return nil, err
	}
	if _, err := appliedMigrations(readers); err != nil {
		return nil, errors.Join(fmt.Errorf("the database %s cannot be used: %w", path, err), readers.Close())
	}
	return &Store{readers: readers}, nil
}

func open(path, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_busy_timeout=5000&_stmt_cache_size=32"}
	db, err := sql.Open("sqlite3", address.String())
	if err == nil {
		db.SetMaxOpenConns(maxReaders)
		db.SetMaxIdleConns(maxReaders)
	}
	return db, err
}

// Close closes the database.
func (s *Store) Close() error {
	var errs []error
	if s.checkpoints != nil {
		errs = append(errs, s.checkpoints.Close())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readers != nil {
		errs = append(errs, s.readers.Close())
	}
	if s.writer != nil {
		errs = append(errs, s.writer.Close())
	}
	if s.writers != nil {
		errs = append(errs, s.writers.Close())
	}
	return errors.Join(errs...)
}

type transaction struct{ tx *sql.Tx }

func (s *Store) Write(fill func(store.Tx) error) error {
	return s.write(true, func(t transaction) error { return fill(t) })
}

func (s *Store) WriteLight(fill func(store.Tx) error) error {
	return s.write(false, func(t transaction) error { return fill(t) })
}

func (s *Store) write(durable bool, fill func(transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer == nil {
		return errors.New("the database is open for reading only")
	}
	ctx := context.Background()
	if durable != s.durable {
		pragma := "PRAGMA synchronous = NORMAL"
		if durable {
			pragma = "PRAGMA synchronous = FULL"
		}
		if _, err := s.writer.ExecContext(ctx, pragma); err != nil {
			return err
		}
		s.durable = durable
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only fails when the transaction has ended
	if err := fill(transaction{tx}); err != nil {
		return err
	}
	if s.checkpoints != nil {
		s.checkpoints.Committed()
	}
	return tx.Commit()
}

func (s *Store) Scrub() error { return s.checkpoints.Scrub() }

func (s *Store) WrittenByOthers() (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.version
	err := s.writer.QueryRowContext(context.Background(), "PRAGMA data_version").Scan(&s.version)
	return s.version != before, err
}

func (t transaction) exec(query string, args ...any) error {
	_, err := t.tx.Exec(query, args...)
	return err
}
