package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

const (
	silentAfter = 30 * time.Second
	// forgetSilent leaves time for a laptop that slept to come back.
	forgetSilent = 24 * time.Hour
	forgetOthers = time.Hour
	// recheck bounds how late a watcher hears of what moves no revision, such as an expiry.
	recheck = 500 * time.Millisecond
)

// WatchRun holds a supervisor's question until its run must end, or the time is up.
func (v *Verifier) WatchRun(ctx context.Context, caller Caller, in api.WatchRun) (api.WatchedRun, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(max(in.Seconds, 0), int(longPoll/time.Second)))*time.Second)
	defer cancel()
	r, err := v.countWatcher(caller, in.ID, 1)
	if err != nil {
		return api.WatchedRun{}, err
	}
	defer v.countWatcher(caller, in.ID, -1) //nolint:errcheck // a watched run is not forgotten
	for {
		answer, changed, err := v.lookAtRun(r)
		if err != nil || ctx.Err() != nil || v.ctx.Err() != nil {
			return answer, err
		}
		short, cancel := context.WithTimeout(ctx, recheck)
		v.hold(short, changed)
		cancel()
	}
}

func (v *Verifier) countWatcher(caller Caller, id string, change int) (*run, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	r, err := v.runOf(caller.Machine, id)
	if err != nil {
		return nil, err
	}
	if r.watchers, r.heard = r.watchers+change, v.now(); r.silent {
		r.silent = false
		v.revise()
	}
	return r, nil
}

func (v *Verifier) lookAtRun(r *run) (api.WatchedRun, <-chan struct{}, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	// A clock that was stepped ends no work; a damaged ledger or an unwritten revocation does.
	if v.fault != nil || len(v.unwritten) > 0 {
		return api.WatchedRun{}, nil, v.usable()
	}
	g, err := v.standing(r)
	if err != nil {
		return api.WatchedRun{}, nil, err
	}
	seat, _ := policyOf(g).Seat(r.Seat)
	return api.WatchedRun{Agreement: g.ID, Seat: seat}, v.changed, nil
}

// listenForSilence takes the lock itself.
func (v *Verifier) listenForSilence() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.fault != nil {
		return
	}
	v.reviewRuns()
	for id, r := range v.runs.all {
		switch quiet := v.now().Sub(r.heard); {
		case r.watchers > 0:
		case r.over != nil:
			if quiet > forgetOthers {
				delete(v.runs.all, id)
			}
		case !r.silent && quiet > silentAfter:
			r.silent = true
			v.warn(notice{Event: eventSilentSeat, Text: fmt.Sprintf("%s of %s, on %s, has gone silent: its supervisor is no longer heard from.", r.Seat, r.Team, v.machineName(r.Machine))})
			v.revise()
		case quiet > forgetSilent:
			v.endRun(r, errRunOver(), approve.Unreachable)
		}
	}
	for seat, heard := range v.runs.hooked.Range {
		if v.now().Sub(heard.(time.Time)) > forgetOthers {
			v.runs.hooked.Delete(seat)
		}
	}
}

type hookedSeat struct{ machine, project, team, seat string }

// noteHooked notes that a machine spoke for an agreed seat, which so has no supervisor. It needs no lock.
func (v *Verifier) noteHooked(asker approve.Asker, project string, now time.Time) {
	if !asker.Claimed {
		return
	}
	seat := hookedSeat{asker.Machine, project, asker.Team, asker.Seat}
	if heard, known := v.runs.hooked.Load(seat); !known || !heard.(time.Time).Equal(now) {
		v.runs.hooked.Store(seat, now)
	}
}

// SeatsAtWork lists the runs, and the seats that were only hooked in the last hour.
func (v *Verifier) SeatsAtWork(_ context.Context, caller Caller, _ struct{}) (api.SeatsAtWork, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	seats := []api.SeatAtWork{}
	for _, r := range v.runs.all {
		if r.over != nil {
			continue
		}
		seat := api.SeatAtWork{
			Run: r.ID, State: api.Running, Team: r.Team, Seat: r.Seat, Machine: v.machineName(r.Machine), Checkout: r.Checkout,
			Contained: r.Contained, Started: r.Started, Heard: r.heard, Subject: r.subject(v.state),
		}
		if r.silent {
			seat.State = api.Silent
		}
		seats = append(seats, seat)
	}
	for key, heard := range v.runs.hooked.Range {
		h := key.(hookedSeat)
		seats = append(seats, api.SeatAtWork{
			State: api.Hooked, Team: h.team, Seat: h.seat, Machine: v.machineName(h.machine), Checkout: h.project,
			Heard: heard.(time.Time), Subject: v.state.Subject(fold.SubjectTeam, h.machine, h.project),
		})
	}
	seats = slices.DeleteFunc(seats, func(s api.SeatAtWork) bool { return !caller.concerns([]approve.Subject{s.Subject}) })
	slices.SortFunc(seats, func(a, b api.SeatAtWork) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Checkout, b.Checkout), cmp.Compare(a.Seat, b.Seat))
	})
	return api.SeatsAtWork{Seats: seats}, nil
}
