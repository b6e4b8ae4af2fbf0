package runs_test

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/runs"
)

const project = "/shop"

type fixture struct {
	*ledgertest.World
	*runs.Runs
	team *fold.Entry
}

func start(t *testing.T) *fixture {
	f := &fixture{World: ledgertest.New(t)}
	f.restart()
	f.agree("env: [HTTP_PROXY]")
	return f
}

func (f *fixture) restart() {
	l := f.Reopen()
	log := activity.New(activity.Config{Ledger: l, Store: f.Parts().Activity, Write: f.Parts().Activity.WriteLight})
	f.Runs = runs.New(l, f.Parts().Runs, log, outbox.New(l, f.Parts().Outbox, ledgertest.Origin, nil))
	l.Load(log.Start, f.Start)
}

func (f *fixture) agree(builder string) {
	f.team = f.Sign(f.Team(project, "version: 1\nteam: shop\nenvelope: {seats: 2}\nseats:\n  builder: {lab: anthropic, launch: [claude], contain: true, "+builder+"}\n"))
}

func (f *fixture) tryBegin(seat string, agreement approve.ID) (string, error) {
	return ledger.Write(f.Ledger, func(u *ledger.Update) (string, error) {
		machine, _ := u.Authority().Machine(ledgertest.Machine)
		return f.Begin(u, callers.Caller{Role: callers.Machine, Machine: machine.ID, Token: machine.Token}, project, project, seat, agreement)
	})
}

func (f *fixture) begin() string {
	id, err := f.tryBegin("Builder", f.team.ID)
	f.Must(err)
	return id
}

func (f *fixture) holds(id string) error {
	_, err := ledger.Read(f.Ledger, func(v *ledger.View) (callers.Caller, error) { return f.SeatOf(v, ledgertest.Machine, id) })
	return err
}

func TestARunEndsForGoodWithWhatItRestsOn(t *testing.T) {
	for name, c := range map[string]struct {
		act    func(*fixture)
		reason approve.Reason
	}{
		"a stop":              {func(f *fixture) { f.Sign(ledgertest.Stop(f.team.Subjects[0])) }, approve.Stopped},
		"a revocation":        {func(f *fixture) { f.Sign(ledgertest.Revoke(f.team.Subjects[0])) }, approve.Revoked},
		"a new machine token": {func(f *fixture) { f.Connect(ledgertest.Machine) }, approve.Revoked},
		"a narrower sandbox":  {func(f *fixture) { f.agree("env: []") }, approve.Changed},
		"a read-only mode":    {func(f *fixture) { f.agree("env: [HTTP_PROXY], mode: read-only") }, approve.Changed},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := start(t)
				id, ended := f.begin(), make(chan error)
				go func() {
					_, _, err := f.Watch(t.Context(), ledgertest.Machine, id)
					ended <- err
				}()
				synctest.Wait()
				c.act(f)
				f.agree("env: [HTTP_PROXY]")
				f.Refused(<-ended, c.reason)
				f.Refused(f.holds(id), c.reason)
				f.restart()
				f.Refused(f.holds(id), approve.Expired)
			})
		})
	}
}

func TestARunOutlastsARestartAndAWiderAgreement(t *testing.T) {
	f := start(t)
	id := f.begin()
	f.agree("env: [HTTP_PROXY, NO_PROXY]")
	f.restart()
	f.Ledger.View(func(v *ledger.View) {
		if seat, err := f.SeatOf(v, ledgertest.Machine, id); err != nil || seat.Seat != "builder" || seat.Project != project || !seat.Asker().BySeat() {
			t.Errorf("the run is %+v, %v", seat, err)
		}
		_, err := f.SeatOf(v, "desk", id)
		f.Refused(err, approve.Expired)
	})
}

func TestAnEditedRunIsNoRun(t *testing.T) {
	f := start(t)
	id := f.begin()
	f.Store.Edit(func(r *ledgertest.Rows) {
		row := r.Runs[id]
		row.Body = bytes.ReplaceAll(row.Body, []byte(`"contained":true`), []byte(`"contained":false`))
		r.Runs[id] = row
	})
	f.restart()
	f.Refused(f.holds(id), approve.Expired)
}

func TestOnlyAnAgreedSeatWithinTheLimitBegins(t *testing.T) {
	f := start(t)
	earlier := f.team.ID
	f.agree("env: []")
	_, err := f.tryBegin("builder", earlier)
	f.Refused(err, approve.Stale)
	_, err = f.tryBegin("tester", f.team.ID)
	f.Refused(err, approve.UnknownSeat)
	first, _ := f.begin(), f.begin()
	_, err = f.tryBegin("builder", f.team.ID)
	f.Refused(err, approve.Envelope)
	f.Ledger.Update(func(u *ledger.Update) { f.End(u, ledgertest.Machine, first) })
	f.Must(f.holds(f.begin()))
	f.Refused(f.holds(first), approve.Expired)
}

func TestASilentRunIsRefusedUntilItReportsAndEndsAfterADay(t *testing.T) {
	f := start(t)
	id := f.begin()
	pass := func(d time.Duration) {
		f.Clock.Advance(d)
		f.Ledger.Update(f.Review)
	}
	report := func() error {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, _, err := f.Watch(ctx, ledgertest.Machine, id)
		return err
	}
	pass(30 * time.Second)
	f.Must(f.holds(id))
	pass(time.Second)
	f.Refused(f.holds(id), approve.Expired)
	f.Must(errors.Join(report(), f.holds(id)))
	pass(time.Minute)
	pass(24 * time.Hour)
	f.Refused(report(), approve.Expired)
}
