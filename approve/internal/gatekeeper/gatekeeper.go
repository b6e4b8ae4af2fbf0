// Package gatekeeper answers whether a seat may do something: by its team's agreement,
// the permits that owners have signed since, and the envelope. Where the lists say
// so, it asks an owner.
package gatekeeper

import (
	"errors"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/runs"
	"example.com/assent/grants"
)

// Config is what a gatekeeper is made with.
type Config struct {
	Ledger   *ledger.Ledger
	Meter    *Meter
	Requests *requests.Inbox
	Runs     *runs.Runs
	Activity *activity.Log
	Outbox   *outbox.Outbox
}

// A Gatekeeper is safe for concurrent use.
type Gatekeeper struct {
	ledger   *ledger.Ledger
	meter    *Meter
	requests *requests.Inbox
	runs     *runs.Runs
	activity *activity.Log
	outbox   *outbox.Outbox

	// These change only in a ledger.Update.
	unanswered map[seatKey][]time.Time // when each seat put its recent questions
	spent      map[string]time.Time    // when each attempt last spent a permit
	edits      map[string]time.Time    // the writes that a new agreement lets through, and when to forget each

	// mu is taken after the ledger's lock, and guards the rest.
	mu         sync.Mutex
	teams      map[approve.Subject]*teamCache
	everywhere map[string]*permitCache // by machine
	held       map[permitsKey]heldPermits
	heldAt     approve.Head // the ledger for which held was worked out
}

// A teamCache keeps what is costly to work out about one team.
type teamCache struct {
	agreement approve.ID
	gate      *grants.Gate
	permitCache
}

// New returns the gatekeeper of a ledger.
func New(c Config) *Gatekeeper {
	k := &Gatekeeper{
		ledger: c.Ledger, meter: c.Meter, requests: c.Requests, runs: c.Runs, activity: c.Activity, outbox: c.Outbox,
		unanswered: map[seatKey][]time.Time{}, spent: map[string]time.Time{}, edits: map[string]time.Time{},
		teams: map[approve.Subject]*teamCache{}, everywhere: map[string]*permitCache{},
	}
	c.Ledger.Listen(ledger.Listener{Appended: k.noteAnswer})
	c.Ledger.Listen(ledger.Listener{Appended: k.forgetEditsAtStop})
	c.Ledger.Listen(ledger.Listener{Appended: k.forgetTimes})
	return k
}

// forgetTimes drops what a clock that has gone back would keep for too long.
func (k *Gatekeeper) forgetTimes(_ *ledger.Update, e *fold.Entry) {
	if e.Kind == fold.KindClock {
		clear(k.unanswered)
		clear(k.spent)
		clear(k.edits)
	}
}

// Check gives the verdict on a seat's actions once it is in the activity log. If that
// is to ask, it also returns the request that is before the owner.
func (k *Gatekeeper) Check(caller callers.Caller, in Check) (Verdict, *requests.Status, error) {
	if err := validate(in); err != nil {
		return Verdict{}, nil, err
	}
	k.ledger.NoticeEditsSoon()
	c := &check{Check: in}
	verdict, err := ledger.Read(k.ledger, func(v *ledger.View) (Verdict, error) { return k.answer(v, caller, c) })
	if errors.Is(err, errMustWrite) {
		// A long diff is worked out between the two locks.
		if c = (&check{Check: in, view: c.view}); c.view != nil {
			c.view()
		}
		verdict, err = ledger.Write(k.ledger, func(u *ledger.Update) (Verdict, error) {
			c.update = u
			return k.answer(u.View, caller, c)
		})
	}
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		verdict, c.asked = Verdict{Status: Refused, Reason: refusal.Reason, Message: refusal.Message, Next: refusal.Next}, nil
	} else if err != nil {
		return Verdict{}, nil, err
	}
	verdict.Asker = c.asker
	if err := k.recordVerdict(c, verdict); err != nil {
		return Verdict{}, nil, err
	}
	if err := k.meter.save(c.counted); err != nil {
		return Verdict{}, nil, err
	}
	return verdict, c.asked, nil
}

func (k *Gatekeeper) answer(v *ledger.View, caller callers.Caller, c *check) (Verdict, error) {
	c.now = v.Now()
	if err := k.findSeat(v, caller, c); err != nil {
		return Verdict{}, err
	}
	verdict, err := k.decide(v, c)
	verdict.AnswersPrompts = c.answersPrompts()
	if c.Explain && err == nil {
		k.explain(v, c, &verdict)
	}
	return verdict, err
}

// cacheOf needs the gatekeeper's lock.
func (k *Gatekeeper) cacheOf(team *fold.Grant) *teamCache {
	key := team.Subjects[0]
	if key.Base = (approve.ID{}); k.teams[key] == nil {
		k.teams[key] = &teamCache{}
	}
	return k.teams[key]
}

// gateOf returns the compiled form of an agreement's policy.
func (k *Gatekeeper) gateOf(team *fold.Grant) *grants.Gate {
	k.mu.Lock()
	defer k.mu.Unlock()
	cached := k.cacheOf(team)
	if cached.agreement != team.ID {
		cached.agreement, cached.gate = team.ID, grants.NewGate(*team.Policy())
	}
	return cached.gate
}
