package ledgertest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/store"
)

// Rows are a store's tables.
type Rows struct {
	Entries                  map[int64]store.Row
	Head                     approve.SignedHead
	Attachments              map[approve.Digest]approve.Attachment
	Requests, Channels, Runs map[string]store.Sealed
	Activity                 map[int64]store.ActivityRow
	Anchor                   chain.Anchor
	Outbox                   map[int64]store.Queued
	Counts                   map[string]store.Count
	Reports                  map[string]store.Sealed
	KeyUses                  map[string]store.KeyUse

	holders    map[approve.Digest]string // the request that holds each attachment that is not kept
	closed     map[string]time.Time
	reported   map[string]time.Time
	ranks      map[int64]int
	lastQueued int64
}

func (r Rows) clone() Rows {
	r.Entries, r.Attachments, r.holders = copyOf(r.Entries), copyOf(r.Attachments), copyOf(r.holders)
	r.Requests, r.closed, r.Runs = copyOf(r.Requests), copyOf(r.closed), copyOf(r.Runs)
	r.Channels, r.Outbox, r.ranks = copyOf(r.Channels), copyOf(r.Outbox), copyOf(r.ranks)
	r.Activity, r.Counts, r.KeyUses = copyOf(r.Activity), copyOf(r.Counts), copyOf(r.KeyUses)
	r.Reports, r.reported = copyOf(r.Reports), copyOf(r.reported)
	return r
}

func copyOf[K comparable, V any](table map[K]V) map[K]V {
	if table == nil {
		return map[K]V{}
	}
	return maps.Clone(table)
}

type tx struct{ *Rows }

func (t tx) Hold(request string, a approve.Attachment) error {
	if _, there := t.Attachments[a.Digest()]; !there {
		t.Attachments[a.Digest()], t.holders[a.Digest()] = a, request
	}
	return nil
}

func (t tx) Keep(digest approve.Digest) error {
	delete(t.holders, digest)
	return nil
}

func (t tx) Release(request string) error {
	for digest, holder := range t.holders {
		if holder == request {
			delete(t.Attachments, digest)
			delete(t.holders, digest)
		}
	}
	return nil
}

func (t tx) PutRequest(r store.Sealed, closed time.Time) error {
	t.Requests[r.ID], t.closed[r.ID] = r, closed
	return nil
}

func (t tx) ForgetRequests(closedBefore time.Time) error {
	maps.DeleteFunc(t.Requests, func(id string, _ store.Sealed) bool {
		return !t.closed[id].IsZero() && t.closed[id].Before(closedBefore)
	})
	return nil
}

func (t tx) AppendActivity(row store.ActivityRow) error {
	if _, taken := t.Activity[row.Position]; taken {
		return fmt.Errorf("there is a record %d already", row.Position)
	}
	row.Record = slices.Clone(row.Record)
	t.Activity[row.Position] = row
	return nil
}

func (t tx) PutAnchor(a chain.Anchor) error {
	t.Anchor = a
	return nil
}

func (t tx) EraseActivity(before int64) error {
	maps.DeleteFunc(t.Activity, func(position int64, _ store.ActivityRow) bool { return position < before })
	return nil
}

func (t tx) Enqueue(m store.Sealed, rank, most int) error {
	t.lastQueued++
	t.Outbox[t.lastQueued], t.ranks[t.lastQueued] = store.Queued{Number: t.lastQueued, Sealed: m}, rank
	alike := slices.DeleteFunc(inOrder(t.Outbox), func(q store.Queued) bool { return q.ID != m.ID || t.ranks[q.Number] != rank })
	for _, oldest := range alike[:max(0, len(alike)-most)] {
		delete(t.Outbox, oldest.Number)
	}
	return nil
}

func (t tx) Dequeue(numbers []int64) error {
	for _, number := range numbers {
		delete(t.Outbox, number)
	}
	return nil
}

func (t tx) PutChannel(c store.Sealed) error {
	t.Channels[c.ID] = c
	return nil
}

func (t tx) ForgetChannel(id string) error {
	delete(t.Channels, id)
	maps.DeleteFunc(t.Outbox, func(_ int64, m store.Queued) bool { return m.ID == id })
	return nil
}

func (t tx) PutCount(c store.Count) error {
	t.Counts[c.Key] = c
	return nil
}

func (t tx) ForgetCounts(updatedBefore time.Time) error {
	maps.DeleteFunc(t.Counts, func(_ string, c store.Count) bool { return c.Updated.Before(updatedBefore) })
	return nil
}

func (t tx) PutReport(r store.Sealed, updated time.Time) error {
	t.Reports[r.ID], t.reported[r.ID] = r, updated
	return nil
}

func (t tx) ForgetReports(updatedBefore time.Time) error {
	maps.DeleteFunc(t.Reports, func(id string, _ store.Sealed) bool { return t.reported[id].Before(updatedBefore) })
	return nil
}

func (t tx) PutRun(r store.Sealed) error {
	t.Runs[r.ID] = r
	return nil
}

func (t tx) ForgetRun(id string) error {
	delete(t.Runs, id)
	return nil
}

func (t tx) NoteUse(key string, use store.KeyUse) error {
	t.KeyUses[key] = use
	return nil
}

type snapshot struct{ rows Rows }

func (s snapshot) Head() approve.SignedHead { return s.rows.Head }

func (s snapshot) Anchor() chain.Anchor { return s.rows.Anchor }

func (s snapshot) Entries(visit func(store.Row) error) error {
	for _, row := range inOrder(s.rows.Entries) {
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

func (s snapshot) Activity(visit func(chain.Link) error) error {
	for _, row := range inOrder(s.rows.Activity) {
		if err := visit(row.Link); err != nil {
			return err
		}
	}
	return nil
}

func (s snapshot) Attachments(visit func(approve.Digest, approve.Attachment) error) error {
	for digest, a := range s.rows.Attachments {
		if err := visit(digest, a); err != nil {
			return err
		}
	}
	return nil
}
