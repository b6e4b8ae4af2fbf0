package activity

import (
	"cmp"
	"context"
	"sync"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/approve/internal/workers"
)

const (
	flushEvery   = time.Minute
	inspectEvery = 6 * time.Hour
	// pruneStep bounds one transaction, since checks wait behind it.
	pruneStep = 2000
)

// Run writes counts, and checks and prunes the chain, until ctx ends.
func (l *Log) Run(ctx context.Context) {
	defer l.Flush()
	var flushing sync.WaitGroup
	defer flushing.Wait()
	flushing.Go(func() { workers.Repeat(ctx, flushEvery, nil, l.Flush) })
	workers.Repeat(ctx, inspectEvery, l.inspect, func() {
		if err := l.PruneExpired(ctx); err != nil && ctx.Err() == nil {
			l.config.Ledger.Log().Error("the activity log was not pruned", "error", err)
		}
	})
}

// pruneAsSigned carries out an owner's order to prune, if that is still to do.
func (l *Log) pruneAsSigned(v *ledger.View) error {
	order := v.Setting(fold.SubjectActivity, fold.KindActivityPrune)
	if order == nil {
		return nil
	}
	prune := order.Value.(*fold.ActivityPrune)
	l.writing.Lock()
	defer l.writing.Unlock()
	anchor := l.anchor
	if anchor.Lost.Equal(prune.Lost) {
		anchor.Lost = time.Time{}
	}
	if anchor.Pruned.Size < prune.Through.Size && prune.Through.Size <= anchor.End.Size {
		anchor.Pruned = prune.Through
	}
	if anchor.Pruned == l.anchor.Pruned && anchor.Lost.Equal(l.anchor.Lost) {
		_ = l.config.Store.Scrub() // in case the verifier died before it could; a failure is tried again
		return nil
	}
	defer l.config.Ledger.BeBusy()()
	l.alarmed.Store(false)
	if err := l.moveAnchor(anchor, func(tx store.ActivityTx) error { return tx.EraseActivity(anchor.Pruned.Size) }); err != nil {
		return err
	}
	return l.config.Store.Scrub()
}

// PruneExpired deletes what is older than the owner keeps, but only from a chain
// that verifies: otherwise pruning would destroy the evidence of an edit.
func (l *Log) PruneExpired(ctx context.Context) error {
	cutoff := l.config.Ledger.Now().Add(-time.Duration(l.settings.Load().KeepSeconds) * time.Second)
	anchor, _ := l.Extent()
	l.index.keepFrom(anchor.Pruned.Size)
	steps, broken, err := l.walk(ctx, anchor, cutoff)
	// An owner's order to prune may have overtaken the walk, and asks for another.
	if now, _ := l.Extent(); err != nil || now.Pruned != anchor.Pruned || !now.Lost.Equal(anchor.Lost) {
		return err
	}
	if broken != nil {
		l.alarm(broken)
		return broken
	}
	for _, through := range steps {
		if err := l.pruneThrough(through); err != nil {
			return err
		}
	}
	return nil
}

// walk checks the whole chain, and returns the points by which to prune
// it up to a time.
func (l *Log) walk(ctx context.Context, anchor chain.Anchor, cutoff time.Time) (steps []chain.Point, broken, err error) {
	walk, expired := anchor.Walk(), true
	for position := anchor.Pruned.Size; position < anchor.End.Size; {
		rows, err := l.config.Store.ActivityFrom(position, int(min(pruneStep, anchor.End.Size-position)))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		if len(rows) == 0 {
			break
		}
		var through chain.Point
		for _, row := range rows {
			if broken := walk.Step(row.Link); broken != nil {
				return nil, broken, nil
			}
			l.learn(row)
			if expired = expired && recordedBefore(row.Record, cutoff); expired {
				through = row.End()
			}
		}
		if through.Size > 0 {
			steps = append(steps, through)
		}
		position += int64(len(rows))
	}
	return steps, walk.Finish(), nil
}

func recordedBefore(record []byte, t time.Time) bool {
	var r chain.Record
	return strict.Unmarshal(record, &r) == nil && r.Time.Before(t)
}

func (l *Log) pruneThrough(through chain.Point) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	anchor := l.anchor
	if through.Size <= anchor.Pruned.Size {
		return nil
	}
	anchor.Pruned = through
	return l.moveAnchor(anchor, func(tx store.ActivityTx) error { return tx.EraseActivity(through.Size) })
}
