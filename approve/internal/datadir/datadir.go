// Package datadir keeps a verifier in a folder on disk: its SQLite database, keys and
// mark. It opens, backs up, restores and audits that folder.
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
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/sqlite"
	"example.com/assent/approve/internal/verifier"
)

const databaseFile = "ledger.db"

// An Opened folder is locked until Close.
type Opened struct {
	*verifier.Verifier
	Store store.Store
	Files ledger.Files

	lock *os.File
	stop context.CancelFunc
	jobs sync.WaitGroup
}

// Open takes the folder and starts its verifier, whose calls wait until the ledger is
// verified. It fills in the config's Store and Files.
func Open(dir string, config verifier.Config) (*Opened, error) {
	lock, err := take(dir)
	if errors.Is(err, disk.ErrLocked) {
		return nil, fmt.Errorf("another verifier is running on %s", dir)
	} else if err != nil {
		return nil, err
	}
	records, err := sqlite.Open(filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	config.Store, config.Files = records, ledger.Folder{Path: dir, Lock: lock}
	ver, err := verifier.New(config)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("in %s, %w", dir, err), records.Close(), lock.Close())
	}
	if err := rememberPage(config.Files, config.Page); err != nil {
		ver.Ledger.Log().Warn("the page's address was not written", "error", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	o := &Opened{Verifier: ver, Store: records, Files: config.Files, lock: lock, stop: stop}
	o.jobs.Go(func() {
		ver.Load()
		ver.Run(ctx)
	})
	return o, nil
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
	o.Ledger.Update(func(*ledger.Update) { err = errors.Join(o.Store.Close(), o.lock.Close()) })
	return err
}
