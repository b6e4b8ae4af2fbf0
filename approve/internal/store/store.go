// Package store says what the verifier needs of a database: one small interface for
// each of its parts. A store verifies nothing, so whoever reads a row must check it.
//
// Bodies, and the keys of counts, are any bytes and come back unchanged. Times are kept to
// the millisecond and come back in UTC. Package storetest holds a store to all that is said here.
package store

import (
	"errors"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
)

// ErrNotFound is returned for a row that is not there.
var ErrNotFound = errors.New("no such record")

// ErrRemote is in the chain of an error from a database that is a server of its own.
var ErrRemote = errors.New("the database server failed")

// A Store is a whole database. It is safe for concurrent use.
type Store interface {
	Ledger
	Requests
	Activity
	Outbox
	Usage
	Runs
	Reports
	KeyUses
	Close() error
}

// A Writer runs transactions, one at a time. Reads go on meanwhile, also from inside one, and see none of it.
type Writer interface {
	// Write runs fill in one transaction, which is on disk when Write returns.
	Write(fill func(Tx) error) error
	// WriteLight is Write without waiting for the disk. What it wrote survives the
	// death of the process; a power cut may lose it, unless a Write came after.
	WriteLight(fill func(Tx) error) error
}

// Snapshots reads the ledger and the activity log as they were at one moment.
type Snapshots interface {
	// Snapshot calls read with a snapshot that lasts until read returns.
	Snapshot(read func(Snapshot) error) error
}

// Ledger keeps the entries. No other interface can append one.
type Ledger interface {
	Snapshots
	// Append writes an entry, the head that covers it and whatever also writes, all or nothing.
	// It fails if the position is taken.
	Append(entry approve.Entry, head approve.SignedHead, also func(Tx) error) error
	Entry(position int64) (Row, error)
	Attachment(digest approve.Digest) (approve.Attachment, error)
	// WrittenByOthers reports whether anything else has written to the database since the last call.
	// In doubt it says yes, which costs a reading of the whole ledger.
	WrittenByOthers() (bool, error)
}

// Requests keeps the questions put to owners.
type Requests interface {
	Writer
	// Request returns a request, open or closed.
	Request(id string) (Sealed, error)
	OpenRequests() ([]Sealed, error)
}

// Activity keeps the activity log.
type Activity interface {
	Writer
	Snapshots
	// ActivityFrom returns up to limit rows from a position on, oldest first.
	ActivityFrom(position int64, limit int) ([]ActivityRow, error)
	// ActivityBefore returns up to limit rows before a position, newest first.
	ActivityBefore(position int64, limit int) ([]ActivityRow, error)
	// Scrub removes the copies that the database keeps of erased rows.
	Scrub() error
}

// Outbox keeps the notifications that wait, and how each channel is doing.
type Outbox interface {
	Writer
	Channels() ([]Sealed, error)
	// Queue returns a channel's messages, oldest first.
	Queue(channel string) ([]Queued, error)
	// Backlog counts each channel's messages. It first waits for a write in
	// progress, so a caller who is woken from inside one sees what that wrote.
	Backlog() (map[string]int, error)
}

// Usage keeps what teams have used of their envelopes.
type Usage interface {
	Writer
	Counts() ([]Count, error)
}

// Runs keeps the runs that have not ended.
type Runs interface {
	Writer
	Runs() ([]Sealed, error)
}

// Reports keeps what machines have reported of each agent session.
type Reports interface {
	Writer
	Report(id string) (Sealed, error)
	// Reports returns up to limit of those updated at or after a time, newest first.
	Reports(updatedSince time.Time, limit int) ([]Sealed, error)
}

// KeyUses keeps when each passkey last signed.
type KeyUses interface {
	Writer
	KeyUses() (map[string]KeyUse, error)
}

// A Tx is a write in progress. One transaction can span several parts, as when a
// signature closes its request and queues a notification.
type Tx interface {
	// Hold stores an attachment for as long as a request is open.
	Hold(request string, a approve.Attachment) error
	// Keep makes a held attachment outlast its request.
	Keep(digest approve.Digest) error
	// Release deletes the attachments that a request still holds.
	Release(request string) error

	// PutRequest stores or replaces a request. closed is zero while it is open.
	PutRequest(r Sealed, closed time.Time) error
	ForgetRequests(closedBefore time.Time) error

	// AppendActivity fails if the position is taken.
	AppendActivity(ActivityRow) error
	PutAnchor(chain.Anchor) error
	// EraseActivity deletes the rows before a position.
	EraseActivity(before int64) error

	// Enqueue adds a message for the channel that its ID names, and drops the oldest of that channel and rank beyond most.
	Enqueue(m Sealed, rank, most int) error
	// Dequeue ignores numbers that are gone. None is given out twice.
	Dequeue(numbers []int64) error
	PutChannel(Sealed) error
	// ForgetChannel deletes a channel's state and its messages.
	ForgetChannel(id string) error

	PutCount(Count) error
	ForgetCounts(updatedBefore time.Time) error

	PutRun(Sealed) error
	ForgetRun(id string) error

	// PutReport stores or replaces a report.
	PutReport(r Sealed, updated time.Time) error
	ForgetReports(updatedBefore time.Time) error

	NoteUse(key string, use KeyUse) error
}

// A Snapshot does not change, even while a verifier writes.
type Snapshot interface {
	Head() approve.SignedHead
	// Anchor is the zero value if the stored one is missing or malformed.
	Anchor() chain.Anchor
	// Entries and Activity visit their rows in order.
	Entries(visit func(Row) error) error
	Activity(visit func(chain.Link) error) error
	// Attachments visits every attachment, with the name that it is stored under.
	Attachments(visit func(approve.Digest, approve.Attachment) error) error
}
