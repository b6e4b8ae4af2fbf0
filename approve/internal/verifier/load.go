package verifier

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// replayBatch is how many entries have their signatures checked side by side.
const replayBatch = 512

const nextAfterDamage = "Put back an undamaged database, or restore a backup with `assent restore`. `assent audit verify` says more."

// Replay folds a stored ledger, verifying every row and the head over them. On
// failure the state holds the entries before the first bad one.
func Replay(records *store.Store) (*fold.State, approve.SignedHead, error) {
	state := fold.New()
	var batch []store.Row
	signed, err := records.Ledger(func(row store.Row) error {
		// The first entry stands alone, since it names the keys for all the others.
		if batch = append(batch, row); len(batch) < replayBatch && state.Head().Size > 0 {
			return nil
		}
		defer func() { batch = batch[:0] }()
		return replayRows(state, batch)
	})
	if err == nil {
		err = replayRows(state, batch)
	}
	if err != nil {
		return state, "", approve.Unverifiable.Refuse(nextAfterDamage, "entry %d of the ledger does not verify: %v", state.Head().Size, err)
	}
	if state.Head().Size == 0 && signed == "" {
		return state, "", nil
	}
	head, err := state.Authority().OpenHead(signed)
	if err != nil {
		return state, "", approve.Unverifiable.Refuse(nextAfterDamage, "%v", err)
	}
	if head != state.Head() {
		return state, "", approve.Unverifiable.Refuse(nextAfterDamage,
			"the ledger's %d entries are not the %d that the verifier signed: a row was edited, added or removed", state.Head().Size, head.Size)
	}
	return state, signed, nil
}

func replayRows(state *fold.State, rows []store.Row) error {
	entries := verifyRows(state.Authority(), rows)
	for i, row := range rows {
		entry := entries[i]
		if entry == nil {
			// It may need a key that a step in this batch has added since.
			var err error
			if entry, err = verifyRow(state.Authority(), row); err != nil {
				return err
			}
		}
		pending, err := state.Prepare(entry)
		if err != nil {
			return err
		}
		pending.Commit()
	}
	return nil
}

// verifyRows uses every core, and leaves nil where a row does not verify.
func verifyRows(authority *approve.Authority, rows []store.Row) []*fold.Entry {
	entries := make([]*fold.Entry, len(rows))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(rows)); i = next.Add(1) - 1 {
				entries[i], _ = verifyRow(authority, rows[i])
			}
		})
	}
	workers.Wait()
	return entries
}

func verifyRow(authority *approve.Authority, row store.Row) (*fold.Entry, error) {
	raw, err := row.Entry()
	if err != nil {
		return nil, err
	}
	return fold.Verify(authority, raw)
}

// loadingGCPercent keeps the garbage of checking signatures from doubling the peak of memory.
const loadingGCPercent = 50

func (v *Verifier) loadLedger() (err error) {
	if usual := debug.SetGCPercent(loadingGCPercent); usual != loadingGCPercent {
		defer debug.SetGCPercent(usual)
	}
	if v.state, v.signedHead, err = Replay(v.store); err != nil {
		return err
	}
	key, err := v.keys.namedBy(v.state.Authority())
	if err != nil {
		return err
	}
	v.keys.current = key
	v.clock.atLeast(v.state.Time())
	return v.checkMark()
}
