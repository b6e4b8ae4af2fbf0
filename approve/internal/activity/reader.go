package activity

import (
	"crypto/hmac"
	"errors"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

const readAhead = 256

// A Reader reads records one after another, in either direction, and checks each.
type Reader struct {
	log        *Log
	first, end int64
	forwards   bool
	rows       []store.ActivityRow
	// Wanted, if set, lets [Reader.Skip] pass over records.
	Wanted func(*Facets) bool
	// Until, if set beside it, lets it pass over most of those from that time on too.
	Until time.Time
}

// Read returns a reader of the positions from first up to, but without, end.
func (l *Log) Read(first, end int64, forwards bool) *Reader {
	return &Reader{log: l, first: first, end: end, forwards: forwards}
}

// An Item is one record, or the damage where some should be.
type Item struct {
	chain.Record
	// Span is the number of positions that it stands for, from Position up.
	Position, Span int64
	Damage         string
}

// Skip returns how many records from a position on are known not to be wanted.
func (r *Reader) Skip(position int64) int64 {
	if r.Wanted == nil || len(r.rows) > 0 {
		return 0
	}
	return r.count(position, r.end-r.first, false)
}

func (r *Reader) count(position, most int64, needed bool) int64 {
	if r.forwards {
		return r.log.index.count(position, 1, min(most, r.end-position), r.Wanted, r.Until, needed)
	}
	return r.log.index.count(position, -1, min(most, position+1-r.first), r.Wanted, r.Until, needed)
}

// batch is how many rows to fetch from a position on.
func (r *Reader) batch(position int64) int {
	if r.Wanted == nil {
		return readAhead
	}
	return int(max(1, r.count(position, readAhead, true)))
}

// At returns the item at the position that follows the last one read or skipped.
func (r *Reader) At(position int64) (item Item, err error) {
	bound := r.first - 1
	if r.forwards {
		bound = r.end
	}
	if len(r.rows) == 0 && r.forwards {
		r.rows, err = r.log.config.Store.ActivityFrom(position, r.batch(position))
	} else if len(r.rows) == 0 {
		r.rows, err = r.log.config.Store.ActivityBefore(position+1, r.batch(position))
	}
	switch {
	case err != nil:
		return item, ledger.NotRead(err)
	case len(r.rows) == 0:
		return r.gap(position, bound)
	case r.rows[0].Position != position:
		return r.gap(position, min(max(r.rows[0].Position, r.first-1), r.end))
	}
	row := r.rows[0]
	if r.rows = r.rows[1:]; !hmac.Equal(row.MAC, r.log.mac(row.Link)) {
		return r.damage(position, 1, fmt.Sprintf("activity record %d was changed", position)), nil
	}
	item.Position, item.Span = position, 1
	if err := strict.Unmarshal(row.Record, &item.Record); err != nil {
		return item, fmt.Errorf("reading activity record %d: %w", position, err)
	}
	return item, nil
}

// gap tells of the missing records from one position up to, but without, another.
func (r *Reader) gap(from, to int64) (Item, error) {
	low, high := from, to-1
	if !r.forwards {
		low, high = to+1, from
	}
	if anchor, _ := r.log.Extent(); low < anchor.Pruned.Size {
		return Item{}, approve.Stale.Refuse("Try again.", "the log was pruned while it was being read")
	}
	if low == high {
		return r.damage(low, 1, fmt.Sprintf("activity record %d is missing", low)), nil
	}
	return r.damage(low, high-low+1, fmt.Sprintf("activity records %d to %d are missing", low, high)), nil
}

func (r *Reader) damage(position, span int64, what string) Item {
	r.log.alarm(errors.New(what))
	return Item{Position: position, Span: span, Damage: what}
}
