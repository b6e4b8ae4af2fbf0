// Package checkpoint moves SQLite's write-ahead log into the database in the background. SQLite
// would do it during a commit, and every check would wait for its fsyncs. It changes no row.
package checkpoint

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

const (
	// Every is in commits, which are about five pages each.
	Every = 200
	// Fallback has SQLite step in if checkpoints fail, or commits are large. Each writing connection runs it.
	Fallback = "PRAGMA wal_autocheckpoint = 4000"
)

// A Worker makes the checkpoints of one database.
type Worker struct {
	// mu is taken before writing, since SQLite runs one checkpoint at a time.
	mu        sync.Mutex
	conn      *sql.Conn
	scrubOwed bool
	retry     *time.Timer

	writing sync.Locker // guards commits and due
	commits int
	due     chan struct{}
	done    sync.WaitGroup
}

// Start takes over a connection that may write. writing is the lock that every commit holds.
func Start(conn *sql.Conn, writing sync.Locker) (*Worker, error) {
	// Every write waits while a scrub waits for readers.
	if _, err := conn.ExecContext(context.Background(), "PRAGMA busy_timeout = 100"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	due := make(chan struct{}, 1)
	w := &Worker{conn: conn, writing: writing, due: due, retry: time.NewTimer(time.Hour)}
	w.retry.Stop()
	w.done.Go(func() {
		for {
			select {
			case _, open := <-due:
				if !open {
					return
				}
			case <-w.retry.C:
			}
			_ = w.checkpoint(false) // after a failure the log keeps what it holds
		}
	})
	return w, nil
}

// Committed counts a commit. The caller holds the lock on writing.
func (w *Worker) Committed() {
	if w.commits++; w.commits%Every == 0 {
		select {
		case w.due <- struct{}{}:
		default:
		}
	}
}

// Scrub empties the write-ahead log, which holds copies of erased pages. While a
// reader keeps them there, it is tried again each second until Close.
func (w *Worker) Scrub() error { return w.checkpoint(true) }

func (w *Worker) checkpoint(scrub bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.scrubOwed = w.scrubOwed || scrub
	_, errBulk := w.run("PASSIVE")
	// The log starts over only when all of it has been moved, so writers wait for the little that came meanwhile.
	w.writing.Lock()
	defer w.writing.Unlock()
	if !w.scrubOwed {
		_, err := w.run("PASSIVE")
		return errors.Join(errBulk, err)
	}
	busy, err := w.run("TRUNCATE")
	if w.scrubOwed = busy || err != nil; w.scrubOwed {
		w.retry.Reset(time.Second)
	}
	return err
}

func (w *Worker) run(mode string) (busy bool, err error) {
	var frames, moved int
	err = w.conn.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint("+mode+")").Scan(&busy, &frames, &moved)
	return busy, err
}

// Stop waits for a checkpoint that is due, so the caller must not hold the lock on writing.
func (w *Worker) Stop() {
	w.writing.Lock()
	if w.due != nil {
		close(w.due)
		w.due = nil
	}
	w.writing.Unlock()
	w.done.Wait()
}

// Close stops the worker, and closes its connection.
func (w *Worker) Close() error {
	w.Stop()
	return w.conn.Close()
}
