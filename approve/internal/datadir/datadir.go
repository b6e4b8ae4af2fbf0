// Package datadir keeps a verifier in a folder on disk: its keys, its mark, and its SQLite
// database or the URL of one in PostgreSQL. It opens, backs up, restores and audits that folder.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite"
	"example.com/assent/approve/internal/verifier"
)

const databaseFile = "ledger.db"

var databaseFiles = []string{databaseFile + "-wal", databaseFile + "-shm", databaseFile}

// An Opened folder is locked until Close.
type Opened struct {
	*verifier.Verifier
	Store store.Store
	Files ledger.Files

	release func() error
	stop    context.CancelFunc
	jobs    sync.WaitGroup
}

// Open takes the folder and starts its verifier, whose calls wait until the ledger is
// verified. It fills in the config's Store and Files.
func Open(dir string, config verifier.Config) (*Opened, error) {
	lock, err := takeToServe(dir)
	if err != nil {
		return nil, err
	}
	records, err := sqlite.Open(filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	config.Store, config.Files = records, ledger.Folder{Path: dir, Lock: lock}
	o, ctx, err := assemble(dir, config, lock.Close)
	if err != nil {
		return nil, errors.Join(err, records.Close(), lock.Close())
	}
	o.jobs.Go(func() {
		o.Load()
		o.Run(ctx)
	})
	return o, nil
}

// assemble returns a verifier that has not loaded, and the context for its jobs.
func assemble(dir string, config verifier.Config, release func() error) (*Opened, context.Context, error) {
	ver, err := verifier.New(config)
	if err != nil {
		return nil, nil, fmt.Errorf("in %s, %w", dir, err)
	}
	if err := rememberPage(config.Files, config.Page); err != nil {
		ver.Ledger.Log().Warn("the page's address was not written", "error", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	return &Opened{Verifier: ver, Store: config.Store, Files: config.Files, release: release, stop: stop}, ctx, nil
}

func takeToServe(dir string) (*os.File, error) {
	lock, err := take(dir)
	if errors.Is(err, disk.ErrLocked) {
		return nil, fmt.Errorf("another verifier is running on %s", dir)
	}
	return lock, err
}

func takeStopped(dir string) (*os.File, error) {
	lock, err := take(dir)
	if errors.Is(err, disk.ErrLocked) {
		return nil, problem.Invalid("Stop it first: assent service stop", "a verifier is running on %s", dir)
	}
	return lock, err
}

func take(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return disk.Lock(dir, false)
}

// Close ends the verifier's work and releases its folder.
func (o *Opened) Close() (err error) {
	o.stop()
	o.jobs.Wait()
	o.Ledger.Update(func(*ledger.Update) { err = errors.Join(o.Store.Close(), o.release()) })
	return err
}
