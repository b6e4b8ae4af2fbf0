package runs

import (
	"context"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/workers"
)

const (
	silentAfter = 30 * time.Second
	// forgetSilent leaves time for a laptop that slept to come back.
	forgetSilent = 24 * time.Hour
	forgetOthers = time.Hour
	// recheck bounds how late a watcher hears of what moves no revision, such as an expiry.
	recheck = 500 * time.Millisecond
)

// Watch holds a supervisor's question until its run must end, or ctx does. It returns
// the agreement under which the run goes on, and the name of its seat.
func (rs *Runs) Watch(ctx context.Context, machine, id string) (agreement *fold.Grant, seat string, err error) {
	r, err := rs.hear(machine, id, 1)
	if err != nil {
		return nil, "", err
	}
	defer rs.hear(machine, id, -1) //nolint:errcheck // a watched run is not forgotten
	for {
		var changed <-chan struct{}
		rs.ledger.View(func(v *ledger.View) {
			// A clock that was stepped ends no work; a damaged ledger or an unwritten revocation does.
			if err = v.Sound(); err == nil {
				agreement, err = r.agreement(v)
			}
			_, changed = v.Revision()
		})
		if err != nil || ctx.Err() != nil {
			return agreement, r.Seat, err
		}
		workers.Wait(ctx, recheck, changed, nil)
	}
}

func (rs *Runs) hear(machine, id string, watchers int) (*Run, error) {
	return ledger.Write(rs.ledger, func(u *ledger.Update) (*Run, error) {
		r, err := rs.find(machine, id)
		if err != nil {
			return nil, err
		}
		if r.watchers, r.Heard = r.watchers+watchers, u.Now(); r.Silent {
			r.Silent = false
			u.Revise()
		}
		return r, nil
	})
}

// Review ends the runs whose agreement has run out, and tells of those that have gone silent.
func (rs *Runs) Review(u *ledger.Update) {
	if u.Fault() != nil {
		return
	}
	rs.endLapsed(u)
	for id, r := range rs.all {
		switch quiet := u.Now().Sub(r.Heard); {
		case r.watchers > 0:
		case r.over != nil:
			if quiet > forgetOthers {
				delete(rs.all, id)
			}
		case !r.Silent && quiet > silentAfter:
			r.Silent = true
			rs.outbox.Tell(u.View, outbox.OutOfTouch(fmt.Sprintf("Agent %s in %s, on %s, has stopped reporting. It is refused until it reports again, but may still be running.",
				r.Seat, r.Team, shown.Machine(u.Authority(), r.Machine))))
			u.Revise()
		case quiet > forgetSilent:
			rs.end(u, r, errOver(), approve.Unreachable)
		}
	}
	rs.reviewHooked(u)
}

// followClock counts silence anew when the clock goes back.
func (rs *Runs) followClock(u *ledger.Update, e *fold.Entry) {
	if e.Kind != fold.KindClock {
		return
	}
	rs.hooked.Clear()
	clear(rs.told)
	for _, r := range rs.all {
		if r.Heard.After(u.Now()) {
			r.Heard = u.Now()
		}
	}
}

// reviewHooked tells readers when a hooked seat comes or goes, and once a minute that it is still heard.
func (rs *Runs) reviewHooked(u *ledger.Update) {
	for key, value := range rs.hooked.Range {
		switch seat, heard := key.(hookedSeat), value.(time.Time); {
		case u.Now().Sub(heard) > forgetOthers:
			rs.hooked.Delete(seat)
			delete(rs.told, seat)
			u.Revise()
		case heard.Sub(rs.told[seat]) >= time.Minute:
			rs.told[seat] = heard
			u.Revise()
		}
	}
}

type hookedSeat struct{ machine, project, team, seat string }

// NoteHooked notes that a machine spoke for an agreed seat, which so has no supervisor.
func (rs *Runs) NoteHooked(asker approve.Asker, project string, now time.Time) {
	seat := hookedSeat{asker.Machine, project, asker.Team, asker.Seat}
	if heard, known := rs.hooked.Load(seat); !known || !heard.(time.Time).Equal(now) {
		rs.hooked.Store(seat, now)
	}
}

// Hooked returns the seats that only a hook has spoken for in the last hour, as runs without an id.
func (rs *Runs) Hooked() (seats []Run) {
	for key, heard := range rs.hooked.Range {
		h := key.(hookedSeat)
		seats = append(seats, Run{Machine: h.machine, Project: h.project, Checkout: h.project, Team: h.team, Seat: h.seat, Heard: heard.(time.Time)})
	}
	return seats
}
