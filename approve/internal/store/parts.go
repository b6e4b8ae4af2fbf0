package store

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
)

// Parts is a store divided among the verifier's parts. Each reads and writes only its own rows.
type Parts struct {
	Requests Requests
	Activity Activity
	Outbox   Outbox
	Usage    Usage
	Runs     Runs
	Reports  Reports
	KeyUses  KeyUses
}

// PartsOf divides a store.
func PartsOf(s Store) Parts {
	return Parts{
		Requests{s, share[RequestsTx]{s}},
		Activity{s, share[ActivityTx]{s}},
		Outbox{s, share[OutboxTx]{s}},
		Usage{s, share[UsageTx]{s}},
		Runs{s, share[RunsTx]{s}},
		Reports{s, share[ReportsTx]{s}},
		KeyUses{s, share[KeyUsesTx]{s}},
	}
}

// A share hands out a transaction as T, which is one of the interfaces in Tx.
type share[T any] struct{ whole Writer[Tx] }

func (s share[T]) Write(fill func(T) error) error {
	return s.whole.Write(func(tx Tx) error { return fill(tx.(T)) })
}

func (s share[T]) WriteLight(fill func(T) error) error {
	return s.whole.WriteLight(func(tx Tx) error { return fill(tx.(T)) })
}

// A Holder keeps attachments for the time being.
type Holder interface {
	// Hold stores an attachment for as long as a request is open.
	Hold(request string, a approve.Attachment) error
	// Release deletes the attachments that a request still holds.
	Release(request string) error
}

// An Enqueuer queues notifications, in the transaction of what they tell of.
type Enqueuer interface {
	// Enqueue adds a message for the channel that its ID names, and drops the oldest of that channel and rank beyond most.
	Enqueue(m Sealed, rank, most int) error
}

// Requests keeps the questions put to owners.
type Requests struct {
	requestsReader
	Writer[RequestsTx]
}

type requestsReader interface {
	// Request returns a request, open or closed.
	Request(id string) (Sealed, error)
	OpenRequests() ([]Sealed, error)
}

// A RequestsTx writes requests.
type RequestsTx interface {
	Holder
	Enqueuer
	// PutRequest stores or replaces a request. closed is zero while it is open.
	PutRequest(r Sealed, closed time.Time) error
	ForgetRequests(closedBefore time.Time) error
}

// Activity keeps the activity log.
type Activity struct {
	activityReader
	Writer[ActivityTx]
}

type activityReader interface {
	Snapshots
	// ActivityFrom returns up to limit rows from a position on, oldest first.
	ActivityFrom(position int64, limit int) ([]ActivityRow, error)
	// ActivityBefore returns up to limit rows before a position, newest first.
	ActivityBefore(position int64, limit int) ([]ActivityRow, error)
	// Scrub removes the copies that the database keeps of erased rows.
	Scrub() error
}

// An ActivityTx writes the activity log.
type ActivityTx interface {
	// Holder lets the log find out whether the disk has room.
	Holder
	// AppendActivity fails if the position is taken.
	AppendActivity(ActivityRow) error
	PutAnchor(chain.Anchor) error
	// EraseActivity deletes the rows before a position.
	EraseActivity(before int64) error
}

// Outbox keeps the notifications that wait, and how each channel is doing.
type Outbox struct {
	outboxReader
	Writer[OutboxTx]
}

type outboxReader interface {
	Channels() ([]Sealed, error)
	// Queue returns a channel's messages, oldest first.
	Queue(channel string) ([]Queued, error)
	// Backlog counts each channel's messages. It first waits for a write in
	// progress, so a caller who is woken from inside one sees what that wrote.
	Backlog() (map[string]int, error)
}

// An OutboxTx writes the outbox.
type OutboxTx interface {
	Enqueuer
	// Dequeue ignores numbers that are gone. None is given out twice.
	Dequeue(numbers []int64) error
	PutChannel(Sealed) error
	// ForgetChannel deletes a channel's state and its messages.
	ForgetChannel(id string) error
}

// Usage keeps what teams have used of their envelopes.
type Usage struct {
	usageReader
	Writer[UsageTx]
}

type usageReader interface {
	Counts() ([]Count, error)
}

// A UsageTx writes counts.
type UsageTx interface {
	// ActivityTx is here since a count is saved with the record of its action.
	ActivityTx
	PutCount(Count) error
	ForgetCounts(updatedBefore time.Time) error
}

// Runs keeps the runs that have not ended.
type Runs struct {
	runsReader
	Writer[RunsTx]
}

type runsReader interface {
	Runs() ([]Sealed, error)
}

// A RunsTx writes runs.
type RunsTx interface {
	PutRun(Sealed) error
	ForgetRun(id string) error
}

// Reports keeps what machines have reported of each agent session.
type Reports struct {
	reportsReader
	Writer[ReportsTx]
}

type reportsReader interface {
	Report(id string) (Sealed, error)
	// Reports returns up to limit of those updated at or after a time, newest first.
	Reports(updatedSince time.Time, limit int) ([]Sealed, error)
}

// A ReportsTx writes reports.
type ReportsTx interface {
	// PutReport stores or replaces a report.
	PutReport(r Sealed, updated time.Time) error
	ForgetReports(updatedBefore time.Time) error
}

// KeyUses keeps when each passkey last signed.
type KeyUses struct {
	keyUsesReader
	Writer[KeyUsesTx]
}

type keyUsesReader interface {
	KeyUses() (map[string]KeyUse, error)
}

// A KeyUsesTx writes passkeys' last uses.
type KeyUsesTx interface {
	NoteUse(key string, use KeyUse) error
}
