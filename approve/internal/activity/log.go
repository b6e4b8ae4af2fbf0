// Package activity records every verdict in a signed hash chain, checks that chain,
// and prunes it as the owner has signed. It has locks of its own, so that recording
// never waits for the ledger's.
package activity

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/approve/internal/workers"
)

// The results of an action.
const (
	Allowed = "allowed"
	Refused = "refused"
	Asked   = "asked"
	Ended   = "ended"
	// Signed is the end of a question that held up work. The ledger has the signature.
	Signed = "signed"
)

// Config is what a log is made with.
type Config struct {
	Ledger *ledger.Ledger
	Store  store.Activity
	// Write is the store's light write, or one that takes other rows along.
	Write func(fill func(store.ActivityTx) error) error
	// Broken is called once for each start if the chain does not verify.
	Broken func(error)
}

// A Log is safe for concurrent use.
type Log struct {
	config    Config
	settings  atomic.Pointer[fold.ActivitySet]
	inspect   workers.Bell
	alarmed   atomic.Bool
	queue     queue
	index     index
	probe     probe
	exporting sync.Mutex

	// writing is taken before the queue's lock, and after the ledger's.
	writing sync.Mutex
	open    bool // the ledger verified
	anchor  chain.Anchor
	grown   chan struct{} // closed and replaced at each write
}

// New returns a log that records nothing until it is started.
func New(config Config) *Log {
	l := &Log{config: config, inspect: workers.NewBell(), grown: make(chan struct{})}
	l.queue.counted = map[chain.Record]chain.Record{}
	l.settings.Store(&fold.ActivitySet{})
	config.Ledger.Listen(ledger.Listener{Appended: l.follow, WrittenByOthers: l.doubt})
	return l
}

// doubt has every record read again, so that a search shows an edit at once.
func (l *Log) doubt() {
	anchor, _ := l.Extent()
	l.index.restart(anchor.Pruned.Size)
	l.inspect.Ring()
}

// Start goes on from where the stored chain ends.
func (l *Log) Start(u *ledger.Update) error {
	l.settings.Store(new(u.ActivitySettings()))
	if !u.Loaded() {
		return nil // leave the records as they are, for when the ledger has been mended
	}
	if err := l.resume(u.Head().Size > 0); err != nil {
		return err
	}
	defer l.inspect.Ring()
	if err := l.pruneAsSigned(u.View); err != nil {
		return ledger.NotWritten(err)
	}
	return nil
}

// resume goes on from the signed anchor, not from the last row, so that a restart never signs for a cut tail.
func (l *Log) resume(paired bool) error {
	var anchor chain.Anchor
	if err := l.config.Store.Snapshot(func(s store.Snapshot) error { anchor = s.Anchor(); return nil }); err != nil {
		return err
	}
	last, err := l.config.Store.ActivityBefore(math.MaxInt64, 1)
	if err != nil {
		return err
	}
	// An earlier key signed it if the verifier died just as its key was replaced.
	signed := slices.ContainsFunc(l.config.Ledger.PublicKeys(), func(key approve.Bytes) bool { return anchor.SignedBy(key) })
	if !signed {
		anchor = chain.Anchor{}
	}
	if len(last) > 0 && last[0].Position >= anchor.End.Size {
		anchor.End, signed = last[0].End(), false
	}
	if !signed && paired {
		anchor.Lost = l.config.Ledger.Now()
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	l.index.restart(anchor.Pruned.Size)
	if l.open, l.anchor = true, anchor; anchor.SignedBy(l.config.Ledger.PublicKey()) {
		return nil
	}
	if err := l.moveAnchor(anchor, nil); err != nil {
		return ledger.NotWritten(err)
	}
	return nil
}

func (l *Log) follow(u *ledger.Update, e *fold.Entry) {
	if !e.IsStep() && e.Kind != fold.KindActivitySet && e.Kind != fold.KindActivityPrune {
		return
	}
	l.settings.Store(new(u.ActivitySettings()))
	var err error
	if e.Kind == approve.KindVerifierReplace {
		l.writing.Lock()
		defer l.writing.Unlock()
		err = l.moveAnchor(l.anchor, nil)
	} else if !e.IsStep() {
		defer l.inspect.Ring()
		err = l.pruneAsSigned(u.View)
	}
	if err != nil {
		l.config.Ledger.Log().Error("the activity log did not follow a signed change", "kind", e.Kind, "error", err)
	}
}

// Record returns once the actions are written. If it fails, they must be refused.
// A frequent caller must not hold the ledger's lock.
func (l *Log) Record(actions ...chain.Record) error {
	detail, now := l.settings.Load().Detail, l.config.Ledger.Now()
	records := make([]chain.Record, len(actions))
	for i, action := range actions {
		action.Time = now
		records[i] = action.At(detail)
	}
	if detail == chain.Counts {
		l.queue.count(records)
		return nil
	}
	return l.commit(records)
}

// Note is Record for what has happened already, and so cannot be refused.
func (l *Log) Note(action chain.Record) {
	if err := l.Record(action); err != nil {
		l.config.Ledger.Log().Warn("an event is missing from the activity log", "kind", action.Action, "error", err)
	}
}

// Flush writes what has been added up so far, at the level of detail "counts".
func (l *Log) Flush() {
	l.queue.mu.Lock()
	records := slices.SortedFunc(maps.Values(l.queue.counted), func(x, y chain.Record) int { return x.Time.Compare(y.Time) })
	clear(l.queue.counted)
	l.queue.mu.Unlock()
	if len(records) == 0 {
		return
	}
	if err := l.commit(records); err != nil {
		l.config.Ledger.Log().Warn("counts of actions were not written", "error", err)
		l.queue.count(records)
	}
}

// append needs the writing lock.
func (l *Log) append(records []chain.Record) error {
	anchor := l.anchor
	rows := make([]store.ActivityRow, len(records))
	for i := range records {
		data, err := strict.Marshal(&records[i])
		if err != nil {
			return err
		}
		link := anchor.End.Next(data)
		rows[i], anchor.End = store.ActivityRow{Link: link, MAC: l.mac(link)}, link.End()
	}
	err := l.moveAnchor(anchor, func(tx store.ActivityTx) error {
		for _, row := range rows {
			if err := tx.AppendActivity(row); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, r := range records {
		l.index.note(rows[i].Position, Facets{r.Asker, r.Result, r.Session}, r.Time)
	}
	return nil
}

// moveAnchor signs an anchor and writes it together with the rows that it describes. It needs the writing lock.
func (l *Log) moveAnchor(anchor chain.Anchor, rows func(store.ActivityTx) error) error {
	if !l.open {
		return errors.New("the signed record does not verify")
	}
	anchor, err := anchor.Signed(l.config.Ledger.Attest)
	if err != nil {
		return err
	}
	err = l.config.Write(func(tx store.ActivityTx) error {
		if rows != nil {
			if err := rows(tx); err != nil {
				return err
			}
		}
		return tx.PutAnchor(anchor)
	})
	if err == nil {
		close(l.grown)
		l.anchor, l.grown = anchor, make(chan struct{})
	}
	return err
}

// mac lets one row be checked without walking the chain.
func (l *Log) mac(link chain.Link) []byte {
	return l.config.Ledger.Secret().MAC("activity", binary.BigEndian.AppendUint64(nil, uint64(link.Position)), link.Record)[:16]
}

// Extent returns the anchor, and a channel that is closed when it moves.
func (l *Log) Extent() (chain.Anchor, <-chan struct{}) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.anchor, l.grown
}

func (l *Log) alarm(broken error) {
	if !l.alarmed.Swap(true) {
		l.config.Broken(broken)
	}
}
