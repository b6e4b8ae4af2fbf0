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
const replayBatch = 256

const nextAfterDamage = "Put back an undamaged database, or restore a backup with `assent restore`. `assent audit verify` says more."

// Replay folds a stored ledger, verifying every row and the head over them. On
// failure the state holds the entries before the first bad one.
func Replay(records *store.Store) (*fold.State, approve.SignedHead, error) {
	r := replayer{state: fold.New()}
	state := r.state
	signed, err := records.Ledger(r.add)
	if err == nil {
		err = r.finish()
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

// A replayer checks one batch's signatures while it folds the batch before and
// reads the one after, so that no core waits.
type replayer struct {
	state    *fold.State
	read     []store.Row
	checking *checkedRows
}

type checkedRows struct {
	rows    []store.Row
	entries []*fold.Entry // nil where a row did not verify
	done    sync.WaitGroup
}

func (r *replayer) add(row store.Row) error {
	r.read = append(r.read, row)
	switch {
	case r.state.Head().Size == 0:
		return r.finish() // the first entry names the keys for all the others
	case len(r.read) == replayBatch:
		return r.advance()
	}
	return nil
}

func (r *replayer) finish() error {
	if err := r.advance(); err != nil {
		return err
	}
	return r.advance()
}

func (r *replayer) advance() error {
	ready := r.checking
	r.checking, r.read = checkRows(r.state.Authority(), r.read), nil
	if ready == nil {
		return nil
	}
	ready.done.Wait()
	for i, entry := range ready.entries {
		if entry == nil {
			// It may need a key that a step has added since.
			var err error
			if entry, err = verifyRow(r.state.Authority(), ready.rows[i]); err != nil {
				return err
			}
		}
		pending, err := r.state.Prepare(entry)
		if err != nil {
			return err
		}
		pending.Commit()
	}
	return nil
}

// checkRows starts to verify rows on every core.
func checkRows(authority *approve.Authority, rows []store.Row) *checkedRows {
	c := &checkedRows{rows: rows, entries: make([]*fold.Entry, len(rows))}
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(rows)) {
		c.done.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(rows)); i = next.Add(1) - 1 {
				c.entries[i], _ = verifyRow(authority, rows[i])
			}
		})
	}
	return c
}

func verifyRow(authority *approve.Authority, row store.Row) (*fold.Entry, error) {
	raw, err := row.Entry()
	if err != nil {
		return nil, err
	}
	return fold.Verify(authority, raw)
}

// loadingGCPercent keeps the garbage of checking signatures from doubling the peak of memory.
const loadingGCPercent = 40

func (v *Verifier) loadLedger() error {
	if usual := debug.SetGCPercent(loadingGCPercent); usual != loadingGCPercent {
		defer debug.SetGCPercent(usual)
	}
	state, signed, err := Replay(v.store)
	v.state = state
	if v.noteHead(signed); err != nil {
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
