package verifier

import (
	"crypto/hmac"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/store"
)

// maxQueued bounds a channel's messages of each rank, so that requests never push out an alarm.
const maxQueued = 1000

type outboxState struct {
	courier Courier // nil if nothing was handed in to send with
	pushKey approve.Bytes
	wake    chan struct{}
	tests   *rate.Limiter

	// mu is taken last: after the verifier's lock, and inside a transaction.
	mu       sync.Mutex
	channels map[string]*channel // by id
}

// A channel is how delivery to one destination is going. It is stored as JSON.
type channel struct {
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

func (c *channel) id() string { return c.Target.String() }

func (v *Verifier) startOutbox() error {
	o := &v.outbox
	o.wake, o.channels, o.tests = make(chan struct{}, 1), map[string]*channel{}, rate.NewLimiter(rate.Every(testEvery), testBurst)
	rows, err := v.store.Channels()
	if err != nil {
		return err
	}
	for _, row := range rows {
		if c := new(channel); v.unseal("channel", row, c) {
			o.channels[c.id()] = c
		}
	}
	// A damaged ledger cannot say whom to tell of its damage. The stored channels can.
	if v.ledgerLoaded() {
		v.followChannels()
	}
	v.onLanded = append(v.onLanded, func(e *fold.Entry) {
		if e.IsStep() || e.Kind == fold.KindChannelAdd || e.Kind == fold.KindChannelRemove {
			v.followChannels()
		}
	})
	return v.startDelivery()
}

// signedChannels returns the channels that the ledger holds, by name.
func (v *Verifier) signedChannels() map[string]*fold.Grant {
	signed := map[string]*fold.Grant{}
	for _, newest := range v.state.Newest(func(g *fold.Grant) bool { return g.Subjects[0].Type == fold.SubjectChannel }) {
		name := newest.Subjects[0].Name
		g := v.state.Setting(fold.SubjectChannel, name)
		if g == nil || g.Kind() != fold.KindChannelAdd {
			continue
		}
		person := g.Value.(*fold.ChannelAdd).Person
		if _, present := v.state.Authority().Person(person); present || person == "" {
			signed[name] = g
		}
	}
	return signed
}

// followChannels brings the channels in line with the ledger.
func (v *Verifier) followChannels() {
	o, signed := &v.outbox, v.signedChannels()
	o.mu.Lock()
	for _, c := range o.channels {
		c.Removed = true
	}
	for name, g := range signed {
		added := g.Value.(*fold.ChannelAdd)
		id := added.Target.String()
		if o.channels[id] == nil {
			o.channels[id] = &channel{Target: added.Target, Name: name, Type: added.Type, Added: g.Time}
		}
		o.channels[id].Removed = false
	}
	o.mu.Unlock()
	if err := v.store.WriteLight(v.saveChannels); err != nil {
		v.config.Log.Warn("the state of the channels was not written", "error", err)
	}
	v.deliverSoon()
}

// listChannels returns copies of the channels.
func (o *outboxState) listChannels() []channel {
	o.mu.Lock()
	defer o.mu.Unlock()
	var list []channel
	for _, c := range o.channels {
		list = append(list, *c)
	}
	return list
}

// saveChannels needs no lock.
func (v *Verifier) saveChannels(tx store.Tx) error {
	for _, c := range v.outbox.listChannels() {
		row, err := v.seal("channel", c.id(), c)
		if err == nil {
			err = tx.PutChannel(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// announce puts a notice in the outbox of every channel, in the transaction that
// records the event. It needs at least the read lock.
func (v *Verifier) announce(tx store.Tx, n notice) error {
	var recipients []string
	for _, c := range v.outbox.listChannels() {
		if !c.Removed && !c.Gone {
			recipients = append(recipients, c.id())
		}
	}
	if n.Entry != nil && n.Entry.Kind == fold.KindChannelAdd {
		recipients = append(recipients, n.Entry.Value().(*fold.ChannelAdd).Target.String())
	}
	if len(recipients) == 0 {
		return nil
	}
	m, worth := v.wording(n)
	if !worth {
		return nil
	}
	m = v.stamped(m, n.Head)
	for _, id := range recipients {
		row, err := v.seal("message", id, m)
		if err == nil {
			err = tx.Enqueue(row, int(m.Rank), maxQueued)
		}
		if err != nil {
			return err
		}
	}
	v.deliverSoon()
	return nil
}

func (v *Verifier) stamped(m outbox.Message, head approve.Head) outbox.Message {
	m.ID, m.Time = "msg_"+randomID()+randomID(), v.now()
	m.Origin = v.originFor(v.state.Authority().Keys())
	m.Head = fmt.Sprintf("%d:%d:%s", head.Epoch, head.Size, head.Root)
	return m
}

// seal lets no one who can only edit the database speak in the verifier's name. It needs no lock.
func (v *Verifier) seal(purpose, channel string, value any) (store.Sealed, error) {
	body, err := json.Marshal(value)
	return store.Sealed{Channel: channel, Body: body, MAC: mac(v.keys.Secret, purpose, []byte(channel), body)}, err
}

func (v *Verifier) unseal(purpose string, row store.Sealed, into any) bool {
	return hmac.Equal(row.MAC, mac(v.keys.Secret, purpose, []byte(row.Channel), row.Body)) && json.Unmarshal(row.Body, into) == nil
}
