package verifier

import (
	"context"
	"crypto/ecdsa"
	"time"

	"example.com/assent/approve/api"
)

// Package server gives these four types their public names. They are declared
// here because a type's identity, which includes its package, is promised.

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
