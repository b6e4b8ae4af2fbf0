package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/workers"
	"example.com/assent/approve/server/internal/relay/ntfy"
)

const (
	// settle gathers changes that come together into one message.
	settle = time.Second
	// lookAgain finds what changes with time alone, such as a grant that runs out.
	lookAgain = 30 * time.Second
)

// An arrival is a letter, and what has been done about it.
type arrival struct {
	*letter
	// results is set once its calls have run.
	results []result
	// signed is set if they showed a signature that was never shown before.
	signed bool
}

// receive opens a message. A revocation in it is recorded at once, whatever its time and any ration.
func (r *Relay) receive(ctx context.Context, m ntfy.Message) (arrival, bool) {
	if m.Attachment != nil && !r.fetches.Allow() {
		return arrival{}, false
	}
	data, err := r.ntfy.Bytes(ctx, m)
	if err != nil {
		return arrival{}, false
	}
	l, err := openLetter(r.config.Key, data)
	if err != nil {
		return arrival{}, false
	}
	a := arrival{letter: l}
	var handedIn struct{ Statement approve.Bytes }
	if l.takesBack() && json.Unmarshal(l.Calls[0].Body, &handedIn) == nil {
		// The record decides, not the status: a body can be made to read as one statement here and another there.
		id := approve.StatementID(handedIn.Statement)
		known := r.config.Verifier.Recorded(id)
		a.results = r.runAll(ctx, l, l.Calls)
		a.signed = !known && r.config.Verifier.Recorded(id)
	}
	return a, true
}

// dispatch decides what a letter gets. Letters pass through it one at a time.
func (r *Relay) dispatch(ctx context.Context, a arrival) {
	now := r.config.Now()
	if a.age(now) > kept && !a.signed {
		return
	}
	from := r.senderOf(ctx, a.letter)
	following, newest := r.pages.arrive(ctx, a.Reply, a.Order, from)
	late := a.results == nil && (a.age(now) > fresh || !r.journal.covers(now, time.UnixMilli(a.Time)))
	if len(a.Calls) == 0 || r.journal.has(a.id()) {
		if newest && from.class != strangers && !r.journal.has(a.id()+" last") {
			r.jobs.Go(func() { r.follow(following, a.letter, from) })
		}
		return
	}
	// A page sends a revocation until it hears of it, and one answer will do.
	if !newest && !a.signed && (late || a.takesBack()) {
		return
	}
	// The verifier takes a sign-in only once, so it can run before there is a ration to answer it from.
	if !late && a.signsIn() {
		a.results = r.runAll(ctx, a.letter, a.Calls)
		a.signed = a.results[0].Status == http.StatusOK
	}
	if a.signed {
		from.class = owners
	}
	if !r.ration.take(now, from) {
		r.tell(ctx, a.letter, errRationed)
		return
	}
	r.journal.add(now, a.id())
	r.jobs.Go(func() {
		if a.results == nil && !late {
			a.results = r.runAll(ctx, a.letter, a.Calls)
		}
		reply := answer{Results: a.results, Late: late}
		var open bool
		reply.Follow, open = r.look(ctx, a.letter)
		if reply.Last = !open || !newest || from.class == strangers; reply.Last {
			r.journal.add(now, a.id()+" last")
		}
		for i, read := range reply.Follow {
			a.Follow[i].Have = read.Mark
		}
		if r.send(ctx, a.letter, from, reply); !reply.Last {
			r.follow(following, a.letter, from)
		}
	})
}

// follow answers a letter one last time, when what its page shows has changed. A page
// that is still there asks again, so one that has gone costs a single message.
func (r *Relay) follow(ctx context.Context, l *letter, from sender) {
	for ctx.Err() == nil {
		changed := r.config.Verifier.Changed()
		results, open := r.look(ctx, l)
		for i, c := range l.Follow {
			if c.Wakes && c.Have != results[i].Mark && ctx.Err() == nil {
				r.tellOfChange(ctx, l, from, results)
				return
			}
		}
		if !open {
			return
		}
		workers.Wait(ctx, lookAgain, changed, nil)
		workers.Wait(ctx, settle, nil, nil)
	}
}

func (r *Relay) tellOfChange(ctx context.Context, l *letter, from sender, results []result) {
	now := r.config.Now()
	if _, _, inReserve := r.ration.state(now); inReserve || !r.ration.take(now, from) {
		r.tell(ctx, l, errNotLive)
	} else if r.journal.add(now, l.id()+" last") {
		r.send(ctx, l, from, answer{Follow: results, Last: true})
	}
}
