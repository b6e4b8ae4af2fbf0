package gatekeeper

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// A check is one passage through the gate.
type check struct {
	Check
	asker     approve.Asker
	team      *fold.Grant
	policy    *grants.Policy
	contained bool
	// now is read once the lock is held.
	now time.Time
	// update is set in the second round, which may write.
	update *ledger.Update

	// verdictOn gives the verdict on other actions of the same seat.
	verdictOn func(grants.Observation) grants.Verdict
	// allowedWith reports whether these further permits would let the call through.
	allowedWith func([]grants.Permit) bool
	// view is the call as the owner reads it. It is set once there may be a question.
	view func() *payload.View

	byRules grants.Verdict
	permits []*fold.Grant // those that the verdict rests on
	asked   *requests.Status
	counted int64 // the change to the counts that must be on disk before the answer
}

// errMustWrite sends a check round again, so that the checks which only read never wait for each other.
var errMustWrite = errors.New("the check must write")

// findSeat takes the seat and its place from a seat's token, and otherwise from the machine's word.
func (k *Gatekeeper) findSeat(v *ledger.View, caller callers.Caller, c *check) (err error) {
	c.asker = caller.Asker()
	place := &c.Seen.Place
	if caller.Role == callers.Seat {
		if c.Seat != "" && !strings.EqualFold(c.Seat, caller.Seat) {
			return approve.Denied.Refuse("Leave --seat out.", "this is a run of the seat %s, which cannot speak for %s", caller.Seat, c.Seat)
		}
		place.Project = caller.Project
		place.Root, c.contained = k.runs.Place(v, caller.Run)
	} else {
		c.asker.Seat, c.asker.Run, c.asker.Claimed = strings.ToLower(c.Seat), "", true
	}
	if err := v.Usable(); err != nil {
		return err
	}
	// The refusal of a team that is stopped or revoked is still that team's.
	if c.team, c.policy, err = agreed.Team(v, caller.Machine, place.Project); c.team != nil {
		c.asker.Team, c.asker.Seat = c.team.Policy().Team, cmp.Or(c.asker.Seat, c.team.Policy().Defaults[c.Program])
	}
	if err != nil {
		return err
	}
	if err := c.checkCoverage(v); err != nil {
		return err
	}
	if c.asker.Seat != "" {
		return nil
	}
	next := "Name one with --seat: " + strings.Join(c.policy.SeatNames(), ", ") + "."
	if c.Program != "" {
		return approve.UnknownSeat.Refuse(next, "team %s has no default seat for %s", c.policy.Team, c.Program)
	}
	return approve.UnknownSeat.Refuse(next, "no seat of team %s was named", c.policy.Team)
}

// decide puts refusals first, so that an owner is never asked in vain, and the
// envelope before a one-time permit, so that none is spent in vain.
func (k *Gatekeeper) decide(v *ledger.View, c *check) (Verdict, error) {
	if err := k.applyRules(v, c); err != nil {
		return Verdict{}, err
	}
	if len(c.byRules.Wanted) > 0 && c.CanLook {
		return Verdict{Status: WantsFacts, Looks: c.byRules.Wanted}, nil
	}
	if c.byRules.Outcome == grants.Refuse {
		return c.refusal(), nil
	}
	verdict := Verdict{Status: Allowed, Rule: c.byRules.Rule}
	full, warnings := k.fitEnvelope(v, c, c.byRules.Outcome == grants.Allow && !c.Explain)
	if len(full) > 0 {
		return k.askRenewal(v, c, full)
	}
	if c.byRules.Outcome == grants.Ask {
		var err error
		if verdict, err = k.askOrSpend(v, c); err != nil || verdict.Status != Allowed {
			return verdict, err
		}
		_, warnings = k.fitEnvelope(v, c, !c.Explain)
	}
	verdict.KeepCopy = c.byRules.KeepCopy && !c.Explain
	verdict.Signed, verdict.Warnings = len(c.permits) > 0, warnings
	return verdict, nil
}

func (k *Gatekeeper) applyRules(v *ledger.View, c *check) error {
	gate := k.gateOf(c.team)
	situation := grants.Situation{
		Contained:  c.contained,
		PushFacts:  &grants.PushFacts{Destinations: c.Destinations, Blind: c.Destinations == nil && !c.KnowsDestinations},
		PlanAgreed: c.Plan != nil && c.Plan.Path == c.planPath() && agreed.File(v, c.asker.Machine, approve.File{Path: c.Plan.Path, SHA256: c.Plan.SHA256}).Err == nil,
	}
	if c.Commit != nil && *c.Commit != "" {
		team := approve.Subject{Type: fold.SubjectTeam, Machine: c.asker.Machine, Name: c.Seen.Place.Project}
		situation.Decided = func(kind string) bool { return v.Decided(team, kind, "commit:"+*c.Commit, v.Now()) }
	}
	// Most actions are on the list, and need no look at the permits.
	prompted := situation
	prompted.Prompt, prompted.NoRuleAsks = c.Prompt, c.NoRuleAsks
	if c.byRules = gate.Judge(c.asker.Seat, c.Seen, prompted); c.byRules.Outcome != grants.Ask {
		return nil
	}
	held, err := k.permitsInForce(v, c, gate)
	rules, givenBy := held.rules, held.givenBy
	permitted := situation
	permitted.Permits, permitted.Index, prompted.Index = rules, held.index, held.index
	c.verdictOn = func(seen grants.Observation) grants.Verdict { return gate.Judge(c.asker.Seat, seen, permitted) }
	judgeWith := func(more []grants.Permit) grants.Verdict {
		prompted.Permits = append(slices.Clip(rules), more...)
		return gate.Judge(c.asker.Seat, c.Seen, prompted)
	}
	c.allowedWith = func(more []grants.Permit) bool { return judgeWith(more).Outcome == grants.Allow }
	if err != nil || len(rules) == 0 {
		return err
	}
	c.byRules = judgeWith(nil)
	for _, used := range c.byRules.Used {
		c.permits = append(c.permits, givenBy[used])
	}
	return nil
}

func (c *check) answersPrompts() bool {
	seat, _ := c.policy.Seat(c.asker.Seat)
	return seat.Prompts == grants.PromptsPhone
}

func (c *check) planPath() string {
	seat, _ := c.policy.Seat(c.asker.Seat)
	return path.Join(c.Seen.Place.Root, seat.Plan)
}

// refusal first asks for any fact that could turn the refusal into something else.
func (c *check) refusal() Verdict {
	switch byRules := c.byRules; {
	case byRules.Unfollowed != nil:
		return Verdict{Status: WantsLinks, Places: byRules.Unfollowed}
	case byRules.AwaitsPlan && c.Plan == nil:
		return Verdict{Status: WantsPlan, Plan: c.planPath()}
	case byRules.Decision != "" && c.Commit == nil:
		verdict := Verdict{Status: WantsCommit}
		if seat, _ := c.policy.Seat(c.asker.Seat); c.contained {
			verdict.Hidden = c.policy.Hidden[seat.Lab]
		}
		return verdict
	default:
		return Verdict{Status: Refused, Rule: byRules.Rule, Reason: approve.Reason(byRules.Reason), Message: byRules.Message, Next: byRules.Next}
	}
}

func (k *Gatekeeper) explain(v *ledger.View, c *check, verdict *Verdict) {
	records := shown.Records{State: v.State, Title: k.ledger.Title}
	verdict.Agreement = new(records.Grant(c.team, c.team.Subjects[:1], c.now))
	verdict.JustSpent = v.Now().Sub(k.spent[k.attemptName(c)]) < recently
	for _, permit := range c.permits {
		verdict.Permits = append(verdict.Permits, records.Grant(permit, permit.Subjects, c.now))
	}
	verdict.Envelope = k.describeEnvelope(v, c)
}

func (k *Gatekeeper) recordVerdict(c *check, verdict Verdict) error {
	var result string
	switch verdict.Status {
	case Allowed:
		result = activity.Allowed
	case Refused:
		result = activity.Refused
	case Ask:
		result = activity.Asked
	}
	if result == "" || c.Explain {
		return nil
	}
	if c.asker.Claimed && c.policy != nil && verdict.Reason != approve.UnknownSeat {
		k.runs.NoteHooked(c.asker, c.Seen.Place.Project, c.now)
	}
	record := chain.Record{Asker: c.asker, Project: c.Seen.Place.Project, Session: c.Run, Result: result, Reason: string(verdict.Reason)}
	if result != activity.Allowed {
		record.Rule = verdict.Rule
	}
	// Of several actions, the message could quote the secret of another.
	if result == activity.Refused && len(c.Seen.Actions) == 1 {
		record.Why = verdict.Message
	}
	if len(c.permits) > 0 && result == activity.Allowed {
		record.Agreement = c.permits[len(c.permits)-1].ID
	} else if c.team != nil {
		record.Agreement = c.team.ID
	}
	records := make([]chain.Record, len(c.Seen.Actions))
	for i, a := range c.Seen.Actions {
		record.Action, record.Target = string(a.Kind), payload.Logged(a, c.Arguments)
		records[i] = record
	}
	if result == activity.Allowed {
		records[0].Cost = c.cost()
	}
	return k.activity.Record(records...)
}
