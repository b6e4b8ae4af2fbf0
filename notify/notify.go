// Package notify delivers short messages by Web Push, ntfy and Standard Webhooks.
//
// A [Sender] makes one attempt and keeps no queue. When the attempt fails, the
// [Failure] says whether to try again, to send less, or to give the channel up.
// A channel's address is often its only secret, so no error repeats it.
package notify

import (
	"context"
	"crypto/ecdsa"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Limits on a message, in bytes. Longer text is cut; together they fit the
// 4 KiB that ntfy and push services take.
const (
	maxTitle = 200
	maxBody  = 1500
	maxLink  = 500
)

// attemptTimeout bounds one delivery when the caller's context does not end it sooner.
const attemptTimeout = 15 * time.Second

// A Message is one notification.
type Message struct {
	ID     string // the same on every attempt, so that a receiver can drop repeats
	Event  string // such as "request.opened"
	Time   time.Time
	Title  string
	Body   string
	Link   string // opened on a tap
	Head   string // the ledger's head when the event happened
	Urgent bool
}

// A Sender delivers messages. It is safe for concurrent use and must not be copied.
// The zero value sends to ntfy and webhooks.
type Sender struct {
	// PushKey is the P-256 key that Web Push subscriptions were made for.
	PushKey *ecdsa.PrivateKey
	// Contact is a mailto: or https: address by which a push service can reach
	// the operator. Apple refuses localhost and made-up domains.
	Contact string

	mu     sync.Mutex
	tokens map[string]vapidToken // by push service
}

// Send makes one attempt to deliver m. Any error is a [*Failure].
func (s *Sender) Send(ctx context.Context, to Channel, m Message) error {
	if err := to.Check(); err != nil {
		return &Failure{Outcome: Rejected, cause: err.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	request, err := s.request(ctx, to, m.tidied(), time.Now())
	if err != nil {
		return failureToBuild(err)
	}
	return post(request, to.Type)
}

func (s *Sender) request(ctx context.Context, to Channel, m Message, now time.Time) (*http.Request, error) {
	switch to.Type {
	case WebPush:
		return s.pushRequest(ctx, to, m, now)
	case Ntfy:
		return ntfyRequest(ctx, to, m)
	default:
		return webhookRequest(ctx, to, m, now)
	}
}

// tidied returns m with text that is safe in a header and on a lock screen.
func (m Message) tidied() Message {
	m.Title = plain(strings.Join(strings.Fields(m.Title), " "), maxTitle)
	m.Body = plain(m.Body, maxBody)
	if len(m.Link) > maxLink || strings.ContainsFunc(m.Link, notVisibleASCII) {
		m.Link = ""
	}
	return m
}

func notVisibleASCII(r rune) bool { return r <= ' ' || r > '~' }

// plain replaces control, invisible and direction-changing characters, and cuts
// the text to limit bytes on a character boundary.
func plain(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
	if len(text) <= limit {
		return text
	}
	const ellipsis = "…"
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

// payload is a message as JSON, for the page's service worker and for webhooks.
type payload struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Link   string `json:"link"`
	Head   string `json:"head"`
	Urgent bool   `json:"urgent"`
}

func (m Message) payload() payload {
	return payload{ID: m.ID, Title: m.Title, Body: m.Body, Link: m.Link, Head: m.Head, Urgent: m.Urgent}
}
