// Package monitor tells operators how the verifier is. No verdict depends on it.
package monitor

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/verifier"
)

// A Monitor watches one verifier. It is safe for concurrent use.
type Monitor struct {
	Verifier *verifier.Verifier

	answers [6]atomic.Int64    // by the first digit of their status
	locks   singleflight.Group // one try at them, however many ask for a sign of life
}

// CountAnswer takes an HTTP status.
func (m *Monitor) CountAnswer(status int) { m.answers[min(status/100, len(m.answers)-1)].Add(1) }

// WhyRefusing says why no check would get a yes, or nil.
func (m *Monitor) WhyRefusing() (err error) {
	m.Verifier.Ledger.View(func(v *ledger.View) {
		if _, restored := v.Restored(); restored {
			err = fold.ErrRestored()
		}
		err = cmp.Or(v.Usable(), err)
	})
	if err != nil {
		return err
	}
	return m.Verifier.Activity.Writable()
}

// BusyLook is how often a wait for the locks looks whether a long job has them.
const BusyLook = 250 * time.Millisecond

// AwaitLocks returns unless the verifier is stuck. It takes the locks that a check
// would, the database's too, but does not wait for a job that is known to be long.
func (m *Monitor) AwaitLocks(ctx context.Context) {
	for !m.Verifier.Ledger.Busy() {
		select {
		case <-time.After(BusyLook):
		case <-ctx.Done():
			return
		case <-m.locks.DoChan("", m.takeLocks):
			return
		}
	}
}

func (m *Monitor) takeLocks() (any, error) {
	m.Verifier.Activity.Extent()
	return nil, m.WhyRefusing()
}

// Metrics is in the text format of Prometheus. It is open to anyone, so it holds totals and no names.
func (m *Monitor) Metrics() []byte {
	var text strings.Builder
	describe := func(name, kind, help string) {
		fmt.Fprintf(&text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	}
	gauge := func(name, help string, value int64) {
		describe(name, "gauge", help)
		fmt.Fprintf(&text, "%s %d\n", name, value)
	}
	var sound int64
	var entries int64
	var open int
	m.Verifier.Ledger.View(func(v *ledger.View) {
		entries, open = v.Head().Size, m.Verifier.Requests.Count(v)
	})
	if m.WhyRefusing() == nil {
		sound = 1
	}
	gauge("assent_sound", "0 while the verifier refuses everything.", sound)
	gauge("assent_ledger_entries", "Entries in the signed record.", entries)
	gauge("assent_open_requests", "Requests that wait for a signature.", int64(open))
	describe("assent_answers_total", "counter", "API answers, by class of HTTP status.")
	for _, class := range []int{2, 4, 5} {
		fmt.Fprintf(&text, "assent_answers_total{class=\"%dxx\"} %d\n", class, m.answers[class].Load())
	}
	return []byte(text.String())
}
