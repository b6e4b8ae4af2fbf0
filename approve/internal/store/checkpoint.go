package store

import (
	"context"
	"database/sql"
	"sync"
)

// SQLite would move the write-ahead log into the database during a commit, and
// every check would wait for its fsyncs. A checkpointer does it meanwhile.
type checkpointer struct {
	// mu is taken before the store's, since SQLite runs one checkpoint at a time.
	mu   sync.Mutex
	conn *sql.Conn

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
	due := make(chan struct{}, 1)
	c.due = due
	c.done.Go(func() {
		for range due {
			s.checkpoint()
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

// checkpoint ignores failure: the log then keeps what it holds.
func (s *Store) checkpoint() {
	c := &s.checkpoints
	c.mu.Lock()
	defer c.mu.Unlock()
	pass := func() { _, _ = c.conn.ExecContext(context.Background(), "PRAGMA wal_checkpoint(PASSIVE)") }
	pass()
	// The log starts over only when all of it has been moved, so writers wait for the little that came meanwhile.
	s.mu.Lock()
	defer s.mu.Unlock()
	pass()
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

// Scrub empties the write-ahead log, which holds copies of erased pages. A
// reader that is under way keeps them there until a later checkpoint.
func (s *Store) Scrub() error {
	s.checkpoints.mu.Lock()
	defer s.checkpoints.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.writer.ExecContext(context.Background(), "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
