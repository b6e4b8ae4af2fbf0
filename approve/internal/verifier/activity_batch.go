package verifier

import (
	"errors"
	"time"

	"example.com/assent/approve/internal/activity"
)

// A batch is the records that gathered while the one before was being written.
type batch struct {
	records []activity.Record
	callers int
	// full is closed once the batch has as many callers as it wants.
	wants int
	full  chan struct{}

	done chan struct{}
	err  error
}

// A batch waits for company only while calls overlap, and never for long.
const (
	fullBatch = 32
	maxGather = 2 * time.Millisecond
)

var errUnfinished = errors.New("the batch of activity records was not finished")

// commitRecords returns once the records are written. Whoever starts a batch
// writes it, so a lone caller waits for no other goroutine and many callers
// share one transaction and one signature.
func (v *Verifier) commitRecords(records []activity.Record) error {
	a := &v.activity
	b, leads := a.join(records)
	if !leads {
		<-b.done
		return b.err
	}
	defer close(b.done)
	b.err = errUnfinished // what the others are told after a panic
	b.gather()
	a.writing.Lock()
	defer a.writing.Unlock()
	if b.err = v.appendRecords(a.take(b)); b.err != nil {
		b.err = notWritten(b.err)
	}
	return b.err
}

func (a *activityState) join(records []activity.Record) (b *batch, leads bool) {
	a.queue.Lock()
	defer a.queue.Unlock()
	if leads = a.next == nil; leads {
		// After a lone caller a batch waits for no one. While calls overlap, each hopes to be larger.
		wants := min(max(2*a.lastCallers-1, 1), fullBatch)
		a.next = &batch{records: make([]activity.Record, 0, wants), wants: wants, full: make(chan struct{}), done: make(chan struct{})}
	}
	b = a.next
	b.records = append(b.records, records...)
	if b.callers++; b.callers == b.wants {
		close(b.full)
	}
	return b, leads
}

func (b *batch) gather() {
	if b.wants == 1 {
		return
	}
	select {
	case <-b.full:
	case <-time.After(maxGather):
	}
}

// take removes a batch from the queue, so that nothing more joins it.
func (a *activityState) take(b *batch) []activity.Record {
	a.queue.Lock()
	defer a.queue.Unlock()
	a.next, a.lastCallers = nil, b.callers
	return b.records
}
