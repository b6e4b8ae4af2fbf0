// Package ledger keeps the record of what owners have signed. It alone holds the
// verifier's signing key, the lock over what is in force, and the right to append.
//
// The lock is a scope. A [View] exists only while it is held for reading, and an
// [Update] only while it is held for writing, so a function that takes one needs no
// comment to say so. Parts whose state must move with the ledger, such as the open
// requests, take one too. Neither may be kept after its function returns.
//
// Verify first, lock after:
//
//	entry, err := l.Verify(statement, proofs)
//	…
//	l.Update(func(u *ledger.Update) { err = u.Append(entry, nil) })
package ledger

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
)

// Config is what a ledger is opened with.
type Config struct {
	Store store.Ledger
	Files Files
	Now   func() time.Time
	Log   *slog.Logger
	// Follower, if set, has verified most of the entries, and Tail reads the rest. It belongs to the ledger from now on.
	Follower *Follower
	Tail     Tail
}

// A Ledger is safe for concurrent use.
type Ledger struct {
	store     store.Ledger
	files     Files
	follower  *Follower
	tail      Tail
	log       *slog.Logger
	clock     clock
	titles    titles
	listeners []Listener
	replayed  chan struct{} // closed once the stored entries have been read
	// These follow the state, for work that is done before the lock is taken.
	authority atomic.Pointer[approve.Authority]
	keys      atomic.Pointer[keyring]
	// compared is the millisecond in which the database was last looked at for edits.
	compared atomic.Int64
	// busy counts the long jobs that hold the lock.
	busy atomic.Int32

	mu         sync.RWMutex
	locked     Update
	writer     fold.Writer
	signedHead approve.SignedHead
	loaded     bool
	unstarted  []func(*Update) error
	fault      error           // why the records cannot be relied on
	unread     error           // why the rows could not be compared with the state, until they can
	unwritten  []unwritten     // revocations that the disk has not taken yet
	unchecked  []approve.Entry // revocations from a fault that are not in the file for them
	revision   int64
	changed    chan struct{} // closed and replaced at each revision
}

// A Listener follows the ledger. Any of its functions may be nil.
type Listener struct {
	// Appending adds to the transaction that writes an entry. The view does not hold the entry yet.
	Appending func(v *View, tx store.Enqueuer, e *fold.Entry, next approve.Head) error
	// Appended is called once the entry is on disk and in force.
	Appended func(u *Update, e *fold.Entry)
	// Failed is called when the ledger starts to refuse everything.
	Failed func(v *View, fault error)
	// WrittenByOthers is called, without the lock, when something else has written to the database.
	WrittenByOthers func()
}

// New reads or makes the keys. The ledger stays locked until [Ledger.Load] has run.
func New(config Config) (*Ledger, error) {
	keys, err := loadKeyring(config.Files)
	if err != nil {
		return nil, err
	}
	l := &Ledger{
		follower: config.Follower, tail: config.Tail,
		store: config.Store, files: config.Files, log: config.Log, clock: clock{wall: config.Now}, replayed: make(chan struct{}), changed: make(chan struct{}),
		// A page that outlives a restart must see the revision move.
		revision: time.Now().UnixMilli(),
	}
	l.keys.Store(keys)
	l.authority.Store(new(approve.Authority))
	l.locked.View = &View{l: l}
	l.mu.Lock()
	return l, nil
}

// Listen adds a listener. It is for before Load, or for the functions given to Load.
func (l *Ledger) Listen(listener Listener) { l.listeners = append(l.listeners, listener) }

// Log returns the verifier's own log.
func (l *Ledger) Log() *slog.Logger { return l.log }

// Now returns the verifier's time, which goes back only with an entry of [fold.KindClock].
func (l *Ledger) Now() time.Time {
	now, _ := l.clock.read()
	return now
}

// View runs read while nothing can change.
func (l *Ledger) View(read func(*View)) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	read(l.locked.View)
}

// Update runs write while nothing else reads or writes.
func (l *Ledger) Update(write func(*Update)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	write(&l.locked)
}

// Read is View for a function with a result.
func Read[T any](l *Ledger, read func(*View) (T, error)) (T, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return read(l.locked.View)
}

// Write is Update for a function with a result.
func Write[T any](l *Ledger, write func(*Update) (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return write(&l.locked)
}
