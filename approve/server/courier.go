package server

import (
	"context"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/strict"
	"example.com/assent/approve/internal/verifier"
)

type (
	// Deliver makes the courier, given the key that the page's push subscriptions are for.
	Deliver = verifier.Deliver
	// A Courier checks a destination, and makes one attempt to send to it.
	Courier = verifier.Courier
	// A Notification is what a courier sends.
	Notification = verifier.Notification
	// Undelivered is a courier's failed attempt.
	Undelivered = verifier.Undelivered
)

func sendBy(courier Courier, site shown.Site) outbox.Send {
	return func(ctx context.Context, address approve.Attachment, m outbox.Message) *outbox.Undelivered {
		var to api.Destination
		if err := strict.Unmarshal(address.Data, &to); err != nil {
			return &outbox.Undelivered{Cause: "the channel's address cannot be read"}
		}
		return (*outbox.Undelivered)(courier.Send(ctx, to, Notification{
			ID: m.ID, Event: m.Event, Title: m.Title, Body: m.Body, Link: site.Link(m.Origin, m.Path, ""), Head: m.Head, Time: m.Time, Urgent: m.Rank > outbox.News,
		}))
	}
}
