package verifier

import (
	"crypto/hmac"
	"fmt"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"example.com/assent/approve/internal/store"
	"example.com/assent/grants"
)

const (
	// keepCounts is how long the count of an idle run is kept.
	keepCounts = 30 * 24 * time.Hour
	// mostCounted is more than any limit, and safe to add to.
	mostCounted = math.MaxInt64 / 2
)

// A meter holds the envelope's counts. They change in memory, and checks that
// run side by side share one write to disk.
type meter struct {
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

func (v *Verifier) startMeter() error {
	m := &v.gate.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts, m.unsaved, m.warned = map[string]tally{}, map[string]bool{}, map[string]time.Time{}
	rows, err := v.store.Usages()
	for _, row := range rows {
		count := grants.Count{Actions: row.Actions, Spend: row.Spend}
		if !hmac.Equal(row.MAC, v.usageMAC(row)) {
			// An edited count is taken to be at its limit, which a renewal mends.
			count = grants.Count{Actions: mostCounted, Spend: mostCounted}
		}
		m.counts[row.Key] = tally{count, row.Updated}
	}
	v.every(time.Hour, v.forgetOldCounts)
	return err
}

func (v *Verifier) usageMAC(row store.Usage) []byte {
	return mac(v.keys.Secret, "usage", fmt.Appendf(nil, "%d %d %s", row.Actions, row.Spend, row.Key))
}

// add needs the meter's lock. It returns the number of the change.
func (m *meter) add(more grants.Count, now time.Time, keys ...string) int64 {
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
func (m *meter) firstWarning(day string, gauges []grants.Gauge, now time.Time) (first bool) {
	for _, gauge := range gauges {
		if key := day + " " + gauge.Name; m.warned[key].IsZero() {
			m.warned[key], first = now, true
		}
	}
	return first
}

// saveCounts returns once the numbered change is on disk. Mostly it is already,
// having gone along with the check's activity record. It needs no lock.
func (v *Verifier) saveCounts(change int64) error {
	if v.gate.meter.saved.Load() >= change {
		return nil
	}
	if err := v.writeWithCounts(func(store.Tx) error { return nil }); err != nil {
		return notWritten(err)
	}
	return nil
}

// writeWithCounts is a light write that takes the unsaved counts along. It needs no lock.
func (v *Verifier) writeWithCounts(fill func(store.Tx) error) error {
	m := &v.gate.meter
	m.saving.Lock()
	defer m.saving.Unlock()
	rows, upTo := m.takeUnsaved()
	err := v.store.WriteLight(func(tx store.Tx) error {
		for _, row := range rows {
			row.MAC = v.usageMAC(row)
			if err := tx.PutUsage(row); err != nil {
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

func (m *meter) takeUnsaved() (rows []store.Usage, upTo int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.unsaved {
		count := m.counts[key]
		rows = append(rows, store.Usage{Key: key, Actions: count.Actions, Spend: count.Spend, Updated: count.updated})
	}
	clear(m.unsaved)
	return rows, m.changes
}

func (v *Verifier) forgetOldCounts() {
	m, oldest := &v.gate.meter, v.now().Add(-keepCounts)
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	maps.DeleteFunc(m.counts, func(_ string, t tally) bool { return t.updated.Before(oldest) })
	maps.DeleteFunc(m.warned, func(_ string, at time.Time) bool { return at.Before(oldest) })
	m.mu.Unlock()
	if err := v.store.WriteLight(func(tx store.Tx) error { return tx.ForgetUsage(oldest) }); err != nil {
		v.config.Log.Warn("old counts were not deleted", "error", err)
	}
}
