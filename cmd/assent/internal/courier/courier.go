// Package courier hands the senders of package notify to the server.
package courier

import (
	"context"
	"crypto/ecdsa"
	"errors"
	"net/url"
	"os"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/server"
	"example.com/assent/notify"
)

// contactVariable overrides the address at which push services can reach the operator.
const contactVariable = "ASSENT_PUSH_CONTACT"

// For returns what a verifier whose page is at origin sends with.
func For(origin string) server.Deliver {
	return func(pushKey *ecdsa.PrivateKey) server.Courier {
		return courier{&notify.Sender{PushKey: pushKey, Contact: contact(os.Getenv(contactVariable), origin)}}
	}
}

// contact is never on localhost, which Apple refuses.
func contact(chosen, origin string) string {
	if strings.HasPrefix(chosen, "mailto:") || strings.HasPrefix(chosen, "https:") {
		return chosen
	} else if chosen != "" {
		return "mailto:" + chosen
	}
	if page, err := url.Parse(origin); err == nil && page.Scheme == "https" && !strings.HasSuffix(page.Hostname(), "localhost") {
		return origin
	}
	return "mailto:assent@example.com"
}

type courier struct{ sender *notify.Sender }

func (c courier) Check(to api.Destination) error { return notify.Channel(to).Check() }

func (c courier) Send(ctx context.Context, to api.Destination, n server.Notification) *server.Undelivered {
	err := c.sender.Send(ctx, notify.Channel(to), notify.Message{
		ID: n.ID, Event: n.Event, Time: n.Time, Title: n.Title, Body: n.Body, Link: n.Link, Head: n.Head, Urgent: n.Urgent,
	})
	if err == nil {
		return nil
	}
	failed := &server.Undelivered{Cause: err.Error()}
	if failure, ok := errors.AsType[*notify.Failure](err); ok {
		failed.Gone, failed.TooLarge, failed.RetryAfter = failure.Outcome == notify.Gone, failure.Outcome == notify.TooLarge, failure.RetryAfter
	}
	return failed
}
