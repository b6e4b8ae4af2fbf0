// Package store says what the verifier needs of a database: one small interface for
// each of its parts. A store verifies nothing, so whoever reads a row must check it.
//
// Bodies, and the keys of counts, are any bytes and come back unchanged. Times are kept to
// the millisecond and come back in UTC. Package storetest holds a store to all that is said here.
package store

import (
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
)

// ErrNotFound is returned for a row that is not there.
var ErrNotFound = errors.New("no such record")

// ErrRemote is in the chain of an error from a database that is a server of its own.
var ErrRemote = errors.New("the database server failed")

// A Store is a whole database. It is safe for concurrent use. The verifier's parts get it through [PartsOf].
type Store interface {
	Ledger
	Writer[Tx]
	requestsReader
	activityReader
	outboxReader
	usageReader
	runsReader
	reportsReader
	keyUsesReader
	Close() error
}

// A Tx is a write in progress, as a database fills it. Each part sees only its own share.
type Tx interface {
	EntryTx
	OutboxTx
	UsageTx
	RunsTx
	ReportsTx
	KeyUsesTx
}

// A Writer runs transactions, one at a time. Reads go on meanwhile, also from inside one, and see none of it.
type Writer[T any] interface {
	// Write runs fill in one transaction, which is on disk when Write returns.
	Write(fill func(T) error) error
	// WriteLight is Write without waiting for the disk. What it wrote survives the
	// death of the process; a power cut may lose it, unless a Write came after.
	WriteLight(fill func(T) error) error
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
	Append(entry approve.Entry, head approve.SignedHead, also func(EntryTx) error) error
	Entry(position int64) (Row, error)
	Attachment(digest approve.Digest) (approve.Attachment, error)
	// WrittenByOthers reports whether anything else has written to the database since the last call.
	// In doubt it says yes, which costs a reading of the whole ledger.
	WrittenByOthers() (bool, error)
}

// An EntryTx writes what goes with an entry: a signature keeps its texts, closes its request and queues a notification.
type EntryTx interface {
	RequestsTx
	// Keep makes a held attachment outlast its request.
	Keep(digest approve.Digest) error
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
