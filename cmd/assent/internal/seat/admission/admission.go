// Package admission asks the verifier about a run's connections. Connections to one host
// share one question, and end when the yes behind them does.
package admission

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/grants"
)

const (
	// maxWait is less than agent programs give a command, so that the agent hears why it waited.
	maxWait = 100 * time.Second
	// recheck is how late an open connection hears of a revocation.
	recheck = 500 * time.Millisecond
	// quiet keeps a program that tries again from putting a declined question at once.
	quiet = time.Minute
	// maxHosts bounds the hosts that are remembered. One that is forgotten is logged again.
	maxHosts = 4096
)

// A Verifier is a client with the seat's token.
type Verifier interface {
	Check(context.Context, api.Check) (api.Verdict, error)
	Wait(context.Context, api.Request, func(api.Request)) (api.Request, error)
	Withdraw(context.Context, api.Request) (api.Request, error)
}

// A Door admits the connections of one run.
type Door struct {
	verifier Verifier
	folder   string
	announce func(target string, request api.Request)
	run      context.Context //nolint:containedctx // questions and watches last as long as the run
	end      context.CancelFunc
	busy     sync.WaitGroup

	mu    sync.Mutex
	hosts map[grants.Action]*host
}

// A host is what is known of one destination.
type host struct {
	inquiry *inquiry // nil unless the verifier is being asked
	logged  bool     // the log has a lasting yes
	pass    *pass    // nil unless connections are open under a lasting yes

	declined   error
	declinedAt time.Time
}

type inquiry struct {
	waiting int
	done    chan struct{}
	once    bool
	err     error
}

type pass struct {
	valid context.Context //nolint:containedctx // it is what connections are handed
	end   context.CancelFunc
	open  int
}

// New returns the door of a run that works in folder. announce is told of each request to the owner.
func New(ctx context.Context, verifier Verifier, folder string, announce func(target string, request api.Request)) *Door {
	d := &Door{verifier: verifier, folder: folder, announce: announce, hosts: map[grants.Action]*host{}}
	d.run, d.end = context.WithCancel(ctx)
	return d
}

// Close ends all connections, and withdraws the requests that still wait.
func (d *Door) Close() {
	d.mu.Lock()
	d.end()
	d.mu.Unlock()
	d.busy.Wait()
}

// Admit waits for a yes to a connection. That must end when valid does, and then call release.
func (d *Door) Admit(ctx context.Context, kind grants.Kind, target string) (valid context.Context, release func(), err error) {
	action := grants.Action{Kind: kind, Target: target, Dir: d.folder}
	h, asked, err := d.join(action)
	if err != nil {
		return nil, nil, err
	}
	select {
	case <-asked.done:
		err = asked.err
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(maxWait):
		err = approve.Unsigned.Refuse("The request stays open, so try again later.", "the owner has not yet answered whether %s may be reached", target)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch asked.waiting--; {
	case err != nil:
		return nil, nil, err
	case asked.once || d.run.Err() != nil:
		return d.run, func() {}, d.run.Err()
	case h.pass == nil || h.pass.valid.Err() != nil:
		p := &pass{}
		p.valid, p.end = context.WithCancel(d.run)
		h.pass = p
		d.busy.Go(func() { d.watch(action, p) })
	}
	p := h.pass
	p.open++
	return p.valid, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if p.open--; p.open == 0 {
			p.end()
		}
	}, nil
}

// join adds a connection to the host's inquiry, which it starts if there is none.
func (d *Door) join(action grants.Action) (*host, *inquiry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.run.Err(); err != nil {
		return nil, nil, err
	}
	if len(d.hosts) >= maxHosts {
		maps.DeleteFunc(d.hosts, func(_ grants.Action, h *host) bool { return h.inquiry == nil })
	}
	h := d.hosts[action]
	if h == nil {
		h = &host{}
		d.hosts[action] = h
	}
	if h.inquiry == nil {
		asked, known := &inquiry{done: make(chan struct{})}, *h
		h.inquiry = asked
		d.busy.Go(func() {
			once, err := d.inquire(action, asked, known)
			d.mu.Lock()
			defer d.mu.Unlock()
			if refusedAs(err, approve.Declined) && !errors.Is(err, h.declined) {
				err = approve.Declined.Refuse("Go on without it, or try again in a minute.", "the owner said no to %s: %v", action.Target, said(err))
				h.declined, h.declinedAt = err, time.Now()
			}
			h.inquiry, h.logged, asked.once, asked.err = nil, err == nil && !once, once, err
			close(asked.done)
		})
	}
	h.inquiry.waiting++
	return h, h.inquiry, nil
}

// inquire reports whether the yes is for one use. A lasting one is logged and counted only at its first connection.
func (d *Door) inquire(action grants.Action, asked *inquiry, known host) (once bool, err error) {
	declined := time.Since(known.declinedAt) < quiet
	if known.logged || declined {
		switch verdict, err := d.check(d.run, action, true); {
		case err != nil:
			return false, err
		case known.logged && verdict.Status == api.Allowed && !verdict.Once:
			return false, nil
		case declined && verdict.Status == api.Ask:
			return false, known.declined
		}
	}
	for {
		verdict, err := d.check(d.run, action, false)
		switch {
		case err != nil:
			return false, err
		case verdict.Status == api.Allowed:
			return verdict.Once, nil
		case verdict.Status == api.Refused:
			return false, verdict.Err()
		case verdict.Status != api.Ask || verdict.Request == nil:
			return false, approve.Unverifiable.Refuse("Use the same version of Assent on both sides.", "the verifier's answer %q is not understood", verdict.Status)
		}
		if err := d.await(action.Target, *verdict.Request); err != nil {
			return false, err
		}
		d.mu.Lock()
		abandoned := asked.waiting == 0
		d.mu.Unlock()
		if abandoned { // a yes for one use is kept for the next connection
			return false, approve.Unsigned.Refuse("Try again.", "the owner has only just answered")
		}
	}
}

func (d *Door) await(target string, request api.Request) error {
	d.announce(target, request)
	_, err := d.verifier.Wait(d.run, request, nil)
	if d.run.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(d.run), time.Second)
		defer cancel()
		_, _ = d.verifier.Withdraw(ctx, request) // else it runs out by itself
	}
	return err
}

// watch ends a pass once its host is no longer allowed. A verifier that stays away ends the whole run.
func (d *Door) watch(action grants.Action, p *pass) {
	defer p.end()
	for {
		select {
		case <-p.valid.Done():
			return
		case <-time.After(recheck):
		}
		verdict, err := d.check(p.valid, action, true)
		if !refusedAs(err, approve.Unreachable) && (err != nil || verdict.Status != api.Allowed || verdict.Once) {
			return
		}
	}
}

func (d *Door) check(ctx context.Context, action grants.Action, explain bool) (api.Verdict, error) {
	seen := grants.Observation{Actions: []grants.Action{action}, Place: grants.Place{Root: d.folder}}
	return d.verifier.Check(ctx, api.Check{Seen: seen, Explain: explain})
}

func refusedAs(err error, reason approve.Reason) bool {
	refusal, ok := errors.AsType[*approve.Refusal](err)
	return ok && refusal.Reason == reason
}

func said(err error) string {
	refusal, _ := errors.AsType[*approve.Refusal](err)
	return refusal.Message
}
