package verifier

import (
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

// countsEvery is how long actions are added up at the level of detail "counts".
const countsEvery = time.Minute

// activityState has locks of its own, so that recording never waits for the verifier's.
type activityState struct {
	settings  atomic.Pointer[fold.ActivitySet]
	inspect   chan struct{} // asks for the chain to be checked and pruned
	alarmed   atomic.Bool   // the owner has been told that the chain is broken
	exporting sync.Mutex

	queue       sync.Mutex
	next        *batch
	lastCallers int // of the last batch
	counted     map[activity.Record]activity.Record

	// writing is taken before queue, and after the verifier's lock.
	writing sync.Mutex
	key     ed25519.PrivateKey // nil if the ledger did not verify
	anchor  activity.Anchor
	grown   chan struct{} // closed and replaced at each write
}

// An action is one verdict, for the activity log.
type action struct {
	Asker   approve.Asker
	Project string
	Kind    string // shell, read, write, fetch, tool, team, verify, run, request
	Target  string
	// Result is "allowed", "refused", "asked" or "ended".
	Result string
	Reason approve.Reason
	// Under is the agreement or grant that the verdict rests on.
	Under approve.ID
	// Cost is the reported spend in millionths, or nil.
	Cost *int64
}

func (a action) stored(now time.Time, detail activity.Detail) activity.Record {
	r := activity.Record{
		Time: now, Asker: a.Asker, Project: a.Project, Agreement: a.Under,
		Action: a.Kind, Target: a.Target, Result: a.Result, Reason: string(a.Reason),
	}
	if a.Cost != nil {
		r.Cost = *a.Cost
	}
	return r.At(detail)
}

// note is record for what has happened already, and so cannot be refused.
func (v *Verifier) note(a action) {
	if err := v.record(a); err != nil {
		v.config.Log.Warn("an event is missing from the activity log", "kind", a.Kind, "error", err)
	}
}

// record writes actions to the activity log. It needs no lock, and what is
// frequent must not hold it. If it fails, the action must be refused.
func (v *Verifier) record(actions ...action) error {
	detail, now := v.activity.settings.Load().Detail, v.now()
	records := make([]activity.Record, 0, 1)
	for _, a := range actions {
		records = append(records, a.stored(now, detail))
	}
	if detail == activity.Counts {
		v.activity.count(records)
		return nil
	}
	return v.commitRecords(records)
}

// appendRecords needs the writing lock.
func (v *Verifier) appendRecords(records []activity.Record) error {
	anchor := v.activity.anchor
	rows := make([]store.ActivityRow, len(records))
	seal := newSealer(v.keys.Secret)
	for i := range records {
		data, err := strict.Marshal(&records[i])
		if err != nil {
			return err
		}
		link := anchor.End.Next(data)
		rows[i], anchor.End = store.ActivityRow{Link: link, MAC: seal.activityMAC(link)}, link.End()
	}
	return v.moveAnchor(anchor, func(tx store.Tx) error {
		for _, row := range rows {
			if err := tx.AppendActivity(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// moveAnchor signs an anchor and writes it together with the rows that it
// describes. It needs the writing lock.
func (v *Verifier) moveAnchor(anchor activity.Anchor, rows func(store.Tx) error) error {
	a := &v.activity
	if a.key == nil {
		return approve.Unverifiable.Refuse(nextAfterDamage, "the ledger does not verify")
	}
	anchor = anchor.Signed(a.key)
	err := v.writeWithCounts(func(tx store.Tx) error {
		if rows != nil {
			if err := rows(tx); err != nil {
				return err
			}
		}
		return tx.PutAnchor(anchor)
	})
	if err == nil {
		close(a.grown)
		a.anchor, a.grown = anchor, make(chan struct{})
	}
	return err
}

func (s *sealer) activityMAC(l activity.Link) []byte {
	return s.mac("activity", binary.BigEndian.AppendUint64(nil, uint64(l.Position)), l.Record)[:16]
}

// extent returns the anchor, and a channel that is closed when it moves.
func (a *activityState) extent() (activity.Anchor, <-chan struct{}) {
	a.writing.Lock()
	defer a.writing.Unlock()
	return a.anchor, a.grown
}

func (a *activityState) count(records []activity.Record) {
	a.queue.Lock()
	defer a.queue.Unlock()
	for _, r := range records {
		activity.Tally(a.counted, r)
	}
}

// flushCounts writes what has been added up so far. The lock must not be held.
func (v *Verifier) flushCounts() {
	a := &v.activity
	a.queue.Lock()
	var records []activity.Record
	for _, r := range a.counted {
		records = append(records, r)
	}
	clear(a.counted)
	a.queue.Unlock()
	if len(records) == 0 {
		return
	}
	slices.SortFunc(records, func(x, y activity.Record) int { return x.Time.Compare(y.Time) })
	if err := v.commitRecords(records); err != nil {
		v.config.Log.Warn("counts of actions were not written", "error", err)
		a.count(records)
	}
}

func (v *Verifier) startActivity() error {
	a := &v.activity
	a.counted, a.grown, a.inspect = map[activity.Record]activity.Record{}, make(chan struct{}), make(chan struct{}, 1)
	a.settings.Store(activitySettings(v.state))
	if !v.ledgerLoaded() {
		return nil // leave the records as they are, for when it has been mended
	}
	a.key = v.keys.current.private
	if err := v.resumeChain(); err != nil {
		return err
	}
	v.onLanded = append(v.onLanded, v.followActivitySettings)
	v.background.Go(v.keepActivity)
	return v.pruneAsSigned()
}

// ledgerLoaded reports whether the ledger verified, or is empty, and the key that it names is at hand.
func (v *Verifier) ledgerLoaded() bool {
	if v.signedHead == "" {
		_, err := v.store.Entry(0)
		return errors.Is(err, store.ErrNotFound)
	}
	_, err := v.keys.namedBy(v.state.Authority())
	return err == nil
}

// resumeChain goes on from the signed anchor, not from the last row, so that a
// restart never signs for a cut tail.
func (v *Verifier) resumeChain() error {
	var anchor activity.Anchor
	if err := v.store.Snapshot(func(s store.Snapshot) error { anchor = s.Anchor; return nil }); err != nil {
		return err
	}
	last, err := v.store.ActivityBefore(math.MaxInt64, 1)
	if err != nil {
		return err
	}
	// An earlier key signed it if the verifier died just as its key was replaced.
	signed := slices.ContainsFunc(v.keys.Seeds, func(seed approve.Bytes) bool { return anchor.SignedBy(newSigningKey(seed).public()) })
	if !signed {
		anchor = activity.Anchor{}
	}
	if len(last) > 0 && last[0].Position >= anchor.End.Size {
		anchor.End, signed = last[0].End(), false
	}
	if !signed && v.state.Head().Size > 0 {
		anchor.Lost = v.now()
	}
	v.activity.writing.Lock()
	defer v.activity.writing.Unlock()
	if v.activity.anchor = anchor; anchor.SignedBy(v.keys.current.public()) {
		return nil
	}
	return v.moveAnchor(anchor, nil)
}

func (v *Verifier) followActivitySettings(e *fold.Entry) {
	if !e.IsStep() && e.Kind != fold.KindActivitySet && e.Kind != fold.KindActivityPrune {
		return
	}
	a := &v.activity
	a.settings.Store(activitySettings(v.state))
	if !e.IsStep() {
		if err := v.pruneAsSigned(); err != nil {
			v.config.Log.Error("the activity log was not pruned", "error", err)
		}
		v.inspectActivitySoon()
	}
	a.writing.Lock()
	defer a.writing.Unlock()
	if a.key.Equal(v.keys.current.private) {
		return
	}
	a.key = v.keys.current.private
	if err := v.moveAnchor(a.anchor, nil); err != nil {
		v.config.Log.Warn("the activity log was not signed with the new key", "error", err)
	}
}
