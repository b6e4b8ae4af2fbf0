// Package verifier puts the parts together, and has the use cases that say yes or take
// one back: proving, spending, revoking and stopping.
package verifier

import (
	"context"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/gatekeeper"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/reports"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/rounds"
	"example.com/assent/approve/internal/runs"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/workers"
)

// Config is what a verifier is made with.
type Config struct {
	Store store.Store
	Files ledger.Files
	// Follower and Tail are set for a verifier that takes over from another.
	Follower *ledger.Follower
	Tail     ledger.Tail
	// Origin is where people reach the page.
	Origin string
	// Page is the address of a page on a static host, or empty.
	Page string
	Log  *slog.Logger
	Now  func() time.Time
	// Send, if set, makes the sender of notifications, given the key that the page's push subscriptions are for.
	Send func(pushKey *ecdsa.PrivateKey, site shown.Site) outbox.Send
	// Recorded, if set, is called with each statement once it is on disk.
	Recorded func(approve.Statement)
}

// A Verifier holds one ledger, and the parts around it. Each uses only those above it.
type Verifier struct {
	Ledger     *ledger.Ledger
	Outbox     *outbox.Outbox
	Activity   *activity.Log
	Reports    *reports.Book
	Runs       *runs.Runs
	Tokens     *callers.Tokens
	SignIns    *callers.SignIns
	Requests   *requests.Inbox
	Gatekeeper *gatekeeper.Gatekeeper
	Rounds     *rounds.Keeper

	Origin  string
	Site    shown.Site
	PushKey *ecdsa.PublicKey
	// RelayKey opens the calls of a page on a static host. Its passkeys name it, so it never changes.
	RelayKey *ecdh.PrivateKey

	meter *gatekeeper.Meter
}

// New returns a verifier whose calls wait until [Verifier.Load] has run.
func New(c Config) (*Verifier, error) {
	l, err := ledger.New(ledger.Config{Store: c.Store, Files: c.Files, Now: c.Now, Log: c.Log, Follower: c.Follower, Tail: c.Tail})
	if err != nil {
		return nil, err
	}
	pushKey, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), l.Secret().MAC("push"))
	if err != nil {
		return nil, err
	}
	relayKey, err := ecdh.X25519().NewPrivateKey(l.Secret().MAC("relay"))
	if err != nil {
		return nil, err
	}
	site := shown.Site{Page: c.Page, Key: relayKey.PublicKey().Bytes()}
	var send outbox.Send
	if c.Send != nil {
		send = c.Send(pushKey, site)
	}
	if c.Recorded != nil {
		l.Listen(ledger.Listener{Appended: func(_ *ledger.Update, e *fold.Entry) { c.Recorded(e.Statement) }})
	}
	rows := store.PartsOf(c.Store)
	ver := &Verifier{Ledger: l, Origin: c.Origin, Site: site, RelayKey: relayKey, PushKey: &pushKey.PublicKey, meter: gatekeeper.NewMeter(l, rows.Usage)}
	ver.Outbox = outbox.New(l, rows.Outbox, c.Origin, send)
	ver.Activity = activity.New(activity.Config{Ledger: l, Store: rows.Activity, Write: ver.meter.Write, Broken: func(cause error) {
		l.View(func(v *ledger.View) {
			ver.Outbox.Tell(v, outbox.Unverifiable(fmt.Sprintf("The activity log does not verify: %v.", cause)))
		})
	}})
	ver.Reports = reports.New(l, rows.Reports, c.Files)
	ver.Runs = runs.New(l, rows.Runs, ver.Activity, ver.Outbox)
	ver.Tokens = callers.NewTokens(l, ver.Runs.SeatOf)
	ver.SignIns = callers.NewSignIns(ver.Tokens, rows.KeyUses)
	if c.Page != "" {
		ver.SignIns.AcceptOwnNonces(site.Key)
	}
	ver.Requests = requests.New(requests.Config{Ledger: l, Store: rows.Requests, Activity: ver.Activity, Outbox: ver.Outbox, Origin: c.Origin, Site: site, Used: ver.SignIns.NoteUse})
	ver.Gatekeeper = gatekeeper.New(gatekeeper.Config{Ledger: l, Meter: ver.meter, Requests: ver.Requests, Runs: ver.Runs, Activity: ver.Activity, Outbox: ver.Outbox})
	ver.Rounds = rounds.New(l, ver.Runs, ver.Requests, ver.Outbox)
	return ver, nil
}

// Load verifies the ledger and reads each part's rows. If that fails, every call is refused with the reason.
func (ver *Verifier) Load() {
	ver.Ledger.Load(ver.Outbox.Start, ver.Activity.Start, ver.Requests.Start, ver.meter.Start, ver.Runs.Start, ver.Rounds.Start,
		func(u *ledger.Update) error { ver.remindOfRestore(u); return nil })
}

// Run does each part's background work until ctx ends. It follows Load.
func (ver *Verifier) Run(ctx context.Context) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	for _, run := range []func(context.Context){ver.Ledger.Run, ver.Outbox.Run, ver.Activity.Run, ver.Requests.Run} {
		jobs.Go(func() { run(ctx) })
	}
	jobs.Go(func() { workers.Repeat(ctx, time.Hour, nil, ver.meter.ForgetOld) })
	jobs.Go(func() { workers.Repeat(ctx, time.Hour, nil, func() { ver.Ledger.View(ver.Reports.ForgetOld) }) })
	jobs.Go(func() { workers.Repeat(ctx, time.Minute, nil, func() { ver.Ledger.Update(ver.remindOfRestore) }) })
	workers.Repeat(ctx, time.Second, nil, ver.Tick)
}

// Tick does what has fallen due: it ends runs, closes rounds of decisions and finishes recoveries.
func (ver *Verifier) Tick() {
	ver.Ledger.Update(func(u *ledger.Update) {
		ver.Runs.Review(u)
		ver.Rounds.Advance(u)
		ver.finishRecoveries(u)
	})
}

// Records tells of what a view holds.
func (ver *Verifier) Records(v *ledger.View) shown.Records {
	return shown.Records{State: v.State, Title: ver.Ledger.Title}
}
