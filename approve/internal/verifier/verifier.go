// Package verifier leads a request through its life: open, sign, record, answer.
//
// One lock guards the folded state and the open requests. Exported methods take
// it; unexported ones expect it to be held unless they say otherwise.
package verifier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/disk"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// DatabaseFile is the database's name in the verifier's folder.
const DatabaseFile = "ledger.db"

// Config is what a verifier is started with.
type Config struct {
	Dir string
	// Origin is where people reach the page.
	Origin string
	Log    *slog.Logger
	Now    func() time.Time
	// Deliver hands a notification to the outside world.
	Deliver Deliver
	// Landed, if set, is called with each statement once it is on disk.
	Landed func(approve.Statement)
}

// A Verifier holds one ledger.
type Verifier struct {
	config   Config
	instance string
	folder   *os.File // locked for as long as the verifier runs
	store    *store.Store
	clock    clock
	titles   titleCache
	signIns  signIns

	ctx        context.Context // ends at Close
	stop       context.CancelFunc
	background sync.WaitGroup
	sweep      chan struct{}

	mu         sync.RWMutex
	keys       keyring
	state      *fold.State
	signedHead approve.SignedHead
	headHeader string
	fault      error       // why the records cannot be relied on
	unwritten  []unwritten // revocations that the disk has not taken yet
	requests   map[string]*request
	revision   int64
	changed    chan struct{} // closed and replaced at each revision
	onLanded   []func(*fold.Entry)

	gate      gateState
	runs      runState
	outbox    outboxState
	activity  activityState
	decisions decisionState
}

// Open takes the folder and starts to verify its ledger. Calls wait until that
// is done. If the ledger does not verify, every call is refused with the reason.
func Open(config Config) (*Verifier, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := disk.Lock(config.Dir, false)
	if errors.Is(err, disk.ErrLocked) {
		return nil, fmt.Errorf("another verifier is running on %s", config.Dir)
	} else if err != nil {
		return nil, err
	}
	v := &Verifier{
		config: config, instance: randomID(), folder: folder, clock: clock{wall: config.Now},
		sweep: make(chan struct{}, 1), requests: map[string]*request{}, changed: make(chan struct{}),
		// A page that outlives a restart must see the revision move.
		revision: time.Now().UnixMilli(),
	}
	if v.keys, err = loadKeyring(config.Dir); err == nil {
		v.store, err = store.Open(filepath.Join(config.Dir, DatabaseFile))
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	if config.Landed != nil {
		v.onLanded = append(v.onLanded, func(e *fold.Entry) { config.Landed(e.Statement) })
	}
	v.ctx, v.stop = context.WithCancel(context.Background())
	v.mu.Lock()
	v.background.Go(func() {
		defer v.mu.Unlock()
		v.start()
	})
	return v, nil
}

// start runs every part's start even after a fault, so that the owner can be told of it.
func (v *Verifier) start() {
	faults := []error{v.loadLedger()}
	v.fault = faults[0]
	for _, start := range []func() error{v.startOutbox, v.startActivity, v.startRequests, v.startGate, v.startRuns, v.startDecisions, v.startAuthority} {
		faults = append(faults, start())
	}
	v.fault = nil // so that fail announces it, now that the outbox runs
	for _, fault := range faults {
		if fault != nil {
			v.fail(fault)
		}
	}
	v.every(time.Second, v.watchRecords)
	v.every(time.Minute, v.keepMark)
}

// Close ends the verifier's work and releases its folder.
func (v *Verifier) Close() error {
	v.stop()
	v.background.Wait()
	v.keepMark()
	v.mu.Lock()
	defer v.mu.Unlock()
	return errors.Join(v.store.Close(), v.folder.Close())
}

// every runs work at intervals until Close. The lock is not held.
func (v *Verifier) every(interval time.Duration, work func()) {
	v.background.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-v.ctx.Done():
				return
			case <-ticker.C:
				work()
			}
		}
	})
}

// revise wakes everyone who waits for a change.
func (v *Verifier) revise() {
	v.revision++
	close(v.changed)
	v.changed = make(chan struct{})
}

// longPoll is how long a waiting call is held before it is answered anyway,
// which is less than proxies allow.
const longPoll = 25 * time.Second

// hold blocks until changed is closed, the caller leaves or a long poll is
// over. The lock must not be held.
func (v *Verifier) hold(ctx context.Context, changed <-chan struct{}) {
	timer := time.NewTimer(longPoll)
	defer timer.Stop()
	select {
	case <-changed:
	case <-ctx.Done():
	case <-v.ctx.Done():
	case <-timer.C:
	}
}
