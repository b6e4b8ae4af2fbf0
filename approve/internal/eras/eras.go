// Package eras relates two times: the real one, and the stamp on an entry. They are the
// same until an owner signs that a clock which went back is right. The real time then goes
// back with it, but stamps cannot, since keys and rules are looked up by them. So they
// creep on until the real time has passed them.
package eras

import (
	"slices"
	"time"
)

// slowness is how many times slower than the real time a stamp moves that is ahead of it.
// Stamps rise by whole milliseconds, so this leaves room for a hundred entries a second.
const slowness = 10

// An Era begins with an owner's signature for the clock.
type Era struct {
	// Began is the real time that the owner signed for.
	Began time.Time `json:"began"`
	// Stamp is that of the signature's entry.
	Stamp time.Time `json:"stamp"`
}

// CaughtUp is when stamps are the real time again.
func (e Era) CaughtUp() time.Time { return e.Stamp.Add(e.Stamp.Sub(e.Began) / (slowness - 1)) }

func (e Era) real(stamp time.Time) time.Time {
	if stamp.Before(e.Stamp) || !stamp.Before(e.CaughtUp()) {
		return stamp
	}
	return e.Began.Add(stamp.Sub(e.Stamp) * slowness)
}

// Eras lists them oldest first. Most ledgers have none.
type Eras []Era

// Name tells the present era from every other. That of the first is zero.
func (all Eras) Name() int64 {
	if len(all) == 0 {
		return 0
	}
	return all[len(all)-1].Stamp.UnixMilli()
}

// Stamp returns the stamp for a real time of the present era.
func (all Eras) Stamp(t time.Time) time.Time {
	if len(all) == 0 || !t.Before(all[len(all)-1].CaughtUp()) {
		return t
	}
	e := all[len(all)-1]
	return e.Stamp.Add(t.Sub(e.Began) / slowness).Truncate(time.Millisecond)
}

// Reaches returns the real time at which entries get a stamp that is still to come.
func (all Eras) Reaches(stamp time.Time) time.Time { return all.believed(len(all), stamp) }

// believed is what the clock showed at a stamp, after some number of eras had begun.
func (all Eras) believed(begun int, stamp time.Time) time.Time {
	if begun == 0 {
		return stamp
	}
	return all[begun-1].real(stamp)
}

// begunBy counts the eras that had begun at a stamp.
func (all Eras) begunBy(stamp time.Time) int {
	if i := slices.IndexFunc(all, func(e Era) bool { return e.Stamp.After(stamp) }); i >= 0 {
		return i
	}
	return len(all)
}

// Real returns when an entry was recorded. For one from a clock that was ahead, that is the latest it can have been.
func (all Eras) Real(stamp time.Time) time.Time {
	begun := all.begunBy(stamp)
	t := all.believed(begun, stamp)
	for _, later := range all[begun:] {
		if later.Began.Before(t) {
			t = later.Began
		}
	}
	return t
}

// Age is the time since an entry. It counts all that a wrong clock counted, so it never shrinks.
func (all Eras) Age(stamp, now time.Time) time.Duration {
	begun := all.begunBy(stamp)
	age := now.Sub(all.believed(begun, stamp))
	for i := begun; i < len(all); i++ {
		age += max(0, all.believed(i, all[i].Stamp).Sub(all[i].Began))
	}
	return age
}

// Passed reports whether the clock has shown a later time than a date since an entry, rightly or not.
func (all Eras) Passed(date, stamp, now time.Time) bool {
	for i := all.begunBy(stamp); i < len(all); i++ {
		if all.believed(i, all[i].Stamp).After(date) {
			return true
		}
	}
	return now.After(date)
}
