// Package runs keeps track of the seats that `assent run` has started, and ends each
// the moment its agreement does. The runs change only under the ledger's lock.
package runs

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/store"
)

const (
	maxRuns    = 200 // of one machine
	startAgain = "Start the seat again with `assent run`."
)

// A Run is one start of a seat. It is stored as JSON.
type Run struct {
	ID        string     `json:"id"`
	Machine   string     `json:"machine"`
	Admission string     `json:"admission"` // the id of the machine's token
	Project   string     `json:"project"`
	Checkout  string     `json:"checkout"`
	Team      string     `json:"team"`
	Seat      string     `json:"seat"`
	Contained bool       `json:"contained"`
	Agreement approve.ID `json:"agreement"`
	Started   time.Time  `json:"started"`

	Heard time.Time `json:"-"`
	// Silent is set while its supervisor is not heard from.
	Silent   bool `json:"-"`
	watchers int
	// over is why the run has ended. It is kept for a while, to tell those who still ask.
	over *approve.Refusal
}

func (r *Run) record(result string, reason approve.Reason) chain.Record {
	asker := approve.Asker{Machine: r.Machine, Team: r.Team, Seat: r.Seat, Run: r.ID}
	return chain.Record{Asker: asker, Project: r.Project, Action: "run", Target: r.Checkout, Result: result, Reason: string(reason), Agreement: r.Agreement}
}

// Runs holds every run of a verifier.
type Runs struct {
	ledger   *ledger.Ledger
	store    store.Runs
	activity *activity.Log
	outbox   *outbox.Outbox

	all    map[string]*Run
	hooked sync.Map // of hookedSeat to time.Time
	// told holds when each hooked seat had been heard, as far as readers were told.
	told map[hookedSeat]time.Time
}

// New returns no runs until Start has read them.
func New(l *ledger.Ledger, records store.Runs, log *activity.Log, box *outbox.Outbox) *Runs {
	rs := &Runs{ledger: l, store: records, activity: log, outbox: box, all: map[string]*Run{}, told: map[hookedSeat]time.Time{}}
	// At once, so that a stop ends a run even if the team is resumed before anyone looks.
	l.Listen(ledger.Listener{Appended: func(u *ledger.Update, _ *fold.Entry) { rs.endLapsed(u) }})
	l.Listen(ledger.Listener{Appended: rs.followClock})
	return rs
}

// Start reads the stored runs.
func (rs *Runs) Start(u *ledger.Update) error {
	rows, err := rs.store.Runs()
	for _, row := range rows {
		r := &Run{Heard: u.Now()}
		// A row that is not ours is no run, so its token is refused and its supervisor ends it.
		if rs.ledger.Secret().Made(row.MAC, "run", row.Body) && json.Unmarshal(row.Body, r) == nil {
			rs.all[r.ID] = r
		}
	}
	return err
}

// Begin records a run of a machine's seat under the agreement that the machine has checked, and returns its id.
func (rs *Runs) Begin(u *ledger.Update, machine callers.Caller, project, checkout, seat string, agreement approve.ID) (string, error) {
	if err := u.Usable(); err != nil {
		return "", err
	}
	r := &Run{
		Machine: machine.Machine, Admission: machine.Token, Project: project, Checkout: checkout,
		Seat: strings.ToLower(seat), Agreement: agreement, Started: u.Now(), Heard: u.Now(),
	}
	if err := rs.admit(u.View, r); err != nil {
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			rs.activity.Note(r.record(activity.Refused, refusal.Reason))
		}
		return "", err
	}
	r.ID = seal.RandomID()
	if err := rs.activity.Record(r.record(activity.Allowed, "")); err != nil {
		return "", err
	}
	body, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	row := store.Sealed{ID: r.ID, Body: body, MAC: rs.ledger.Secret().MAC("run", body)}
	if err := rs.store.Write(func(tx store.RunsTx) error { return tx.PutRun(row) }); err != nil {
		return "", ledger.NotWritten(err)
	}
	rs.all[r.ID] = r
	u.Revise()
	return r.ID, nil
}

func (rs *Runs) admit(v *ledger.View, r *Run) error {
	g, err := v.InForce(r.subject(v), v.Now())
	if g != nil {
		r.Team = g.Policy().Team
	}
	if err != nil {
		return err
	}
	if g.ID != r.Agreement {
		return approve.Stale.Refuse(startAgain, "the team was agreed anew just now")
	}
	policy := g.Policy()
	seat, known := policy.Seat(r.Seat)
	if !known {
		return approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %q", policy.Team, r.Seat)
	}
	r.Contained = seat.Contain
	var onMachine, inTeam int
	for _, other := range rs.all {
		if other.over == nil && other.Machine == r.Machine {
			if onMachine++; other.Project == r.Project && !other.Silent {
				inTeam++
			}
		}
	}
	switch {
	case policy.Envelope.Seats > 0 && inTeam >= policy.Envelope.Seats:
		return approve.Envelope.Refuse("End one (`assent status` lists them), or raise envelope.seats and agree again.",
			"%s already runs as many seats as its limits allow: %d", policy.Team, inTeam)
	case onMachine >= maxRuns:
		return approve.Envelope.Refuse("End one; `assent status` lists them.", "a machine has at most %d runs", maxRuns)
	}
	return nil
}

func (rs *Runs) endLapsed(u *ledger.Update) {
	for _, r := range rs.all {
		_, err := r.agreement(u.View)
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok && r.over == nil {
			rs.end(u, r, refusal, refusal.Reason)
		}
	}
}

// End takes a supervisor's word that its seat has ended, and with it the token.
func (rs *Runs) End(u *ledger.Update, machine, id string) {
	if r, err := rs.find(machine, id); err == nil && r.over == nil {
		rs.end(u, r, errOver(), "")
	}
}

// end logs no cause for a run that ended by itself.
func (rs *Runs) end(u *ledger.Update, r *Run, why *approve.Refusal, cause approve.Reason) {
	r.over, r.Heard = why, u.Now()
	rs.activity.Note(r.record(activity.Ended, cause))
	if err := rs.store.WriteLight(func(tx store.RunsTx) error { return tx.ForgetRun(r.ID) }); err != nil {
		rs.ledger.Log().Error("the end of a run was not written", "run", r.ID, "error", err)
	}
	u.Revise()
}

func (rs *Runs) find(machine, id string) (*Run, error) {
	if r := rs.all[id]; r != nil && r.Machine == machine {
		return r, nil
	}
	return nil, errOver()
}

func errOver() *approve.Refusal { return approve.Expired.Refuse(startAgain, "this run has ended") }

// SeatOf is the [callers.SeatOf] of these runs.
func (rs *Runs) SeatOf(v *ledger.View, machineID, id string) (callers.Caller, error) {
	r, err := rs.find(machineID, id)
	if err == nil {
		_, err = r.agreement(v)
	}
	if err == nil && r.Silent {
		err = approve.Expired.Refuse(startAgain, "this run's supervisor is no longer heard from")
	}
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return callers.Caller{}, problem.Unauthorised(refusal.Reason, refusal.Next, refusal.Message)
	} else if err != nil {
		return callers.Caller{}, err
	}
	machine, _ := v.Authority().Machine(r.Machine)
	return callers.Caller{Role: callers.Seat, Machine: r.Machine, Person: machine.Person, Project: r.Project, Team: r.Team, Seat: r.Seat, Run: r.ID, Token: r.ID}, nil
}

// Place returns where a run was started, and whether it is contained.
func (rs *Runs) Place(_ *ledger.View, id string) (checkout string, contained bool) {
	if r := rs.all[id]; r != nil {
		return r.Checkout, r.Contained
	}
	return "", false
}

// Going returns copies of the runs that have not ended.
func (rs *Runs) Going(*ledger.View) (going []Run) {
	for _, r := range rs.all {
		if r.over == nil {
			going = append(going, *r)
		}
	}
	return going
}
