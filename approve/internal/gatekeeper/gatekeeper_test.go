package gatekeeper_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/gatekeeper"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/runs"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

const project = "/shop"

// The choices of a question.
const (
	once = iota
	oneHour
	untilRevoked
)

type fixture struct {
	*ledgertest.World
	t      *testing.T
	keeper *gatekeeper.Gatekeeper
	inbox  *requests.Inbox
	team   approve.Subject
}

var machine = callers.Caller{Role: callers.Machine, Machine: ledgertest.Machine, Person: ledgertest.Owner}

func start(t *testing.T, envelope string) *fixture {
	f := &fixture{World: ledgertest.New(t), t: t}
	f.restart()
	f.agree(envelope)
	return f
}

func (f *fixture) agree(envelope string) {
	f.team = f.Sign(f.Team(project, `version: 1
team: shop
envelope: {`+envelope+`}
seats:
  builder: &builder
    lab: anthropic
    launch: [claude]
    allow: {shell: [lint]}
    deny: {shell: ["terraform *"]}
  tester: *builder
`)).Subjects[0]
}

func (f *fixture) restart() {
	l := f.Reopen()
	meter, box := gatekeeper.NewMeter(l, f.Parts().Usage), outbox.New(l, f.Parts().Outbox, ledgertest.Origin, nil)
	log := activity.New(activity.Config{Ledger: l, Store: f.Parts().Activity, Write: meter.Write})
	f.inbox = requests.New(requests.Config{Ledger: l, Store: f.Parts().Requests, Activity: log, Outbox: box, Origin: ledgertest.Origin, Used: func(approve.Proof) {}})
	f.keeper = gatekeeper.New(gatekeeper.Config{Ledger: l, Meter: meter, Requests: f.inbox, Runs: runs.New(l, f.Parts().Runs, log, box), Activity: log, Outbox: box})
	l.Load(log.Start, f.inbox.Start, meter.Start)
}

func shell(command string, changes ...func(*gatekeeper.Check)) gatekeeper.Check {
	c := gatekeeper.Check{Seat: "builder", Seen: grants.Observation{
		Actions: []grants.Action{{Kind: grants.KindShell, Target: command, Dir: project}},
		Place:   grants.Place{Project: project, Root: project},
	}}
	for _, change := range changes {
		change(&c)
	}
	return c
}

func asTester(c *gatekeeper.Check)     { c.Seat = "tester" }
func inAnotherRun(c *gatekeeper.Check) { c.Run = "another" }
func explained(c *gatekeeper.Check)    { c.Explain = true }
func inAWorktree(c *gatekeeper.Check)  { c.Seen.Place.Root, c.Seen.Actions[0].Dir = "/copy", "/copy" }

// want expects a status, or a refusal's reason. It returns the request, if there is one.
func (f *fixture) want(c gatekeeper.Check, want any) *requests.Status {
	f.t.Helper()
	verdict, asked, err := f.keeper.Check(machine, c)
	if f.Must(err); want != verdict.Status && (verdict.Status != gatekeeper.Refused || want != verdict.Reason) {
		f.t.Fatalf("%s: got %+v, want %v", c.Seen.Actions[0].Target, verdict, want)
	}
	return asked
}

func (f *fixture) answer(c gatekeeper.Check, option int) approve.Subject {
	f.t.Helper()
	r := f.want(c, gatekeeper.Ask)
	f.Clock.Advance(time.Second)
	_, err := f.inbox.Sign(machine, r.ID, option, f.Phone.Prove(approve.StatementID(r.Options[option].Statement)))
	f.Must(err)
	statement, err := approve.ParseStatement(r.Options[option].Statement)
	f.Must(err)
	return statement.Subjects[0]
}

func TestTheAgreementDecidesAndEveryVerdictIsRecorded(t *testing.T) {
	f := start(t, "")
	f.want(shell("lint"), gatekeeper.Allowed)
	f.want(shell("terraform apply"), approve.Denied)
	f.want(shell("lint", func(c *gatekeeper.Check) { c.Seat = "stranger" }), approve.UnknownSeat)
	f.want(shell("lint", func(c *gatekeeper.Check) { c.Seen.Place.Project = "/other" }), approve.Unsigned)
	if first, again := f.want(shell("deploy"), gatekeeper.Ask), f.want(shell("deploy"), gatekeeper.Ask); first.ID != again.ID {
		t.Error("the same question was put twice")
	}
	if f.want(shell("publish", explained), gatekeeper.Ask) != nil || len(f.Store.Rows().Activity) != 6 {
		t.Errorf("an explanation asked, or the log has %d records for 6 verdicts", len(f.Store.Rows().Activity))
	}
	f.Sign(ledgertest.Stop(f.team))
	f.want(shell("lint"), approve.Stopped)
}

func TestOnceCoversThatCallOfThatSeatAndRunOneTime(t *testing.T) {
	f := start(t, "")
	script := func(digest string) func(*gatekeeper.Check) {
		return func(c *gatekeeper.Check) {
			c.Scripts = []reported.Script{{File: project + "/deploy", Title: "deploy", Digest: digest}}
		}
	}
	signed := script("signed")
	f.answer(shell("deploy-a", signed), once)
	f.want(shell("deploy-b", signed), gatekeeper.Ask)
	for _, change := range []func(*gatekeeper.Check){asTester, inAnotherRun, inAWorktree, script("edited"), func(c *gatekeeper.Check) { c.Call = &reported.Call{Arguments: "{}"} }} {
		f.want(shell("deploy-a", signed, change), gatekeeper.Ask)
	}
	f.want(shell("deploy-a", signed, explained), gatekeeper.Allowed)
	f.restart()

	var allowed atomic.Int32
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if verdict, _, _ := f.keeper.Check(machine, shell("deploy-a", signed)); verdict.Status == gatekeeper.Allowed {
				allowed.Add(1)
			}
		})
	}
	if racers.Wait(); allowed.Load() != 1 {
		t.Errorf("it was allowed %d times", allowed.Load())
	}
}

func TestALastingYesEndsWhenItSays(t *testing.T) {
	f := start(t, "")
	f.answer(shell("deploy"), oneHour)
	permit := f.answer(shell("publish"), untilRevoked)
	for range 2 {
		f.want(shell("deploy", inAnotherRun), gatekeeper.Allowed)
		f.want(shell("deploy", asTester), gatekeeper.Ask)
		f.want(shell("deploy", inAWorktree), gatekeeper.Ask)
		f.restart()
	}
	f.Clock.Advance(time.Hour)
	f.want(shell("deploy"), gatekeeper.Ask)

	f.Sign(ledgertest.Stop(f.team))
	f.want(shell("publish"), approve.Stopped)
	f.agree("")
	f.want(shell("publish"), gatekeeper.Allowed)
	f.Sign(ledgertest.Revoke(permit))
	f.want(shell("publish"), gatekeeper.Ask)
}

func TestRevokingTheTeamEndsItsPermitsForGood(t *testing.T) {
	f := start(t, "")
	f.answer(shell("publish"), untilRevoked)
	f.want(shell("publish"), gatekeeper.Allowed)
	f.Sign(ledgertest.Revoke(f.team))
	f.agree("")
	f.want(shell("publish"), gatekeeper.Ask)
}

func TestAUsedUpEnvelopeWaitsForARenewalOrTheNextDay(t *testing.T) {
	f := start(t, "actions: 2")
	useUp := func() {
		t.Helper()
		f.want(shell("lint"), gatekeeper.Allowed)
		f.want(shell("terraform apply"), approve.Denied)
		f.want(shell("lint", asTester), gatekeeper.Allowed)
		f.restart()
		f.want(shell("lint"), gatekeeper.Ask)
	}
	f.answer(shell("deploy"), once)
	useUp()
	f.answer(shell("deploy"), 0)
	useUp()
	f.Clock.Advance(24 * time.Hour)
	useUp()
}

func TestWhatWasCountedByAClockThatWasAheadCountsForToday(t *testing.T) {
	f := start(t, "actions: 3")
	f.want(shell("lint"), gatekeeper.Allowed)
	f.Clock.Advance(24 * time.Hour)
	f.want(shell("lint"), gatekeeper.Allowed)
	seen := f.Ledger.Now()
	f.Clock.Advance(-24 * time.Hour)
	f.Sign(ledger.Draft{Kind: fold.KindClock, Subjects: []approve.Subject{{Type: fold.KindClock}}, Content: fold.Clock{SystemTime: f.Clock.Now(), RecordTime: seen}})
	f.restart()
	for _, left := range []int{1, 3} {
		for range left {
			f.want(shell("lint"), gatekeeper.Allowed)
		}
		f.want(shell("lint"), gatekeeper.Ask)
		f.Clock.Advance(24 * time.Hour)
	}
}

func TestAnEditedCountIsTakenToBeAtItsLimit(t *testing.T) {
	f := start(t, "actions: 100")
	f.want(shell("lint"), gatekeeper.Allowed)
	f.Store.Edit(func(r *ledgertest.Rows) {
		for key, count := range r.Counts {
			count.Actions = 0
			r.Counts[key] = count
		}
	})
	f.restart()
	f.want(shell("lint"), gatekeeper.Ask)
}

func TestTimeAndSpendAreBounded(t *testing.T) {
	f := start(t, "unattended: 1h, spend: 5")
	costing := func(whole int64) func(*gatekeeper.Check) {
		return func(c *gatekeeper.Check) { c.Cost = new(whole * 1_000_000) }
	}
	f.want(shell("lint", costing(6)), approve.Envelope)
	f.want(shell("lint", costing(3)), gatekeeper.Allowed)
	f.want(shell("lint", costing(3)), gatekeeper.Ask)
	if _, _, err := f.keeper.Check(machine, shell("lint", costing(-3))); err == nil {
		t.Error("a negative cost was taken")
	}
	f.Clock.Advance(61 * time.Minute)
	f.answer(shell("lint"), 0)
	f.want(shell("lint"), gatekeeper.Allowed)
}

func TestASeatThatFloodsTheOwnerIsSlowed(t *testing.T) {
	f := start(t, "")
	for i := range 20 {
		f.want(shell(fmt.Sprint("deploy-", i)), gatekeeper.Ask)
	}
	f.want(shell("publish-a"), approve.Denied)
	f.want(shell("publish-a", asTester), gatekeeper.Ask)
	f.want(shell("lint"), gatekeeper.Allowed)
	f.answer(shell("deploy-0"), once)
	f.want(shell("publish-a"), gatekeeper.Ask)
	f.want(shell("publish-b"), approve.Denied)
	f.Clock.Advance(5 * time.Minute)
	f.want(shell("publish-b"), gatekeeper.Ask)
}

func TestASeatsTokenSpeaksForThatSeatAlone(t *testing.T) {
	f := start(t, "")
	seat := callers.Caller{Role: callers.Seat, Machine: ledgertest.Machine, Project: project, Seat: "tester", Run: "run"}
	if verdict, _, err := f.keeper.Check(seat, shell("lint")); err != nil || verdict.Reason != approve.Denied {
		t.Errorf("the tester spoke for the builder: %+v, %v", verdict, err)
	}
}

func TestNoFailureIsAYes(t *testing.T) {
	f := start(t, "")
	f.answer(shell("publish"), untilRevoked)
	for _, fail := range []func(error){f.Store.FailWrites, f.Store.FailReads} {
		f.restart()
		fail(errors.New("bad sector"))
		verdict, _, err := f.keeper.Check(machine, shell("publish"))
		if err == nil && verdict.Status == gatekeeper.Refused {
			err = &approve.Refusal{Reason: verdict.Reason, Message: verdict.Message, Next: verdict.Next}
		}
		f.Refused(err, approve.Unverifiable, "bad sector")
		fail(nil)
		f.Ledger.Watch()
		f.want(shell("publish"), gatekeeper.Allowed)
	}
}

func TestASecretInACommandIsNeverStored(t *testing.T) {
	f := start(t, "")
	const secret = "hunter2hunter2"
	call := shell("deploy https://ada:" + secret + "@example.org")
	if r := f.want(call, gatekeeper.Ask); len(r.Options) != 1 {
		t.Errorf("there are %d choices, though a lasting one would store the secret", len(r.Options))
	}
	f.answer(call, once)
	f.want(call, gatekeeper.Allowed)
	var stored bytes.Buffer
	rows := f.Store.Rows()
	for _, a := range rows.Attachments {
		stored.Write(a.Data)
	}
	for _, r := range rows.Requests {
		stored.Write(r.Body)
	}
	for _, r := range rows.Activity {
		stored.Write(r.Record)
	}
	if text := stored.String(); strings.Contains(text, secret) || !strings.Contains(text, "deploy https://") {
		t.Errorf("the store holds %s", text)
	}
}
