package activity

import (
	"sync"
	"time"

	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
)

const (
	// probeBytes is more than a check writes, so that a probe does not fit where a check failed.
	probeBytes = 32 << 10
	// probeHolder is no request's id.
	probeHolder = "health"
	probeEvery  = time.Second
)

type probe struct {
	mu  sync.Mutex
	at  time.Time
	err error
}

// Writable refuses if a verdict could not be recorded. It finds out by writing, at most once a second.
func (l *Log) Writable() error {
	p := &l.probe
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.at) < probeEvery {
		return p.err
	}
	filler := ledger.Attach(make([]byte, probeBytes))
	if p.err = l.config.Store.WriteLight(func(tx store.ActivityTx) error { return tx.Hold(probeHolder, filler) }); p.err == nil {
		p.err = l.config.Store.WriteLight(func(tx store.ActivityTx) error { return tx.Release(probeHolder) })
	}
	if p.at = time.Now(); p.err != nil {
		p.err = ledger.NotWritten(p.err)
	}
	return p.err
}
