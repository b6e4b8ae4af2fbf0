package ledger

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

// replayGCPercent takes a quarter off the peak memory of a long start, for a tenth more time (BenchmarkStart).
const replayGCPercent = 40

// CheckCopy verifies a copy of the database, and that the content of a key file belongs to it.
func CheckCopy(records store.Snapshots, keyFile []byte) (approve.Head, error) {
	ring, err := parseKeyring(keyFile)
	if err != nil {
		return approve.Head{}, err
	}
	state, writer := fold.New()
	if _, err = replay(records, state, writer); err == nil {
		_, err = ring.namedBy(state.Authority())
	}
	return state.Head(), err
}

// replay verifies every row and the head over them. On failure the state holds the entries before the first bad one.
func replay(records store.Snapshots, state *fold.State, writer fold.Writer) (signed approve.SignedHead, err error) {
	if state.Head().Size == 0 {
		// Of two replays at once, the first puts the setting back.
		if usual := debug.SetGCPercent(replayGCPercent); usual != replayGCPercent {
			defer debug.SetGCPercent(usual)
		}
	}
	r := replayer{state: state, writer: writer}
	var bad error
	err = records.Snapshot(func(s store.Snapshot) error {
		signed = s.Head()
		return s.Entries(func(row store.Row) error { bad = r.add(row); return bad })
	})
	if err == nil {
		bad = r.finish()
	}
	switch {
	case bad != nil:
		return "", damaged("entry %d of the signed record does not verify: %v", state.Head().Size, bad)
	case err != nil:
		return "", NotRead(err)
	case state.Head().Size == 0 && signed == "":
		return "", nil
	}
	head, err := state.Authority().OpenHead(signed)
	if err != nil {
		return "", damaged("%v", err)
	}
	if head != state.Head() {
		return "", damaged("the signed record's %d entries are not the %d that the verifier signed: a row was edited, added or removed", state.Head().Size, head.Size)
	}
	return signed, nil
}

// A replayer checks one batch's signatures while it folds the batch before and
// reads the one after, so that no core waits.
type replayer struct {
	state    *fold.State
	writer   fold.Writer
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
		pending, err := r.writer.Prepare(entry)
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
