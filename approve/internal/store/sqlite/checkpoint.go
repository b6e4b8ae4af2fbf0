package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

// SQLite would move the write-ahead log into the database during a commit, and
// every check would wait for its fsyncs. A checkpointer does it meanwhile.
type checkpointer struct {
	// mu is taken before the store's, since SQLite runs one checkpoint at a time.
	mu        sync.Mutex
	conn      *sql.Conn
	scrubOwed bool
	retry     *time.Timer

	commits int // needs the store's lock
	due     chan struct{}
	done    sync.WaitGroup
}

const (
	// checkpointEvery is in commits, which are about five pages each.
	checkpointEvery = 200
	// SQLite still steps in if checkpoints fail, or commits are large.
	autoCheckpoint = "PRAGMA wal_autocheckpoint = 4000"
)

func (s *Store) startCheckpoints() (err error) {
	c := &s.checkpoints
	if c.conn, err = s.writingConn(); err != nil {
		return err
	}
	// Every write waits while a scrub waits for readers.
	if _, err := c.conn.ExecContext(context.Background(), "PRAGMA busy_timeout = 100"); err != nil {
		return err
	}
	due := make(chan struct{}, 1)
	c.due, c.retry = due, time.NewTimer(time.Hour)
	c.retry.Stop()
	c.done.Go(func() {
		for {
			select {
			case _, open := <-due:
				if !open {
					return
				}
			case <-c.retry.C:
			}
			_ = s.checkpoint(false) // after a failure the log keeps what it holds
		}
	})
	return nil
}

// committed needs the store's lock.
func (c *checkpointer) committed() {
	if c.commits++; c.commits%checkpointEvery == 0 {
		select {
		case c.due <- struct{}{}:
		default:
		}
	}
}

// Scrub empties the write-ahead log, which holds copies of erased pages. While a
// reader keeps them there, it is tried again each second until Close.
func (s *Store) Scrub() error { return s.checkpoint(true) }

func (s *Store) checkpoint(scrub bool) error {
	c := &s.checkpoints
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scrubOwed = c.scrubOwed || scrub
	_, errBulk := c.run("PASSIVE")
	// The log starts over only when all of it has been moved, so writers wait for the little that came meanwhile.
	s.mu.Lock()
	defer s.mu.Unlock()
	if !c.scrubOwed {
		_, err := c.run("PASSIVE")
		return errors.Join(errBulk, err)
	}
	busy, err := c.run("TRUNCATE")
	if c.scrubOwed = busy || err != nil; c.scrubOwed {
		c.retry.Reset(time.Second)
	}
	return err
}

func (c *checkpointer) run(mode string) (busy bool, err error) {
	var frames, moved int
	err = c.conn.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint("+mode+")").Scan(&busy, &frames, &moved)
	return busy, err
}

func (s *Store) stopCheckpoints() {
	s.mu.Lock()
	if due := s.checkpoints.due; due != nil {
		s.checkpoints.due = nil
		close(due)
	}
	s.mu.Unlock()
	s.checkpoints.done.Wait()
}
