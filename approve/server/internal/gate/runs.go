package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/internal/workers"
)

// StartRun records a run, and returns its seat's token.
func (h *Handlers) StartRun(_ context.Context, caller callers.Caller, in api.StartRun) (api.StartedRun, error) {
	if !agreed.IsPath(in.Checkout) {
		return api.StartedRun{}, problem.Invalid("Give the checkout's absolute path.", "the checkout is not a clean absolute path of at most %d bytes", agreed.MaxPath)
	}
	h.Ledger.NoticeEdits()
	return ledger.Write(h.Ledger, func(u *ledger.Update) (run api.StartedRun, err error) {
		if run.ID, err = h.Runs.Begin(u, caller, in.Project, in.Checkout, in.Seat, in.Agreement); err == nil {
			run.Token, err = h.Tokens.Issue(callers.Seat, caller.Machine, run.ID, time.Time{})
		}
		return run, err
	})
}

// WatchRun holds a supervisor's question until its run must end, or the time is up.
func (h *Handlers) WatchRun(ctx context.Context, caller callers.Caller, in api.WatchRun) (api.WatchedRun, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(max(in.Seconds, 0), int(workers.LongPoll/time.Second)))*time.Second)
	defer cancel()
	agreement, name, err := h.Runs.Watch(ctx, caller.Machine, in.ID)
	if err != nil {
		return api.WatchedRun{}, err
	}
	seat, _ := agreement.Policy().Seat(name)
	return api.WatchedRun{Agreement: agreement.ID, Seat: seat}, nil
}

// EndRun takes a supervisor's word that its seat has ended, and with it the token.
func (h *Handlers) EndRun(u *ledger.Update, caller callers.Caller, in api.WatchRun) (struct{}, error) {
	h.Runs.End(u, caller.Machine, in.ID)
	return struct{}{}, nil
}

// SeatsAtWork lists the runs, and the seats that were only hooked in the last hour.
func (h *Handlers) SeatsAtWork(v *ledger.View, caller callers.Caller, _ struct{}) (api.SeatsAtWork, error) {
	seats := []api.SeatAtWork{}
	for _, r := range slices.Concat(h.Runs.Going(v), h.Runs.Hooked()) {
		seat := api.SeatAtWork{
			Run: r.ID, State: api.Running, Team: r.Team, Seat: r.Seat, Machine: shown.Machine(v.Authority(), r.Machine), Checkout: r.Checkout,
			Contained: r.Contained, Started: r.Started, Heard: r.Heard, Subject: v.Subject(fold.SubjectTeam, r.Machine, r.Project),
		}
		team := v.Current(seat.Subject)
		seat.Stopped, seat.Revoked = v.Halted(seat.Subject, v.Now()), team == nil || !v.HoldsFor(team, seat.Subject, v.Now())
		if r.Silent {
			seat.State = api.Silent
		} else if r.ID == "" {
			seat.State = api.Hooked
		}
		if caller.MayKnowOf(seat.Subject) {
			seats = append(seats, seat)
		}
	}
	slices.SortFunc(seats, func(a, b api.SeatAtWork) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Checkout, b.Checkout), cmp.Compare(a.Seat, b.Seat))
	})
	return api.SeatsAtWork{Seats: seats}, nil
}
