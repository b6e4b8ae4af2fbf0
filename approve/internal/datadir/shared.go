package datadir

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store/postgres"
	"example.com/assent/approve/internal/verifier"
	"example.com/assent/approve/internal/workers"
)

const (
	// lookEvery is how often a standby reads the ledger and tries the lock.
	lookEvery = 200 * time.Millisecond
	// rereadAfter spaces the readings of a ledger that does not verify, each of which is a whole one.
	rereadAfter = 5 * time.Second
)

// A Shared folder has its records in PostgreSQL. It is locked until Close, and is not safe for concurrent use.
type Shared struct {
	files    ledger.Folder
	database *postgres.Database
	follower *ledger.Follower
	log      *slog.Logger
	reread   time.Time
}

// Share takes a folder of which [IsShared] holds, and verifies the ledger there. Reads end with ctx.
func Share(ctx context.Context, dir string, log *slog.Logger) (*Shared, error) {
	lock, err := takeToServe(dir)
	if err != nil {
		return nil, err
	}
	s := &Shared{files: ledger.Folder{Path: dir, Lock: lock}, log: log}
	if s.database, err = connect(ctx, dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s.follower = ledger.NewFollower(s.files)
	_ = s.follow() // whoever leads refuses with the reason
	if err := s.follower.CheckKeys(); err != nil {
		return nil, errors.Join(fmt.Errorf("in %s, %w", dir, err), s.Close())
	}
	return s, nil
}

func (s *Shared) follow() error {
	missed, err := s.follower.Follow(s.database.From)
	if missed == (approve.Head{}) {
		return err
	}
	return errors.Join(fmt.Errorf("the database is an older copy: the signed record had reached %d entries", missed.Size), s.database.NoteMissed(missed))
}

// A Standing is how a verifier that does not lead is doing.
type Standing struct {
	Ledger approve.ID
	// Trouble is nil while it has verified all that the database holds, and could take over.
	Trouble error
}

// Await follows the ledger until this verifier holds the lock, or ctx ends. It reports each look that did not get it.
func (s *Shared) Await(ctx context.Context, report func(Standing)) (*Turn, error) {
	var unverified error
	for ; ctx.Err() == nil; workers.Wait(ctx, lookEvery, nil, nil) {
		if began := time.Now(); began.After(s.reread) {
			if unverified = s.follow(); unverified != nil && s.follower.Ledger().IsZero() {
				s.reread = time.Now().Add(min(10*time.Since(began), rereadAfter))
			}
		}
		// A ledger that does not verify is still led, so that callers and the owner are told why.
		err := s.follower.CheckKeys()
		if err == nil {
			var records *postgres.Store
			if records, err = s.lead(); records != nil {
				return &Turn{Store: records, shared: s}, nil
			}
		}
		if err == nil {
			err = unverified
		}
		report(Standing{s.follower.Ledger(), err})
	}
	return nil, ctx.Err()
}

// lead returns neither a store nor an error while another verifier leads.
func (s *Shared) lead() (*postgres.Store, error) {
	records, err := s.database.Lead()
	if !errors.Is(err, postgres.ErrLed) {
		return records, err
	}
	ended, err := s.database.EndSilentLeader()
	if ended {
		s.log.Warn("the leader has gone silent, so its session with the database was ended")
	}
	return nil, err
}

// Close releases the folder. It follows the end of the last turn.
func (s *Shared) Close() error {
	s.database.Close()
	return s.files.Lock.Close()
}

// A Turn is one time at which a verifier leads.
type Turn struct {
	*postgres.Store
	shared *Shared
	ledger *ledger.Ledger
}

// StayWarm spares the folder verifying the ledger again before its next turn. The
// turn's verifier must be closed, and no call to it under way.
func (t *Turn) StayWarm() { t.shared.follower = t.ledger.Retire() }

// Open starts the turn's verifier from what was followed, and returns once it can answer. Closing that ends the turn.
func (t *Turn) Open(config verifier.Config) (*Opened, error) {
	s := t.shared
	// The last leader may have written since the last look, and a restore since then must move the mark.
	_ = s.follow()
	if err := s.follower.CheckKeys(); err != nil {
		return nil, err
	}
	config.Store, config.Files, config.Follower, config.Tail = t.Store, s.files, s.follower, t.From
	s.follower = ledger.NewFollower(s.files)
	o, ctx, err := assemble(s.files.Path, config, func() error { return nil })
	if err != nil {
		return nil, err
	}
	t.ledger = o.Ledger
	o.Load()
	hear := func() error {
		missed, err := t.Missed()
		for _, head := range missed {
			o.Ledger.Witness(head)
		}
		return err
	}
	if err := hear(); err != nil {
		return nil, errors.Join(err, o.Close())
	}
	o.jobs.Go(func() { o.Run(ctx) })
	o.jobs.Go(func() { workers.Repeat(ctx, lookEvery, nil, func() { _ = hear() }) }) // the ledger refuses while it cannot read
	return o, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
