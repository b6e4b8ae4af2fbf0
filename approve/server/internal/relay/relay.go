// Package relay is the verifier's side of a page apart. It dials out to an ntfy server, opens
// the letters that pages post there, and hands their calls to the same handlers as any other.
package relay

import (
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
		config: c, ntfy: ntfy.New(c.URL), gate: newGate(c.Now), ration: newRation(), journal: openJournal(c.Files, c.Log, c.Now()),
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
	var backlog []arrival
	err := r.ntfy.Waiting(connection, topic, *since, func(m ntfy.Message) {
		if a, ok := r.receive(connection, m, since); ok {
			backlog = append(backlog[max(0, len(backlog)+1-maxBacklog):], a)
		}
	})
	if err != nil {
		return err
	}
	caughtUp()
	// A page's newest letter makes its older ones needless.
	for _, a := range slices.Backward(backlog) {
		r.dispatch(ctx, a)
	}
	opened := func() {
		r.health.listening(nil)
		r.recount.Ring()
	}
	return r.ntfy.Listen(connection, topic, *since, opened, func(m ntfy.Message) {
		if a, ok := r.receive(connection, m, since); ok {
			r.dispatch(ctx, a)
		}
	})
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
