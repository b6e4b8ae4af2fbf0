package verifier

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"fmt"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/store"
)

// Deliver makes the courier, given the key that the page's push subscriptions are for.
type Deliver func(pushKey *ecdsa.PrivateKey) Courier

// A Courier speaks the channels' protocols. It is called from many goroutines.
type Courier interface {
	// Check says what keeps a destination from being used, without contacting it.
	Check(api.Destination) error
	// Send makes one attempt, within a time limit of its own. It returns nil if the message was taken.
	Send(context.Context, api.Destination, Notification) *Undelivered
}

// A Notification is what a courier sends.
type Notification struct {
	ID, Event, Title, Body, Link, Head string
	Time                               time.Time
	Urgent                             bool
}

// Undelivered is a failed attempt.
type Undelivered struct {
	// Cause is shown to machines, so it must not hold the destination's secrets.
	Cause string
	// Gone ends the channel, and TooLarge asks for a shorter message. Anything else is retried.
	Gone, TooLarge bool
	RetryAfter     time.Duration
}

const (
	channelWebhook = "webhook"
	channelPush    = "push"
	// partingAttempts is how often a removed channel is tried before it is forgotten.
	partingAttempts = 5
)

// Nothing in this file needs the verifier's lock, so a slow channel delays no call.

func (v *Verifier) startDelivery() error {
	key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), mac(v.keys.Secret, "push"))
	if err != nil {
		return err
	}
	if v.outbox.pushKey, err = key.PublicKey.Bytes(); err != nil || v.config.Deliver == nil {
		return err
	}
	v.outbox.courier = v.config.Deliver(key)
	v.background.Go(v.keepDelivering)
	return nil
}

func (v *Verifier) deliverSoon() {
	select {
	case v.outbox.wake <- struct{}{}:
	default:
	}
}

func (v *Verifier) keepDelivering() {
	for {
		timer := time.NewTimer(v.dispatch())
		select {
		case <-v.ctx.Done():
			return
		case <-v.outbox.wake:
		case <-timer.C:
		}
	}
}

// dispatch starts an attempt on each channel that is due, and returns how long to sleep.
func (v *Verifier) dispatch() time.Duration {
	sleep := time.Minute // timers stand still while a laptop sleeps
	// Listed first: a channel is only marked as removed once its last message is stored.
	channels := v.outbox.listChannels()
	backlog, err := v.store.Backlog()
	if err != nil {
		v.config.Log.Warn("the outbox cannot be read", "error", err)
		return sleep
	}
	for _, c := range channels {
		switch wait := c.Next.Sub(v.now()); {
		case c.busy:
		case c.Removed && (backlog[c.id()] == 0 || c.Failures >= partingAttempts):
			v.forgetChannel(c.id())
		case backlog[c.id()] == 0:
		case wait > 0:
			sleep = min(sleep, wait)
		default:
			v.outbox.alter(c.id(), func(c *channel) { c.busy = true })
			v.background.Go(func() {
				defer v.deliverSoon()
				defer v.outbox.alter(c.id(), func(c *channel) { c.busy = false })
				v.attempt(c)
			})
		}
	}
	return sleep
}

func (o *outboxState) alter(id string, change func(*channel)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if c := o.channels[id]; c != nil {
		change(c)
	}
}

func (v *Verifier) forgetChannel(id string) {
	v.outbox.mu.Lock()
	c := v.outbox.channels[id]
	removed := c != nil && c.Removed
	if removed {
		delete(v.outbox.channels, id)
	}
	v.outbox.mu.Unlock()
	if !removed {
		return
	}
	if err := v.store.WriteLight(func(tx store.Tx) error { return tx.ForgetChannel(id) }); err != nil {
		v.config.Log.Warn("a removed channel was not deleted", "error", err)
	}
}

// attempt sends what waits for a channel: all of it in one message to a phone,
// and one event at a time to a webhook, whose receiver is a program.
func (v *Verifier) attempt(c channel) {
	messages, ids, done, err := v.queueOf(c)
	if err == nil && len(messages) > 0 {
		if c.Type == channelWebhook && !c.Gone {
			// Taking turns keeps one message that is always rejected from blocking the rest.
			i := c.Failures % len(messages)
			messages, ids = messages[i:i+1], ids[i:i+1]
		}
		if c.Gone || v.sendTo(c, outbox.Fold(messages)) == nil {
			done = append(done, ids...)
		}
	}
	if err == nil {
		err = v.store.WriteLight(func(tx store.Tx) error {
			if err := tx.Dequeue(done); err != nil {
				return err
			}
			return v.saveChannels(tx)
		})
	}
	if err != nil {
		// The same messages would go out again at once, and without end.
		v.config.Log.Warn("the outbox cannot be updated", "error", err)
		v.outbox.alter(c.id(), func(c *channel) { c.Next = v.now().Add(10 * time.Minute) })
	}
}

// queueOf returns a channel's messages with their rows, and the rows that are too old or forged.
func (v *Verifier) queueOf(c channel) (messages []outbox.Message, ids, dropped []int64, err error) {
	rows, err := v.store.Queue(c.id())
	for _, row := range rows {
		var m outbox.Message
		if !v.unseal("message", row, &m) || v.now().Sub(m.Time) > outbox.Life {
			dropped = append(dropped, row.ID)
			continue
		}
		messages, ids = append(messages, m), append(ids, row.ID)
	}
	return messages, ids, dropped, err
}

// sendTo makes one attempt and notes how it went.
func (v *Verifier) sendTo(c channel, m outbox.Message) *Undelivered {
	var to api.Destination
	var failure *Undelivered
	if err := v.attachedJSON(c.Target, &to); err != nil {
		failure = &Undelivered{Cause: err.Error()}
	} else if failure = v.outbox.courier.Send(v.ctx, to, notificationOf(m)); failure != nil && failure.TooLarge {
		failure = v.outbox.courier.Send(v.ctx, to, notificationOf(outbox.Shrink(m)))
	}
	if failure != nil && v.ctx.Err() != nil {
		return failure // the verifier is stopping, which is not the channel's fault
	}
	v.outbox.alter(c.id(), func(c *channel) { c.note(failure, v.now()) })
	if failure != nil {
		v.config.Log.Warn("a notification was not delivered", "channel", c.Name, "cause", failure.Cause)
	}
	if failure != nil && failure.Gone && !c.Gone && !c.Removed {
		v.mu.RLock()
		defer v.mu.RUnlock()
		v.warn(notice{Event: eventChannelGone, Text: fmt.Sprintf("Its receiver has ended the channel “%s”. Nothing more is sent there.", c.Name)})
	}
	return failure
}

func notificationOf(m outbox.Message) Notification {
	return Notification{
		ID: m.ID, Event: m.Event, Title: m.Title, Body: m.Body, Link: m.Origin + m.Path, Head: m.Head, Time: m.Time, Urgent: m.Rank > outbox.News,
	}
}

func (c *channel) note(failure *Undelivered, now time.Time) {
	if failure == nil {
		c.Gone, c.Delivered, c.Failures, c.Error, c.Since, c.Next = false, now, 0, "", time.Time{}, now
		if c.Type != channelWebhook {
			c.Next = now.Add(outbox.Gap)
		}
		return
	}
	if c.Failures++; c.Failures == 1 {
		c.Since = now
	}
	c.Gone, c.Error, c.Next = c.Gone || failure.Gone, failure.Cause, now.Add(outbox.Wait(c.Failures, failure.RetryAfter))
	if c.Gone {
		c.Next = now
	}
}
