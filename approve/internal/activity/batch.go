package activity

import (
	"errors"
	"sync"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/ledger"
)

// A queue holds what is not written yet.
type queue struct {
	mu          sync.Mutex
	next        *batch
	lastCallers int // of the last batch
	counted     map[chain.Record]chain.Record
}

func (q *queue) count(records []chain.Record) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range records {
		chain.Tally(q.counted, r)
	}
}

// A batch is the records that gathered while the one before was being written.
type batch struct {
	records []chain.Record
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

// commit returns once the records are written. Whoever starts a batch
// writes it, so a lone caller waits for no other goroutine and many callers
// share one transaction and one signature.
func (l *Log) commit(records []chain.Record) error {
	b, leads := l.queue.join(records)
	if !leads {
		<-b.done
		return b.err
	}
	defer close(b.done)
	b.err = errUnfinished // what the others are told after a panic
	b.gather()
	l.writing.Lock()
	defer l.writing.Unlock()
	if b.err = l.append(l.queue.take(b)); b.err != nil {
		b.err = ledger.NotWritten(b.err)
	}
	return b.err
}

func (q *queue) join(records []chain.Record) (b *batch, leads bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if leads = q.next == nil; leads {
		// After a lone caller a batch waits for no one. While calls overlap, each hopes to be larger.
		wants := min(max(2*q.lastCallers-1, 1), fullBatch)
		q.next = &batch{records: make([]chain.Record, 0, wants), wants: wants, full: make(chan struct{}), done: make(chan struct{})}
	}
	b = q.next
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
func (q *queue) take(b *batch) []chain.Record {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.next, q.lastCallers = nil, b.callers
	return b.records
}
