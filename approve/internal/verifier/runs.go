package verifier

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/store"
	"example.com/assent/grants"
)

const (
	maxRuns  = 200 // of one machine
	startNew = "Start the seat again with `assent run`."
)

type runState struct {
	all    map[string]*run
	hooked sync.Map // of hookedSeat to time.Time
}

// A run is one start of a seat. Its exported fields are stored.
type run struct {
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

	heard    time.Time
	watchers int
	silent   bool
	// over is why the run has ended. It is kept for a while, to tell those who still ask.
	over *approve.Refusal
}

// action tells the activity log of the run's start or end.
func (r *run) action(result string, reason approve.Reason) action {
	asker := approve.Asker{Machine: r.Machine, Team: r.Team, Seat: r.Seat, Run: r.ID}
	return action{Asker: asker, Project: r.Project, Kind: "run", Target: r.Checkout, Result: result, Reason: reason, Under: r.Agreement}
}

func (v *Verifier) startRuns() error {
	v.runs.all = map[string]*run{}
	rows, err := v.store.Runs()
	for _, row := range rows {
		r := &run{heard: v.now()}
		// A row that is not ours is no run, so its token is refused and its supervisor ends it.
		if hmac.Equal(row.MAC, mac(v.keys.Secret, "run", row.Body)) && json.Unmarshal(row.Body, r) == nil {
			v.runs.all[r.ID] = r
		}
	}
	// At once, so that a stop ends a run even if the team is resumed before anyone looks.
	v.onLanded = append(v.onLanded, func(*fold.Entry) { v.reviewRuns() })
	v.every(time.Second, v.listenForSilence)
	return err
}

// StartRun records a run, and returns its seat's token.
func (v *Verifier) StartRun(_ context.Context, caller Caller, in api.StartRun) (api.StartedRun, error) {
	if !path.IsAbs(in.Checkout) || path.Clean(in.Checkout) != in.Checkout || len(in.Checkout) > maxPath {
		return api.StartedRun{}, api.Invalid("Give the checkout's absolute path.", "the checkout is not a clean absolute path of at most %d bytes", maxPath)
	}
	v.noticeTampering()
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.usable(); err != nil {
		return api.StartedRun{}, err
	}
	r := &run{
		ID: randomID(), Machine: caller.Machine, Admission: caller.Token, Project: in.Project, Checkout: in.Checkout,
		Seat: strings.ToLower(in.Seat), Agreement: in.Agreement, Started: v.now(), heard: v.now(),
	}
	if err := v.admitRun(r); err != nil {
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			r.ID = "" // there is no such run
			v.note(r.action(api.ResultRefused, refusal.Reason))
		}
		return api.StartedRun{}, err
	}
	if err := v.record(r.action(api.ResultAllowed, "")); err != nil {
		return api.StartedRun{}, err
	}
	token, err := v.keys.current.issue(scopeSeat, r.Machine, r.ID, time.Time{})
	if err != nil {
		return api.StartedRun{}, err
	}
	body, err := json.Marshal(r)
	if err != nil {
		return api.StartedRun{}, err
	}
	row := store.Run{ID: r.ID, Body: body, MAC: mac(v.keys.Secret, "run", body)}
	if err := v.store.Write(func(tx store.Tx) error { return tx.PutRun(row) }); err != nil {
		return api.StartedRun{}, notWritten(err)
	}
	v.runs.all[r.ID] = r
	v.revise()
	return api.StartedRun{ID: r.ID, Token: token}, nil
}

func (v *Verifier) admitRun(r *run) error {
	g, err := v.state.InForce(r.subject(v.state), v.now())
	if g != nil {
		r.Team = policyOf(g).Team
	}
	if err != nil {
		return err
	}
	if g.ID != r.Agreement {
		return approve.Stale.Refuse(startNew, "the team was agreed anew just now")
	}
	policy := policyOf(g)
	seat, known := policy.Seat(r.Seat)
	if !known {
		return approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %q", policy.Team, r.Seat)
	}
	r.Contained = seat.Contain
	var onMachine, inTeam int
	for _, other := range v.runs.all {
		if other.over == nil && other.Machine == r.Machine {
			if onMachine++; other.Project == r.Project && !other.silent {
				inTeam++
			}
		}
	}
	switch {
	case policy.Envelope.Seats > 0 && inTeam >= policy.Envelope.Seats:
		return approve.Envelope.Refuse("End one (`assent status` lists them), or raise envelope.seats and agree again.",
			"%s already runs as many seats as its envelope allows: %d", policy.Team, inTeam)
	case onMachine >= maxRuns:
		return approve.Envelope.Refuse("End one; `assent status` lists them.", "a machine has at most %d runs", maxRuns)
	}
	return nil
}

func (r *run) subject(state *fold.State) approve.Subject {
	return state.Subject(fold.SubjectTeam, r.Machine, r.Project)
}

// standing returns the agreement under which a run goes on, or why it may not.
func (v *Verifier) standing(r *run) (*fold.Grant, error) {
	if r.over != nil {
		return nil, r.over
	}
	const agreeAgain = "An owner's signature lets it run again: assent agree"
	subject := r.subject(v.state)
	g, err := v.state.InForce(subject, v.now())
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return nil, refusal.Reason.Refuse(agreeAgain, "the agreement of %s no longer holds: %s", r.Team, refusal.Message)
	} else if err != nil {
		return nil, err
	}
	first := v.state.Grant(r.Agreement)
	machine, _ := v.state.Authority().Machine(r.Machine)
	switch {
	case first == nil || v.state.RevokedAfter(first, subject) || machine.Token != r.Admission:
		return nil, approve.Revoked.Refuse(startNew, "the agreement or the machine token that this run started with was revoked")
	case first != g && !fitsSandbox(policyOf(first), policyOf(g), r.Seat):
		return nil, approve.Changed.Refuse(startNew, "the team was agreed anew, and %s now reaches less than this run was started with", r.Seat)
	}
	return g, nil
}

// fitsSandbox reports whether a seat that was started under one policy reaches no more than another gives it.
func fitsSandbox(started, now *grants.Policy, name string) bool {
	was, _ := started.Seat(name)
	is, exists := now.Seat(name)
	if !exists || !is.Contain {
		return exists
	}
	covers := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
	}
	return was.Contain && was.Folder == is.Folder && (was.Mode == grants.ModeReadOnly || is.Mode != grants.ModeReadOnly) &&
		covers(is.Paths.Write, was.Paths.Write) && covers(slices.Concat(is.Paths.Read, is.Paths.Write), was.Paths.Read) &&
		covers(is.Env, was.Env) && covers(started.Hidden[was.Lab], now.Hidden[is.Lab])
}

func (v *Verifier) reviewRuns() {
	for _, r := range v.runs.all {
		if r.over != nil {
			continue
		}
		_, err := v.standing(r)
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
			v.endRun(r, refusal, refusal.Reason)
		}
	}
}

// endRun logs no cause for a run that ended by itself.
func (v *Verifier) endRun(r *run, why *approve.Refusal, cause approve.Reason) {
	r.over, r.heard = why, v.now()
	v.note(r.action(api.ResultEnded, cause))
	if err := v.store.WriteLight(func(tx store.Tx) error { return tx.ForgetRun(r.ID) }); err != nil {
		v.config.Log.Error("the end of a run was not written", "run", r.ID, "error", err)
	}
	v.revise()
}

// EndRun takes a supervisor's word that its seat has ended, and with it the token.
func (v *Verifier) EndRun(_ context.Context, caller Caller, in api.WatchRun) (struct{}, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if r, err := v.runOf(caller.Machine, in.ID); err == nil && r.over == nil {
		v.endRun(r, errRunOver(), "")
	}
	return struct{}{}, nil
}

func (v *Verifier) runOf(machine, id string) (*run, error) {
	if r := v.runs.all[id]; r != nil && r.Machine == machine {
		return r, nil
	}
	return nil, errRunOver()
}

func errRunOver() *approve.Refusal { return approve.Expired.Refuse(startNew, "this run has ended") }

func (v *Verifier) seatCaller(c claims) (Caller, error) {
	r, err := v.runOf(c.Subject, c.ID)
	if err == nil {
		_, err = v.standing(r)
	}
	if err == nil && r.silent {
		err = approve.Expired.Refuse(startNew, "this run's supervisor is no longer heard from")
	}
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return Caller{}, unauthorised(refusal.Reason, refusal.Next, refusal.Message)
	} else if err != nil {
		return Caller{}, err
	}
	machine, _ := v.state.Authority().Machine(r.Machine)
	return Caller{Role: Seat, Machine: r.Machine, Person: machine.Person, Project: r.Project, Team: r.Team, Seat: r.Seat, Run: r.ID, Token: r.ID}, nil
}

// runPlace returns where a seat's run was started, and whether it is contained.
func (v *Verifier) runPlace(caller Caller) (checkout string, contained bool) {
	if r := v.runs.all[caller.Run]; r != nil {
		return r.Checkout, r.Contained
	}
	return "", false
}
