// Package relay is the verifier's side of a page apart. It dials out to an ntfy server, opens
// the letters that pages post there, and hands their calls to the same handlers as any other.
package relay

import (
	"cmp"
	"context"
	"crypto/hpke"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/approve/server/internal/relay/ntfy"
)

const (
	firstRetry = 250 * time.Millisecond
	lastRetry  = 30 * time.Second
	// maxBacklog is how many of the newest waiting letters are answered. Every revocation is recorded.
	maxBacklog = 256
	// Anyone who has seen a link can post attachments, and each takes a request to fetch.
	fetchBurst    = 20
	fetchInterval = 30 * time.Second
)

// A Verifier answers calls at once, long polls too.
type Verifier interface {
	http.Handler
	// SignedIn says whose session a token is, or "".
	SignedIn(token string) (person string, owner bool)
	Recorded(statement approve.ID) bool
	// Changed is closed at the next change. It returns once the ledger is verified.
	Changed() <-chan struct{}
}

// Config is what a relay is made with.
type Config struct {
	// URL is the ntfy server's.
	URL      string
	Key      hpke.PrivateKey
	Verifier Verifier
	Files    ledger.Files
	Log      *slog.Logger
	Now      func() time.Time
	// Shared is set if other verifiers, with other files, take turns at the same key.
	Shared bool
}

// A Relay carries the page's calls.
type Relay struct {
	config  Config
	ntfy    *ntfy.Client
	gate    *gate
	ration  *ration
	journal *journal
	pages   pages
	health  health
	fetches *rate.Limiter
	recount workers.Bell
	jobs    sync.WaitGroup
}

// New returns a relay that holds back every yes until [Relay.Run] has read what waits.
func New(c Config) *Relay {
	return &Relay{
		config: c, ntfy: ntfy.New(c.URL), gate: newGate(c.Now), ration: newRation(), journal: openJournal(c.Files, c.Log, c.Now(), c.Shared),
		health: health{log: c.Log}, fetches: rate.NewLimiter(rate.Every(fetchInterval), fetchBurst), recount: workers.NewBell(),
	}
}

// CatchUp returns once the revocations that waited for a start or a waking are in
// force, or after five seconds. At any other time it returns at once.
func (r *Relay) CatchUp(ctx context.Context) error { return r.gate.wait(ctx) }

// Run listens until ctx ends.
func (r *Relay) Run(ctx context.Context) {
	defer r.jobs.Wait()
	r.config.Verifier.Changed()
	r.gate.start()
	r.jobs.Go(func() { workers.Repeat(ctx, beat, nil, func() { r.gate.notice() }) })
	r.jobs.Go(func() { r.keepCount(ctx) })
	since, retry := "all", firstRetry
	for ctx.Err() == nil {
		connection, hangUp, caughtUp := r.gate.connect(ctx)
		began := time.Now()
		err := r.listen(ctx, connection, &since, caughtUp)
		if connection.Err() == nil {
			r.health.listening(err)
			if time.Since(began) > lastRetry {
				retry = firstRetry
			}
			workers.Wait(connection, retry, nil, nil)
		}
		if retry = min(2*retry, lastRetry); connection.Err() != nil {
			retry = firstRetry
		}
		hangUp()
	}
}

// listen records the revocations that wait before it turns to anything else.
func (r *Relay) listen(ctx, connection context.Context, since *string, caughtUp func()) error {
	topic := Topic(r.config.Key.PublicKey().Bytes())
	backlog, err := r.readWaiting(connection, topic, since)
	if err != nil {
		return err
	}
	caughtUp()
	// Until then, a page that is told to send again would be late again.
	now := r.config.Now()
	workers.Wait(connection, r.journal.begins(now).Sub(now), nil, nil)
	// A page's newest letter makes its older ones needless.
	for _, a := range slices.Backward(backlog) {
		r.dispatch(ctx, a)
	}
	opened := func() {
		r.health.listening(nil)
		r.recount.Ring()
	}
	return r.ntfy.Listen(connection, topic, *since, opened, func(m ntfy.Message) {
		a, ok := r.receive(connection, m)
		if connection.Err() == nil {
			*since = m.ID
		}
		if ok {
			r.dispatch(ctx, a)
		}
	})
}

// readWaiting fetches attachments last, so that a stranger's cannot keep a plain revocation beyond the gate's bound.
func (r *Relay) readWaiting(ctx context.Context, topic string, since *string) (backlog []arrival, err error) {
	take := func(m ntfy.Message) {
		if a, ok := r.receive(ctx, m); ok {
			backlog = append(backlog[max(0, len(backlog)+1-maxBacklog):], a)
		}
	}
	var attached []ntfy.Message
	last := *since
	err = r.ntfy.Waiting(ctx, topic, last, func(m ntfy.Message) {
		if last = m.ID; m.Attachment == nil {
			take(m)
		} else {
			attached = append(attached[max(0, len(attached)+1-fetchBurst):], m)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, m := range attached {
		take(m)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	*since = last
	slices.SortStableFunc(backlog, func(a, b arrival) int { return cmp.Compare(a.Order, b.Order) })
	return backlog, nil
}

// keepCount asks the relay what is left of the day, at most once a minute and only when something happened.
func (r *Relay) keepCount(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.recount:
		}
		if allowed, used, err := r.ntfy.Allowance(ctx); err == nil && allowed > 0 {
			r.ration.learn(r.config.Now(), allowed, used)
		}
		workers.Wait(ctx, time.Minute, nil, nil)
	}
}
