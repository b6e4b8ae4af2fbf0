package outbox

import (
	"context"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// Send makes one attempt, within a time limit of its own, to the address that an owner
// signed. It returns nil if the message was taken. It is called from many goroutines.
type Send func(ctx context.Context, address approve.Attachment, m Message) *Undelivered

// Undelivered is a failed attempt.
type Undelivered struct {
	// Cause is shown to machines, so it must not hold the destination's secrets.
	Cause string
	// Gone ends the channel, and TooLarge asks for a shorter message. Anything else is retried.
	Gone, TooLarge bool
	RetryAfter     time.Duration
}

const (
	webhook = "webhook"
	// partingAttempts is how often a removed channel is tried before it is forgotten.
	partingAttempts = 5
)

// Run delivers until ctx ends. It holds no lock meanwhile, so a slow channel delays no call.
func (o *Outbox) Run(ctx context.Context) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	for o.send != nil && ctx.Err() == nil {
		workers.Wait(ctx, o.Dispatch(ctx, attempts.Go), o.wake, nil)
	}
}

// Dispatch starts an attempt on each channel that is due, and returns how long to sleep.
func (o *Outbox) Dispatch(ctx context.Context, start func(attempt func())) time.Duration {
	sleep := time.Minute // timers stand still while a laptop sleeps
	// Listed first: a channel is only marked as removed once its last message is stored.
	channels := o.all()
	backlog, err := o.store.Backlog()
	if err != nil {
		o.ledger.Log().Warn("the outbox cannot be read", "error", err)
		return sleep
	}
	for _, c := range channels {
		switch wait := c.Next.Sub(o.ledger.Now()); {
		case c.busy:
		case c.Removed && (backlog[c.ID()] == 0 || c.Failures >= partingAttempts):
			o.forget(c.ID())
		case backlog[c.ID()] == 0:
		case wait > 0:
			sleep = min(sleep, wait)
		default:
			o.alter(c.ID(), func(c *Channel) { c.busy = true })
			start(func() {
				defer o.wake.Ring()
				defer o.alter(c.ID(), func(c *Channel) { c.busy = false })
				o.attempt(ctx, c)
			})
		}
	}
	return sleep
}

func (o *Outbox) alter(id string, change func(*Channel)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if c := o.channels[id]; c != nil {
		change(c)
	}
}

func (o *Outbox) forget(id string) {
	o.mu.Lock()
	c := o.channels[id]
	removed := c != nil && c.Removed
	if removed {
		delete(o.channels, id)
	}
	if o.mu.Unlock(); !removed {
		return
	}
	if err := o.store.WriteLight(func(tx store.OutboxTx) error { return tx.ForgetChannel(id) }); err != nil {
		o.ledger.Log().Warn("a removed channel was not deleted", "error", err)
	}
}

// attempt sends what waits for a channel: all of it in one message to a phone,
// and one event at a time to a webhook, whose receiver is a program.
func (o *Outbox) attempt(ctx context.Context, c Channel) {
	messages, numbers, done, err := o.queueOf(c)
	if err == nil && len(messages) > 0 {
		if c.Type == webhook && !c.Gone {
			// Taking turns keeps one message that is always rejected from blocking the rest.
			i := c.Failures % len(messages)
			messages, numbers = messages[i:i+1], numbers[i:i+1]
		}
		if c.Gone || o.deliver(ctx, c, merge(messages)) {
			done = append(done, numbers...)
		}
	}
	if err == nil {
		err = o.store.WriteLight(func(tx store.OutboxTx) error {
			if err := tx.Dequeue(done); err != nil {
				return err
			}
			return o.saveChannels(tx)
		})
	}
	if err != nil {
		// The same messages would go out again at once, and without end.
		o.ledger.Log().Warn("the outbox cannot be updated", "error", err)
		o.alter(c.ID(), func(c *Channel) { c.Next = o.ledger.Now().Add(10 * time.Minute) })
	}
}

// queueOf returns a channel's messages with their numbers, and the numbers of those that are too old or forged.
func (o *Outbox) queueOf(c Channel) (messages []Message, numbers, dropped []int64, err error) {
	rows, err := o.store.Queue(c.ID())
	for _, row := range rows {
		var m Message
		if !o.unseal("message", row.Sealed, &m) || o.ledger.Now().Sub(m.Time) > life {
			dropped = append(dropped, row.Number)
			continue
		}
		messages, numbers = append(messages, m), append(numbers, row.Number)
	}
	return messages, numbers, dropped, err
}

// deliver makes one attempt and notes how it went.
func (o *Outbox) deliver(ctx context.Context, c Channel, m Message) (taken bool) {
	var failure *Undelivered
	if address, err := o.ledger.Attachment(c.Target); err != nil {
		failure = &Undelivered{Cause: err.Error()}
	} else if failure = o.send(ctx, address, m); failure != nil && failure.TooLarge {
		failure = o.send(ctx, address, shrink(m))
	}
	if failure != nil && ctx.Err() != nil {
		return false // the verifier is stopping, which is not the channel's fault
	}
	o.alter(c.ID(), func(c *Channel) { c.note(failure, o.ledger.Now()) })
	// An open page shows how each channel fares. The same failure again is no news.
	if failure == nil || failure.Cause != c.Error {
		o.ledger.Update((*ledger.Update).Revise)
	}
	if failure == nil {
		return true
	}
	o.ledger.Log().Warn("a notification was not delivered", "channel", c.Name, "cause", failure.Cause)
	if failure.Gone && !c.Gone && !c.Removed {
		o.ledger.View(func(v *ledger.View) { o.Tell(v, channelGone(c.Name)) })
	}
	return false
}

func (c *Channel) note(failure *Undelivered, now time.Time) {
	if failure == nil {
		c.Gone, c.Delivered, c.Failures, c.Error, c.Since, c.Next = false, now, 0, "", time.Time{}, now
		if c.Type != webhook {
			c.Next = now.Add(gap)
		}
		return
	}
	if c.Failures++; c.Failures == 1 {
		c.Since = now
	}
	c.Gone, c.Error, c.Next = c.Gone || failure.Gone, failure.Cause, now.Add(backOff(c.Failures, failure.RetryAfter))
	if c.Gone {
		c.Next = now
	}
}

// Test sends a message at once, past the queue. The channels then say how each took it.
func (o *Outbox) Test(ctx context.Context, channels []Channel, asker approve.Asker) error {
	var m Message
	o.ledger.View(func(v *ledger.View) { m = o.stamped(v, test(v.Authority(), asker), v.Head()) })
	var sending sync.WaitGroup
	for _, c := range channels {
		sending.Go(func() { o.deliver(ctx, c, m) })
	}
	sending.Wait()
	defer o.wake.Ring()
	if err := o.store.WriteLight(o.saveChannels); err != nil {
		return ledger.NotWritten(err)
	}
	return nil
}
