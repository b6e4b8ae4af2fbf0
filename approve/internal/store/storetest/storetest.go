// Package storetest is what every [store.Store] must do. A store passes by calling [Run].
package storetest

import (
	"errors"
	"reflect"
	"sync"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/store"
)

// A Database is empty at first.
type Database interface {
	// Open returns a store on the database. The one before has been closed.
	Open() (store.Store, error)
	// Meddle deletes the newest ledger entry as another program would.
	Meddle() error
}

// Run tests a kind of store, on a new database for each rule.
func Run(t *testing.T, create func(*testing.T) Database) {
	for name, rule := range map[string]func(*trial){
		"a failed transaction writes nothing":      allOrNothing,
		"transactions run one at a time":           oneAtATime,
		"reads go on during a transaction":         readsDuringAWrite,
		"entries come back as they went in":        entries,
		"a position is taken once":                 positionsAreUnique,
		"a snapshot stands still":                  snapshots,
		"only others' writes are reported":         othersWrites,
		"attachments last as their request, or on": attachments,
		"requests": requests,
		"activity": activity,
		"the outbox is bounded by channel and rank": outbox,
		"the backlog waits for a write":             backlog,
		"counts, runs and uses of keys":             notes,
		"reports are replaced, and found by time":   reports,
	} {
		t.Run(name, func(t *testing.T) {
			tr := &trial{T: t, database: create(t)}
			tr.Store = get(tr.database.Open())(tr)
			defer func() { tr.must(tr.Close()) }()
			rule(tr)
		})
	}
}

type trial struct {
	*testing.T
	store.Store
	database Database
}

// Stores keep times to the millisecond.
var noon = time.Date(2026, 3, 2, 12, 0, 0, int(7*time.Millisecond), time.UTC)

// awkward is not valid text. Keys and bodies may hold any bytes, since agents choose parts of them.
const awkward = "a'\x00\xff\n%_é"

var errGiveUp = errors.New("the caller gives up")

func (t *trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get unwraps a result: get(t.Runs())(t).
func get[T any](value T, err error) func(*trial) T {
	return func(t *trial) T {
		t.Helper()
		t.must(err)
		return value
	}
}

func (t *trial) equal(got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func (t *trial) is(err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func (t *trial) write(fill func(store.Tx) error) {
	t.Helper()
	t.must(t.Write(fill))
}

func (t *trial) reopen() {
	t.Helper()
	t.must(t.Close())
	t.Store = get(t.database.Open())(t)
}

func sealed(id, body string) store.Sealed {
	return store.Sealed{ID: id, Body: []byte(body + awkward), MAC: []byte(awkward)}
}

func allOrNothing(t *trial) {
	fill := func(tx store.Tx) error {
		t.must(errors.Join(tx.PutRun(sealed("run", "")), tx.PutRequest(sealed("request", ""), time.Time{}), tx.Enqueue(sealed("phone", ""), 0, 9)))
		return errGiveUp
	}
	t.is(t.Write(fill), errGiveUp)
	t.is(t.WriteLight(fill), errGiveUp)
	t.is(t.Append(entryAt(0), "head", func(tx store.EntryTx) error {
		t.must(errors.Join(tx.PutRequest(sealed("request", ""), time.Time{}), tx.Enqueue(sealed("phone", ""), 0, 9)))
		return errGiveUp
	}), errGiveUp)
	t.equal(len(get(t.Runs())(t))+len(get(t.OpenRequests())(t))+len(get(t.Backlog())(t)), 0)
	head, rows := t.ledger()
	t.equal(head, approve.SignedHead(""))
	t.equal(len(rows), 0)
}

func oneAtATime(t *trial) {
	const writers = 16
	var group sync.WaitGroup
	var next int64 // guarded only by the store
	for range writers {
		group.Go(func() {
			t.is(t.WriteLight(func(tx store.Tx) error {
				defer func() { next++ }()
				return tx.AppendActivity(recordAt(next))
			}), nil)
		})
	}
	group.Wait()
	t.equal(len(get(t.ActivityFrom(0, 2*writers))(t)), writers)
}

// A notification's title is read while its entry is being written.
func readsDuringAWrite(t *trial) {
	title := attachment(1, "title")
	t.write(func(tx store.Tx) error { return tx.Hold("request", title) })
	t.write(func(tx store.Tx) error {
		t.must(tx.PutRun(sealed("run", "")))
		t.equal(get(t.Attachment(title.Digest()))(t), title)
		t.equal(len(get(t.Runs())(t)), 0)
		return nil
	})
}
