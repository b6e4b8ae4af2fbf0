package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/assent/approve/internal/workers"
)

const (
	// lockNumber is "asnt". Advisory locks belong to one database of a server.
	lockNumber = 0x61736e74
	heartbeat  = 500 * time.Millisecond
	// silence is how long the database may wait for a leader before a standby ends that leader's session.
	silence = 3 * time.Second
	// notLeading is the code that leading_in raises.
	notLeading = "AS001"
)

// ErrLed means that another verifier holds the lock.
var ErrLed = errors.New("another verifier leads")

var errClosed = errors.New("the database was closed")

// A Store is one turn at leading. All that it writes goes through the session that holds the
// lock, which is never connected again. So PostgreSQL itself fences a leader that was replaced.
type Store struct {
	reader
	database *Database
	turn     string
	began    time.Time
	end      context.CancelCauseFunc
	// confirmed is when the latest exchange that succeeded was begun, counted from began.
	confirmed atomic.Int64
	// edits is the count of others' writes when it was last read. Each turn starts from the database's
	// first, since an earlier turn may have ended before it had looked into one.
	edits atomic.Int64

	mu      sync.Mutex
	session *pgx.Conn
}

// Lead takes the lock and migrates the database, or returns [ErrLed].
func (d *Database) Lead() (*Store, error) {
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	conn, err := d.pool.Acquire(ctx)
	if err != nil {
		return nil, remote(err)
	}
	var locked bool
	if err = conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", lockNumber).Scan(&locked); err == nil && !locked {
		conn.Release()
		return nil, ErrLed
	}
	s := &Store{database: d, turn: rand.Text(), began: time.Now(), session: conn.Hijack()}
	if s.edits.Store(d.edits); err == nil {
		err = s.prepare(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.session.Close(ctx))
	}
	go workers.Repeat(s.ctx, heartbeat, nil, func() { _ = s.Confirm(time.Now().Add(-heartbeat / 2)) }) // a failure ends the turn
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	// What was acknowledged must be on disk, whatever the server's default.
	_, err := s.session.Exec(ctx, `SELECT set_config('assent.turn', $1, false),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)`, s.turn)
	if err != nil {
		return err
	}
	// The connections from before may date from a server that has since restarted.
	pool, err := pgxpool.NewWithConfig(ctx, s.database.pool.Config())
	if err != nil {
		return err
	}
	applied, err := appliedMigrations(reader{ctx: ctx, pool: pool})
	if err == nil {
		err = migrate(s.database.ctx, s.session, applied)
	}
	if err != nil {
		pool.Close()
		return err
	}
	s.ctx, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	s.pool, s.gone, s.secret = pool, s.end, s.database.secret.kept()
	return nil
}

// EndSilentLeader frees the lock of a leader that is frozen or cut off. One that waits for the database is left alone.
func (d *Database) EndSilentLeader() (bool, error) {
	ended, err := all(d.reader, pgx.RowTo[bool], `SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND granted AND (classid, objid, objsubid) = (0, $1, 1) AND datname = current_database()
		AND wait_event_type = 'Client' AND state_change < now() - $2::interval`, uint32(lockNumber), silence)
	return len(ended) > 0, err
}

// Turn ends, with the cause, once this store is known not to lead.
func (s *Store) Turn() context.Context { return s.ctx }

// Confirm succeeds only if the lock was still held at some moment after since. Callers
// share one exchange with the database, and a write counts as one.
func (s *Store) Confirm(since time.Time) error {
	fresh := func() bool { return s.confirmed.Load() > int64(since.Sub(s.began)) }
	if fresh() {
		return context.Cause(s.ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if fresh() {
		return context.Cause(s.ctx)
	}
	err := s.commit(s.begin(true))
	if err != nil {
		s.end(err)
	}
	return err
}

// commit sends a transaction in one exchange. It needs the store's lock.
func (s *Store) commit(t *transaction) error {
	if err := context.Cause(s.ctx); err != nil {
		return remote(err)
	}
	begun := time.Since(s.began)
	ctx, cancel := context.WithTimeout(s.ctx, t.patience)
	defer cancel()
	err := s.session.SendBatch(ctx, t.finish()).Close()
	if err == nil {
		s.confirmed.Store(int64(begun))
		return nil
	}
	// Unless the database said no, the write may have happened, and only reading it all again can tell.
	if failure, answered := errors.AsType[*pgconn.PgError](err); !answered || failure.Code == notLeading || s.session.IsClosed() {
		s.end(fmt.Errorf("the session that held the lead has ended: %w", err))
	}
	return remote(err)
}

// Close gives up the lead.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), time.Second)
	defer cancel()
	if s.ctx.Err() == nil {
		// The end of the session frees the lock too, but only a moment after Close has returned.
		_, _ = s.session.Exec(ctx, "SELECT pg_advisory_unlock_all()")
	}
	s.end(errClosed)
	_ = s.session.Close(ctx) // it is closed even if its farewell cannot be sent
	go s.pool.Close()        // which waits for connections that are cut off
	return nil
}
