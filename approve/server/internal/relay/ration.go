package relay

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"example.com/assent/approve/api"
)

// A class is what a letter's credential is worth.
type class int

const (
	strangers class = iota
	links
	members
	owners
	// notices are the answers that tell a page of a limit.
	notices
)

// A sender has a ration of its own.
type sender struct {
	class class
	name  string
}

// The rations, out of the public server's allowance. They grow with a larger one.
const (
	freeAllowance = 250
	// reserve is the end of the day's allowance, which only answers owners.
	reserve = 50

	// Of the 60 requests at once, and 20 MB of attachments in 3 hours, the rest is for owners.
	othersBurst    = 40
	othersInterval = 15 * time.Second
	othersBytes    = 12 << 20
	bytesPeriod    = 3 * time.Hour
)

var perDay = map[class]int{strangers: 25, links: 12, members: 60, notices: 10}

var (
	errRationed = &api.Error{
		Message: "the verifier keeps the rest of the relay's allowance for owners who are signed in",
		Next:    "Sign in on the start page. The allowance is new at midnight UTC; a relay of your own can allow more.",
	}
	errNotLive = &api.Error{
		Message: "little is left of the relay's allowance for today, so this page no longer follows changes",
		Next:    "Reload it to see what is new. Signing and revoking still work.",
	}
)

// A ration shares out the relay's daily allowance. Its day is the relay's, which ends at midnight UTC.
type ration struct {
	mu            sync.Mutex
	day           time.Time
	allowed, used int
	spent         map[sender]int
	pace, bytes   *rate.Limiter
}

func newRation() *ration {
	return &ration{
		allowed: freeAllowance,
		pace:    rate.NewLimiter(rate.Every(othersInterval), othersBurst),
		bytes:   rate.NewLimiter(rate.Limit(othersBytes/bytesPeriod.Seconds()), othersBytes),
	}
}

func (r *ration) lockAt(now time.Time) {
	r.mu.Lock()
	if day := now.Truncate(24 * time.Hour); !day.Equal(r.day) {
		r.day, r.used, r.spent = day, 0, map[sender]int{}
	}
}

// learn takes the relay's own count, which includes everyone who shares this address.
func (r *ration) learn(now time.Time, allowed, used int) {
	r.lockAt(now)
	defer r.mu.Unlock()
	r.allowed, r.used = allowed, used
}

func (r *ration) generous() bool { return r.allowed >= 10*freeAllowance }

func (r *ration) inReserve() bool { return r.allowed-r.used <= min(reserve, r.allowed/5) }

// take spends one message of a sender's ration. Only the relay itself refuses an owner.
func (r *ration) take(now time.Time, s sender) bool {
	r.lockAt(now)
	defer r.mu.Unlock()
	if s.class != owners && r.spent[s] >= perDay[s.class]*max(1, r.allowed/freeAllowance) {
		return false
	}
	if s.class < owners && (r.inReserve() || !r.generous() && !r.pace.AllowN(now, 1)) {
		return false
	}
	r.spent[s]++
	r.used++
	return true
}

// takeBytes spends room for attachments.
func (r *ration) takeBytes(now time.Time, s sender, size int) bool {
	r.lockAt(now)
	defer r.mu.Unlock()
	return s.class == owners || r.generous() || r.bytes.AllowN(now, size)
}

// state says how the day stands.
func (r *ration) state(now time.Time) (allowed, used int, inReserve bool) {
	r.lockAt(now)
	defer r.mu.Unlock()
	return r.allowed, r.used, r.inReserve()
}
