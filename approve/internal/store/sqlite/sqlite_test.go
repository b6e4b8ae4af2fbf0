package sqlite

import (
	"errors"
	"path/filepath"
	"testing"

	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/storetest"
)

type file string

func (f file) Open() (store.Store, error) { return Open(string(f)) }

func (f file) Meddle() error {
	db, err := open(string(f), "mode=rw")
	if err != nil {
		return err
	}
	_, err = db.Exec("DELETE FROM entries WHERE position = (SELECT max(position) FROM entries)")
	return errors.Join(err, db.Close())
}

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Database { return file(filepath.Join(t.TempDir(), "ledger.db")) })
}
