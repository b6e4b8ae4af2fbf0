package verifier

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/grants"
)

const (
	maxRunName  = 200
	maxPushText = 256 << 10
)

type gateState struct {
	// mu is taken after the verifier's lock, and guards teams.
	mu    sync.Mutex
	teams map[approve.Subject]*teamGate
	meter meter
	// looked is the millisecond in which a check last looked for edits to the database.
	looked atomic.Int64
	// unanswered holds when each seat put its recent questions. It needs the write lock.
	unanswered map[seatKey][]time.Time
	// spent holds when each try last spent a permit. It needs the write lock.
	spent map[string]time.Time
}

// A teamGate keeps what is costly to work out about one team.
type teamGate struct {
	agreement approve.ID
	gate      *grants.Gate
	permits   []lastingPermit
	read      int // how many of the team's lasting permits have been read
}

func (v *Verifier) startGate() error {
	v.gate.teams, v.gate.unanswered = map[approve.Subject]*teamGate{}, map[seatKey][]time.Time{}
	v.gate.spent = map[string]time.Time{}
	v.onLanded = append(v.onLanded, v.noteAnswer)
	return v.startMeter()
}

// teamGate needs the gate's lock.
func (v *Verifier) teamGate(team *fold.Grant) *teamGate {
	key := team.Subjects[0]
	key.Base = approve.ID{}
	if v.gate.teams[key] == nil {
		v.gate.teams[key] = &teamGate{}
	}
	return v.gate.teams[key]
}

// gateOf returns the compiled form of an agreement's policy.
func (v *Verifier) gateOf(team *fold.Grant, policy *grants.Policy) *grants.Gate {
	v.gate.mu.Lock()
	defer v.gate.mu.Unlock()
	cached := v.teamGate(team)
	if cached.agreement != team.ID {
		cached.agreement, cached.gate = team.ID, grants.NewGate(*policy)
	}
	return cached.gate
}

// A check is one passage through the gate.
type check struct {
	api.Check
	asker     approve.Asker
	team      *fold.Grant
	policy    *grants.Policy
	contained bool
	// now is read once the lock is held.
	now time.Time
	// exclusive is set while the write lock is held.
	exclusive bool

	// rejudge gives the verdict on other actions of the same seat.
	rejudge func(grants.Observation) grants.Verdict
	// view is the call as the owner reads it. It is set once there may be a question.
	view func() *payload.View

	judged  grants.Verdict
	permits []*fold.Grant // those that the verdict rests on
	counted int64         // the change to the counts that must be on disk before the answer
}

// errNeedsWriteLock sends a check round again, so that the checks which only read never wait for each other.
var errNeedsWriteLock = errors.New("the check must write")

// Check judges a seat's actions, and asks the owner where the team's lists say so.
func (v *Verifier) Check(_ context.Context, caller Caller, in api.Check) (api.Verdict, error) {
	if err := checkCheck(in); err != nil {
		return api.Verdict{}, err
	}
	// Checks that come together share one look at the database. A verdict rests on
	// the state in memory, so this only decides how soon an edit is noticed.
	if last, now := v.gate.looked.Load(), time.Now().UnixMilli(); last != now && v.gate.looked.CompareAndSwap(last, now) {
		v.noticeTampering()
	}
	c := &check{Check: in}
	verdict, err := v.passUnder(v.mu.RLocker(), caller, c)
	if errors.Is(err, errNeedsWriteLock) {
		if c = (&check{Check: in, exclusive: true, view: c.view}); c.view != nil {
			c.view()
		}
		verdict, err = v.passUnder(&v.mu, caller, c)
	}
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		verdict = api.Verdict{Status: api.Refused, Reason: refusal.Reason, Message: refusal.Message, Next: refusal.Next}
	} else if err != nil {
		return api.Verdict{}, err
	}
	verdict.Team, verdict.Seat, verdict.Claimed = c.asker.Team, c.asker.Seat, c.asker.Claimed
	if err := v.recordVerdict(c, verdict); err != nil {
		return api.Verdict{}, err
	}
	if err := v.saveCounts(c.counted); err != nil {
		return api.Verdict{}, err
	}
	return verdict, nil
}

func checkCheck(in api.Check) error {
	switch err := in.Seen.Check(); {
	case err != nil:
		return api.Invalid("Correct the action and try again.", "%v", err)
	case in.Cost != nil && (*in.Cost < 0 || *in.Cost > api.MaxCost):
		return api.Invalid("Report what this one action cost.", "a cost is from 0 to %d", api.MaxCost/1_000_000)
	case max(len(in.Run), len(in.Seat), len(in.Program)) > maxRunName || max(len(in.Seen.Place.Project), len(in.Seen.Place.Root)) > maxPath:
		return api.Invalid("Shorten it.", "the name of a seat, program or run has at most %d bytes, and a folder %d", maxRunName, maxPath)
	case len(strings.Join(in.Pushes, "")) > maxPushText:
		return api.Invalid("Push one branch at a time.", "what the pushes send takes more than %d KiB to describe", maxPushText>>10)
	case in.Destinations != nil && len(in.Destinations) != len(in.Seen.Pushes()):
		return api.Invalid("Use the same version of Assent on both sides.", "the check does not have one destination for each push")
	}
	return checkCall(in)
}

func (v *Verifier) passUnder(lock sync.Locker, caller Caller, c *check) (api.Verdict, error) {
	lock.Lock()
	defer lock.Unlock()
	c.now = v.now()
	if err := v.findSeat(caller, c); err != nil {
		return api.Verdict{}, err
	}
	verdict, err := v.pass(c)
	if c.Explain && err == nil {
		v.explain(c, &verdict)
	}
	return verdict, err
}

// findSeat takes the seat and its place from a seat's token, and otherwise from the machine's word.
func (v *Verifier) findSeat(caller Caller, c *check) (err error) {
	c.asker = caller.asker()
	place := &c.Seen.Place
	if caller.Role == Seat {
		if c.Seat != "" && !strings.EqualFold(c.Seat, caller.Seat) {
			return approve.Denied.Refuse("Leave --seat out.", "this is a run of the seat %s, which cannot speak for %s", caller.Seat, c.Seat)
		}
		place.Project = caller.Project
		place.Root, c.contained = v.runPlace(caller)
	} else {
		c.asker.Seat, c.asker.Run, c.asker.Claimed = strings.ToLower(c.Seat), "", true
	}
	if err := v.usable(); err != nil {
		return err
	}
	if c.team, c.policy, err = v.teamInForce(caller.Machine, place.Project); err != nil {
		return err
	}
	c.asker.Team, c.asker.Seat = c.policy.Team, cmp.Or(c.asker.Seat, c.policy.Defaults[c.Program])
	if c.asker.Seat != "" {
		return nil
	}
	next := "Name one with --seat: " + strings.Join(c.policy.SeatNames(), ", ") + "."
	if c.Program != "" {
		return approve.UnknownSeat.Refuse(next, "team %s has no default seat for %s", c.policy.Team, c.Program)
	}
	return approve.UnknownSeat.Refuse(next, "no seat of team %s was named", c.policy.Team)
}

// pass puts refusals first, so that an owner is never asked in vain, and the
// envelope before a one-time permit, so that none is spent in vain.
func (v *Verifier) pass(c *check) (api.Verdict, error) {
	if err := v.judge(c); err != nil {
		return api.Verdict{}, err
	}
	if c.judged.Outcome == grants.Refuse {
		return c.refusal(), nil
	}
	verdict := api.Verdict{Status: api.Allowed, Rule: c.judged.Rule}
	full, warnings := v.weighEnvelope(c, c.judged.Outcome == grants.Allow && !c.Explain)
	if len(full) > 0 {
		return v.askRenewal(c, full)
	}
	if c.judged.Outcome == grants.Ask {
		var err error
		if verdict, err = v.askOrSpend(c); err != nil || verdict.Status != api.Allowed {
			return verdict, err
		}
		_, warnings = v.weighEnvelope(c, !c.Explain)
	}
	verdict.Signed, verdict.Warnings = len(c.permits) > 0, warnings
	return verdict, nil
}

func (v *Verifier) judge(c *check) error {
	gate := v.gateOf(c.team, c.policy)
	situation := grants.Situation{
		Contained:  c.contained,
		Pushing:    &grants.Pushing{Destinations: c.Destinations, Blind: c.Destinations == nil && len(c.Supplies) == 0},
		PlanAgreed: c.Plan != nil && c.Plan.Path == c.planPath() && v.fileStanding(c.asker.Machine, *c.Plan).err == nil,
	}
	if c.Commit != nil && *c.Commit != "" {
		situation.Decided = func(kind string) bool { return v.decided(c.asker.Machine, c.Seen.Place.Project, kind, *c.Commit) }
	}
	// Most actions are on the list, and need no look at the permits.
	if c.judged = gate.Judge(c.asker.Seat, c.Seen, situation); c.judged.Outcome != grants.Ask {
		return nil
	}
	rules, givenBy, err := v.permitsInForce(c)
	permitted := situation
	permitted.Permits = rules
	c.rejudge = func(seen grants.Observation) grants.Verdict { return gate.Judge(c.asker.Seat, seen, permitted) }
	if err != nil || len(rules) == 0 {
		return err
	}
	c.judged = c.rejudge(c.Seen)
	for _, used := range c.judged.Used {
		c.permits = append(c.permits, givenBy[used])
	}
	return nil
}

func (c *check) planPath() string {
	seat, _ := c.policy.Seat(c.asker.Seat)
	return path.Join(c.Seen.Place.Root, seat.Plan)
}

// refusal first asks for any fact that could turn the refusal into something else.
func (c *check) refusal() api.Verdict {
	switch judged := c.judged; {
	case judged.Unfollowed != nil:
		return api.Verdict{Status: api.WantsLinks, Places: judged.Unfollowed}
	case judged.AwaitsPlan && c.Plan == nil:
		return api.Verdict{Status: api.WantsPlan, Plan: c.planPath()}
	case judged.Decision != "" && c.Commit == nil:
		verdict := api.Verdict{Status: api.WantsCommit}
		if seat, _ := c.policy.Seat(c.asker.Seat); c.contained {
			verdict.Hidden = c.policy.Hidden[seat.Lab]
		}
		return verdict
	default:
		return api.Verdict{Status: api.Refused, Rule: judged.Rule, Reason: approve.Reason(judged.Reason), Message: judged.Message, Next: judged.Next}
	}
}

func (v *Verifier) explain(c *check, verdict *api.Verdict) {
	agreement := v.describeGrant(c.team, c.team.Subjects[:1])
	verdict.Agreement, verdict.JustSpent = &agreement, v.now().Sub(v.gate.spent[v.try(c)]) < recently
	for _, permit := range c.permits {
		verdict.Permits = append(verdict.Permits, v.describeGrant(permit, permit.Subjects))
	}
	verdict.Envelope = v.describeEnvelope(c)
}

func (v *Verifier) recordVerdict(c *check, verdict api.Verdict) error {
	var result string
	switch verdict.Status {
	case api.Allowed:
		result = api.ResultAllowed
	case api.Refused:
		result = api.ResultRefused
	case api.Ask:
		result = api.ResultAsked
	}
	if result == "" || c.Explain {
		return nil
	}
	if c.policy != nil && verdict.Reason != approve.UnknownSeat {
		v.noteHooked(c.asker, c.Seen.Place.Project, c.now)
	}
	actions := make([]action, len(c.Seen.Actions))
	for i, a := range c.Seen.Actions {
		actions[i] = action{Asker: c.asker, Project: c.Seen.Place.Project, Kind: string(a.Kind), Target: payload.Logged(a, c.Arguments), Result: result, Reason: verdict.Reason}
		if len(c.permits) > 0 && result == api.ResultAllowed {
			actions[i].Under = c.permits[len(c.permits)-1].ID
		} else if c.team != nil {
			actions[i].Under = c.team.ID
		}
	}
	if result == api.ResultAllowed {
		actions[0].Cost = c.Cost
	}
	return v.record(actions...)
}
