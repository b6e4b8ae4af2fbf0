package ledgertest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

// A Store is a [store.Store] in memory, which can be made to fail, edited and copied. The zero value is empty.
type Store struct {
	writing sync.Mutex // held for a whole transaction

	mu                sync.Mutex
	rows              Rows // replaced, never altered
	edited            bool
	readErr, writeErr error
}

// FailReads makes every read of rows return err, until it is called with nil.
func (s *Store) FailReads(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readErr = err
}

// FailWrites makes every transaction return err, until it is called with nil.
func (s *Store) FailWrites(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writeErr = err
}

// Edit changes rows as another program would. It must replace a row's bytes, not alter them.
func (s *Store) Edit(change func(*Rows)) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows, s.edited = s.rows.clone(), true
	change(&s.rows)
}

// Rows returns what the store holds now.
func (s *Store) Rows() Rows {
	rows, _ := s.read()
	return rows.clone()
}

// Copy returns a backup.
func (s *Store) Copy() *Store { return &Store{rows: s.Rows()} }

func (s *Store) read() (Rows, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rows, s.readErr
}

// query reads from the rows, unless reads fail.
func query[T any](s *Store, find func(Rows) (T, bool)) (none T, _ error) {
	rows, err := s.read()
	if err != nil {
		return none, err
	}
	if found, there := find(rows); there {
		return found, nil
	}
	return none, store.ErrNotFound
}

func (s *Store) write(fill func(tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	rows := s.Rows()
	err := fill(tx{&rows})
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = cmp.Or(err, s.writeErr); err == nil {
		s.rows = rows
	}
	return err
}

func (s *Store) Write(fill func(store.Tx) error) error {
	return s.write(func(t tx) error { return fill(t) })
}

func (s *Store) WriteLight(fill func(store.Tx) error) error { return s.Write(fill) }

func (s *Store) Append(entry approve.Entry, head approve.SignedHead, also func(store.EntryTx) error) error {
	row, err := store.RowOf(entry)
	if err != nil {
		return err
	}
	return s.write(func(t tx) error {
		if _, taken := t.Entries[row.Position]; taken {
			return fmt.Errorf("there is an entry %d already", row.Position)
		}
		t.Entries[row.Position], t.Head = row, head
		return also(t)
	})
}

func (s *Store) WrittenByOthers() (written bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	written, s.edited = s.edited, false
	return written, s.readErr
}

func (s *Store) Snapshot(read func(store.Snapshot) error) error {
	rows, err := s.read()
	if err != nil {
		return err
	}
	return read(snapshot{rows})
}

func (s *Store) Entry(position int64) (store.Row, error) {
	return query(s, func(r Rows) (store.Row, bool) { row, there := r.Entries[position]; return row, there })
}

func (s *Store) Attachment(digest approve.Digest) (approve.Attachment, error) {
	return query(s, func(r Rows) (approve.Attachment, bool) { a, there := r.Attachments[digest]; return a, there })
}

func (s *Store) Request(id string) (store.Sealed, error) {
	return query(s, func(r Rows) (store.Sealed, bool) { row, there := r.Requests[id]; return row, there })
}

func (s *Store) OpenRequests() ([]store.Sealed, error) {
	return query(s, func(r Rows) ([]store.Sealed, bool) {
		return slices.DeleteFunc(inOrder(r.Requests), func(row store.Sealed) bool { return !r.closed[row.ID].IsZero() }), true
	})
}

func (s *Store) ActivityFrom(position int64, limit int) ([]store.ActivityRow, error) {
	return query(s, func(r Rows) ([]store.ActivityRow, bool) {
		rows := slices.DeleteFunc(inOrder(r.Activity), func(row store.ActivityRow) bool { return row.Position < position })
		return rows[:min(limit, len(rows))], true
	})
}

func (s *Store) ActivityBefore(position int64, limit int) ([]store.ActivityRow, error) {
	return query(s, func(r Rows) ([]store.ActivityRow, bool) {
		rows := slices.DeleteFunc(inOrder(r.Activity), func(row store.ActivityRow) bool { return row.Position >= position })
		slices.Reverse(rows)
		return rows[:min(limit, len(rows))], true
	})
}

func (s *Store) Channels() ([]store.Sealed, error) {
	return query(s, func(r Rows) ([]store.Sealed, bool) { return inOrder(r.Channels), true })
}

func (s *Store) Queue(channel string) ([]store.Queued, error) {
	return query(s, func(r Rows) ([]store.Queued, bool) {
		return slices.DeleteFunc(inOrder(r.Outbox), func(m store.Queued) bool { return m.ID != channel }), true
	})
}

func (s *Store) Backlog() (map[string]int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return query(s, func(r Rows) (map[string]int, bool) {
		counts := map[string]int{}
		for _, m := range r.Outbox {
			counts[m.ID]++
		}
		return counts, true
	})
}

func (s *Store) Counts() ([]store.Count, error) {
	return query(s, func(r Rows) ([]store.Count, bool) { return inOrder(r.Counts), true })
}

func (s *Store) Runs() ([]store.Sealed, error) {
	return query(s, func(r Rows) ([]store.Sealed, bool) { return inOrder(r.Runs), true })
}

func (s *Store) Report(id string) (store.Sealed, error) {
	return query(s, func(r Rows) (store.Sealed, bool) {
		row, found := r.Reports[id]
		return row, found
	})
}

func (s *Store) Reports(updatedSince time.Time, limit int) ([]store.Sealed, error) {
	return query(s, func(r Rows) ([]store.Sealed, bool) {
		rows := slices.DeleteFunc(inOrder(r.Reports), func(row store.Sealed) bool { return r.reported[row.ID].Before(updatedSince) })
		slices.SortFunc(rows, func(a, b store.Sealed) int { return r.reported[b.ID].Compare(r.reported[a.ID]) })
		return rows[:min(len(rows), limit)], true
	})
}

func (s *Store) KeyUses() (map[string]store.KeyUse, error) {
	return query(s, func(r Rows) (map[string]store.KeyUse, bool) { return copyOf(r.KeyUses), true })
}

func (s *Store) Scrub() error { return nil }

func (s *Store) Close() error { return nil }

func inOrder[K cmp.Ordered, V any](table map[K]V) (rows []V) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		rows = append(rows, table[key])
	}
	return rows
}
