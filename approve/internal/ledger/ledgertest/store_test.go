package ledgertest

import (
	"testing"

	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/store/storetest"
)

type memory struct{ store Store }

func (m *memory) Open() (store.Store, error) { return &m.store, nil }

func (m *memory) Meddle() error {
	m.store.Edit(func(r *Rows) { delete(r.Entries, int64(len(r.Entries)-1)) })
	return nil
}

func TestStore(t *testing.T) {
	storetest.Run(t, func(*testing.T) storetest.Database { return new(memory) })
}
