// Package outbox tells owners what happened, through the channels that they signed.
// A message is stored with the event that it tells of, and tried until it is taken.
package outbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// maxQueued bounds a channel's messages of each rank, so that requests never push out an alarm.
const maxQueued = 1000

// An Outbox is safe for concurrent use.
type Outbox struct {
	ledger *ledger.Ledger
	store  store.Outbox
	origin string
	send   Send
	wake   workers.Bell

	// mu is taken last: after the ledger's lock, and inside a transaction.
	mu       sync.Mutex
	channels map[string]*Channel // by id
}

// A Channel is how delivery to one destination is going. It is stored as JSON.
type Channel struct {
	// Target names the attachment with its address.
	Target approve.Digest `json:"target"`
	Name   string         `json:"name"`
	Type   string         `json:"type"`
	Added  time.Time      `json:"added"`
	// Removed is set while its last messages, that of its removal among them, go out.
	Removed   bool      `json:"removed,omitempty"`
	Gone      bool      `json:"gone,omitempty"`
	Delivered time.Time `json:"delivered,omitzero"`
	Failures  int       `json:"failures,omitempty"`
	Error     string    `json:"error,omitempty"`
	Since     time.Time `json:"since,omitzero"`
	Next      time.Time `json:"next,omitzero"`

	busy bool
}

// ID is the channel's key in [Outbox.Backlog].
func (c Channel) ID() string { return c.Target.String() }

// New returns an outbox whose links lead to the page at origin. Without send, messages wait.
func New(l *ledger.Ledger, records store.Outbox, origin string, send Send) *Outbox {
	o := &Outbox{ledger: l, store: records, origin: origin, send: send, wake: workers.NewBell(), channels: map[string]*Channel{}}
	l.Listen(ledger.Listener{
		Appending: o.enqueueEntry,
		Appended: func(u *ledger.Update, e *fold.Entry) {
			if e.Kind == fold.KindClock {
				for _, c := range o.all() {
					o.alter(c.ID(), func(c *Channel) { c.Next = time.Time{} })
				}
			}
			if e.IsStep() || e.Kind == fold.KindClock || e.Kind == fold.KindChannelAdd || e.Kind == fold.KindChannelRemove {
				o.followChannels(u.View)
			}
		},
		Failed: func(v *ledger.View, fault error) {
			o.Tell(v, Unverifiable("The verifier refuses everything: "+fault.Error()+"."))
		},
	})
	return o
}

// Start reads the stored channels. A damaged ledger cannot say whom to tell of its damage, but they can.
func (o *Outbox) Start(u *ledger.Update) error {
	rows, err := o.store.Channels()
	if err != nil {
		return err
	}
	o.mu.Lock()
	for _, row := range rows {
		if c := new(Channel); o.unseal("channel", row, c) && o.channels[c.ID()] == nil {
			o.channels[c.ID()] = c
		}
	}
	o.mu.Unlock()
	if u.Loaded() {
		o.followChannels(u.View)
	}
	return nil
}

// Signed returns the channels that the ledger holds, by name.
func Signed(state *fold.State) map[string]*fold.Grant {
	signed := map[string]*fold.Grant{}
	for _, newest := range state.Newest(func(g *fold.Grant) bool { return g.Subjects[0].Type == fold.SubjectChannel }) {
		name := newest.Subjects[0].Name
		g := state.Setting(fold.SubjectChannel, name)
		if g == nil || g.Kind() != fold.KindChannelAdd {
			continue
		}
		person := g.Value.(*fold.ChannelAdd).Person
		if _, present := state.Authority().Person(person); present || person == "" {
			signed[name] = g
		}
	}
	return signed
}

// followChannels brings the channels in line with the ledger.
func (o *Outbox) followChannels(v *ledger.View) {
	signed := Signed(v.State)
	o.mu.Lock()
	for _, c := range o.channels {
		c.Removed = true
	}
	for name, g := range signed {
		added := g.Value.(*fold.ChannelAdd)
		id := added.Target.String()
		if o.channels[id] == nil {
			o.channels[id] = &Channel{Target: added.Target, Name: name, Type: added.Type, Added: v.Eras().Real(g.Time)}
		}
		o.channels[id].Removed = false
	}
	o.mu.Unlock()
	if err := o.store.WriteLight(o.saveChannels); err != nil {
		o.ledger.Log().Warn("the state of the channels was not written", "error", err)
	}
	o.wake.Ring()
}

func (o *Outbox) all() (channels []Channel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, c := range o.channels {
		channels = append(channels, *c)
	}
	return channels
}

// Channels returns the channel with a name, or without one all of them.
func (o *Outbox) Channels(name string) []Channel {
	channels := slices.DeleteFunc(o.all(), func(c Channel) bool { return c.Removed || name != "" && c.Name != name })
	slices.SortFunc(channels, func(a, b Channel) int { return cmp.Compare(a.Name, b.Name) })
	return channels
}

// Backlog counts the messages that wait for each channel.
func (o *Outbox) Backlog() (map[string]int, error) { return o.store.Backlog() }

func (o *Outbox) saveChannels(tx store.OutboxTx) error {
	for _, c := range o.all() {
		row, err := o.seal("channel", c.ID(), c)
		if err == nil {
			err = tx.PutChannel(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Tell queues a message about something that comes with no write of its own.
func (o *Outbox) Tell(v *ledger.View, m Message) {
	if err := o.store.WriteLight(func(tx store.OutboxTx) error { return o.Enqueue(v, tx, m) }); err != nil {
		o.ledger.Log().Error("the owner could not be told", "text", m.Body, "error", err)
	}
}

// Enqueue queues a message for every channel, in the transaction that records its event.
func (o *Outbox) Enqueue(v *ledger.View, tx store.Enqueuer, m Message) error {
	return o.enqueue(tx, o.recipients(), o.stamped(v, m, v.Head()))
}

func (o *Outbox) enqueueEntry(v *ledger.View, tx store.Enqueuer, e *fold.Entry, next approve.Head) error {
	recipients := o.recipients()
	if e.Kind == fold.KindChannelAdd {
		recipients = append(recipients, e.Value().(*fold.ChannelAdd).Target.String())
	}
	if len(recipients) == 0 {
		return nil
	}
	m, worth := aboutEntry(shown.Records{State: v.State, Title: o.ledger.Title}, e)
	if !worth {
		return nil
	}
	return o.enqueue(tx, recipients, o.stamped(v, m, next))
}

func (o *Outbox) recipients() (ids []string) {
	for _, c := range o.all() {
		if !c.Removed && !c.Gone {
			ids = append(ids, c.ID())
		}
	}
	return ids
}

func (o *Outbox) enqueue(tx store.Enqueuer, recipients []string, m Message) error {
	for _, id := range recipients {
		row, err := o.seal("message", id, m)
		if err == nil {
			err = tx.Enqueue(row, int(m.Rank), maxQueued)
		}
		if err != nil {
			return err
		}
		o.wake.Ring()
	}
	return nil
}

func (o *Outbox) stamped(v *ledger.View, m Message, head approve.Head) Message {
	m.ID, m.Time = "msg_"+seal.RandomID()+seal.RandomID(), v.Now()
	m.Origin = shown.Origin(o.origin, v.Authority().Keys())
	m.Head = fmt.Sprintf("%d:%d:%s", head.Epoch, head.Size, head.Root)
	return m
}

func (o *Outbox) seal(purpose, channel string, value any) (store.Sealed, error) {
	body, err := json.Marshal(value)
	return store.Sealed{ID: channel, Body: body, MAC: o.ledger.Secret().MAC(purpose, []byte(channel), body)}, err
}

func (o *Outbox) unseal(purpose string, row store.Sealed, into any) bool {
	return o.ledger.Secret().Made(row.MAC, purpose, []byte(row.ID), row.Body) && json.Unmarshal(row.Body, into) == nil
}
