package gatekeeper

import (
	"crypto/hmac"
	"fmt"
	"maps"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
	"example.com/assent/grants"
)

const (
	// keepCounts is how long the count of an idle run is kept.
	keepCounts = 30 * 24 * time.Hour
	// mostCounted is more than any limit, and safe to add to.
	mostCounted = math.MaxInt64 / 2
)

// A Meter holds the envelope's counts. They change in memory, and checks that
// run side by side share one write to disk.
type Meter struct {
	ledger *ledger.Ledger
	store  store.Usage

	mu      sync.Mutex
	counts  map[string]tally
	unsaved map[string]bool
	changes int64
	warned  map[string]time.Time

	saving sync.Mutex   // taken before mu
	saved  atomic.Int64 // how many of the changes are on disk
}

type tally struct {
	grants.Count
	updated time.Time
}

// NewMeter returns a meter at zero until Start has read the stored counts.
func NewMeter(l *ledger.Ledger, records store.Usage) *Meter {
	m := &Meter{ledger: l, store: records, counts: map[string]tally{}, unsaved: map[string]bool{}, warned: map[string]time.Time{}}
	l.Listen(ledger.Listener{Appended: m.followClock})
	return m
}

// followClock counts for today what a clock that was ahead counted for days to come.
// Otherwise a signature for the clock would renew the limits, and those days would start used up.
func (m *Meter) followClock(u *ledger.Update, e *fold.Entry) {
	if e.Kind != fold.KindClock {
		return
	}
	now := u.Now()
	today := now.Format(time.DateOnly)
	m.mu.Lock()
	for key, count := range maps.Clone(m.counts) {
		date := count.updated.Format(time.DateOnly)
		if undated, dated := strings.CutSuffix(key, date); dated && date > today {
			m.add(count.Count, now, undated+today)
			m.counts[key], m.unsaved[key] = tally{updated: now}, true
		}
	}
	change := m.changes
	m.mu.Unlock()
	if err := m.save(change); err != nil {
		m.ledger.Log().Warn("the counts wait for the next write", "error", err)
	}
}

// Start reads the stored counts.
func (m *Meter) Start(*ledger.Update) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	rows, err := m.store.Counts()
	for _, row := range rows {
		count := grants.Count{Actions: row.Actions, Spend: row.Spend}
		if !hmac.Equal(row.MAC, m.mac(row)) {
			// An edited count is taken to be at its limit, which a renewal mends.
			count = grants.Count{Actions: mostCounted, Spend: mostCounted}
		}
		m.counts[row.Key] = tally{count, row.Updated}
	}
	return err
}

func (m *Meter) mac(row store.Count) []byte {
	return m.ledger.Secret().MAC("usage", fmt.Appendf(nil, "%d %d %s", row.Actions, row.Spend, row.Key))
}

// add needs the meter's lock. It returns the number of the change.
func (m *Meter) add(more grants.Count, now time.Time, keys ...string) int64 {
	for _, key := range keys {
		sum := m.counts[key].Plus(more)
		sum.Spend = min(sum.Spend, mostCounted)
		m.counts[key], m.unsaved[key] = tally{sum, now}, true
	}
	m.changes++
	return m.changes
}

// firstWarning reports whether the owner has yet to hear of one of these bounds
// today. It needs the meter's lock.
func (m *Meter) firstWarning(day string, gauges []grants.Gauge, now time.Time) (first bool) {
	for _, gauge := range gauges {
		if key := day + " " + gauge.Name; m.warned[key].IsZero() {
			m.warned[key], first = now, true
		}
	}
	return first
}

// save returns once the numbered change is on disk. Mostly it is already,
// having gone along with the check's activity record.
func (m *Meter) save(change int64) error {
	if m.saved.Load() >= change {
		return nil
	}
	if err := m.Write(func(store.ActivityTx) error { return nil }); err != nil {
		return ledger.NotWritten(err)
	}
	return nil
}

// Write is a light write that takes the unsaved counts along.
func (m *Meter) Write(fill func(store.ActivityTx) error) error {
	m.saving.Lock()
	defer m.saving.Unlock()
	rows, upTo := m.takeUnsaved()
	err := m.store.WriteLight(func(tx store.UsageTx) error {
		for _, row := range rows {
			row.MAC = m.mac(row)
			if err := tx.PutCount(row); err != nil {
				return err
			}
		}
		return fill(tx)
	})
	if err == nil {
		m.saved.Store(upTo)
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, row := range rows {
		m.unsaved[row.Key] = true
	}
	return err
}

func (m *Meter) takeUnsaved() (rows []store.Count, upTo int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.unsaved {
		count := m.counts[key]
		rows = append(rows, store.Count{Key: key, Actions: count.Actions, Spend: count.Spend, Updated: count.updated})
	}
	clear(m.unsaved)
	return rows, m.changes
}

// ForgetOld drops the counts that have been idle for long.
func (m *Meter) ForgetOld() {
	oldest := m.ledger.Now().Add(-keepCounts)
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	maps.DeleteFunc(m.counts, func(_ string, t tally) bool { return t.updated.Before(oldest) })
	maps.DeleteFunc(m.warned, func(_ string, at time.Time) bool { return at.Before(oldest) })
	m.mu.Unlock()
	if err := m.store.WriteLight(func(tx store.UsageTx) error { return tx.ForgetCounts(oldest) }); err != nil {
		m.ledger.Log().Warn("old counts were not deleted", "error", err)
	}
}
