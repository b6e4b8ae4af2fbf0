package verifier

import (
	"cmp"
	"context"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// renewal names a team's envelope, with its latest renewal as the base.
func (v *Verifier) renewal(team *fold.Grant) approve.Subject {
	return v.state.Subject(fold.KindRenewal, team.Subjects[0].Machine, team.Subjects[0].Name)
}

// countPrefix starts the key of each of a team's counts. A renewal changes it, and so starts them afresh.
func (v *Verifier) countPrefix(team *fold.Grant) string {
	renewal := approve.Subject{Type: fold.KindRenewal, Machine: team.Subjects[0].Machine, Name: team.Subjects[0].Name}
	if standing := v.state.Standing(renewal); standing != nil {
		renewal.Base = standing.ID
	}
	return renewal.Machine + " " + renewal.Base.String() + " " + renewal.Name + "\n"
}

// countKeys name the check's day and run.
func (v *Verifier) countKeys(c *check, now time.Time) (day, run string) {
	team, date := v.countPrefix(c.team), now.Format(time.DateOnly)
	if c.asker.Run != "" {
		return team + date, team + "run " + c.asker.Run
	}
	// Without a name for its run, a seat's day counts as one.
	return team + date, team + "run claimed " + c.asker.Seat + " " + cmp.Or(c.Run, date)
}

// usage needs the meter's lock.
func (v *Verifier) usage(team *fold.Grant, day, run string, now time.Time) grants.Usage {
	m := &v.gate.meter
	return grants.Usage{Day: m.counts[day].Count, Run: m.counts[run].Count, Unattended: int64(now.Sub(v.state.LastSigned(team)) / time.Second)}
}

func (c *check) cost() int64 {
	if c.Cost == nil {
		return 0
	}
	return *c.Cost
}

// weighEnvelope returns the bounds that hold the check up, or else warnings. If
// take is set and nothing holds it up, the check is counted in the same step.
func (v *Verifier) weighEnvelope(c *check, take bool) (full []grants.Gauge, warnings []string) {
	envelope, now, cost := c.policy.Envelope, c.now, c.cost()
	counts := envelope.Actions != grants.Limit{} || envelope.Spend != grants.Limit{} || cost > 0
	if !counts && envelope.Unattended == 0 {
		return nil, nil
	}
	day, run := v.countKeys(c, now)
	m := &v.gate.meter
	m.mu.Lock()
	full, nearlyFull := envelope.Admit(v.usage(c.team, day, run, now), cost)
	if take && counts && len(full) == 0 {
		c.counted = m.add(grants.Count{Actions: 1, Spend: cost}, now, day, run)
	}
	tell := take && len(nearlyFull) > 0 && m.firstWarning(day, nearlyFull, now)
	m.mu.Unlock()
	for _, gauge := range nearlyFull {
		warnings = append(warnings, "the envelope of "+c.policy.Team+" is nearly used up ("+gauge.String()+"); at the limit, actions wait for an owner's renewal")
	}
	if tell {
		v.warn(notice{Event: eventEnvelope, Text: "Team " + c.policy.Team + " has nearly used up its envelope (" + joinGauges(nearlyFull) + ")."})
	}
	return full, warnings
}

func (v *Verifier) describeEnvelope(c *check) []string {
	now := v.now()
	day, run := v.countKeys(c, now)
	v.gate.meter.mu.Lock()
	defer v.gate.meter.mu.Unlock()
	return c.policy.Envelope.Describe(v.usage(c.team, day, run, now))
}

// Envelopes says how much each of the machine's teams has used.
func (v *Verifier) Envelopes(_ context.Context, caller Caller, _ struct{}) ([]api.Envelope, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	envelopes, now := []api.Envelope{}, v.now()
	for _, g := range v.state.Newest(func(g *fold.Grant) bool { return g.Kind() == approve.KindTeam && caller.concerns(g.Subjects) }) {
		project := g.Subjects[0].Name
		if team, policy, err := v.teamInForce(caller.Machine, project); err == nil && team == g {
			envelopes = append(envelopes, api.Envelope{Team: policy.Team, Project: project, Used: policy.Envelope.Describe(v.busiestUsage(team, now))})
		}
	}
	return envelopes, v.usable()
}

func (v *Verifier) busiestUsage(team *fold.Grant, now time.Time) grants.Usage {
	v.gate.meter.mu.Lock()
	defer v.gate.meter.mu.Unlock()
	prefix := v.countPrefix(team)
	used := v.usage(team, prefix+now.Format(time.DateOnly), "", now)
	for key, count := range v.gate.meter.counts {
		if strings.HasPrefix(key, prefix+"run ") {
			used.Run = grants.Count{Actions: max(used.Run.Actions, count.Actions), Spend: max(used.Run.Spend, count.Spend)}
		}
	}
	return used
}

// askRenewal has every waiting action of a team share one question.
func (v *Verifier) askRenewal(c *check, full []grants.Gauge) (api.Verdict, error) {
	verdict := api.Verdict{
		Status: api.Ask, Rule: "envelope", Reason: approve.Envelope,
		Message: "team " + c.policy.Team + " has used up its envelope (" + joinGauges(full) + ")",
	}
	if never, _ := c.policy.Envelope.Admit(grants.Usage{}, c.cost()); len(never) > 0 {
		verdict.Status, verdict.Next = api.Refused, "Split the work, or ask the owner to raise `envelope.spend` in the team file."
		verdict.Message = "this action alone costs more than the " + never[0].Name + " of team " + c.policy.Team + ", so no renewal would make room for it"
		return verdict, nil
	}
	if c.Explain {
		return verdict, nil
	}
	if !c.exclusive {
		return verdict, errNeedsWriteLock
	}
	subject := v.renewal(c.team)
	shown := api.Shown{
		Title: "Renew the envelope of " + c.policy.Team,
		Facts: facts(v.describeAsker(c.asker), subject.Name, "Until a limit is reached again"),
		Notes: []api.Note{
			{Tone: "warn", Text: "The team's actions are waiting (" + joinGauges(full) + "). Nothing was killed."},
			{Tone: "widen", Text: "Signing sets every count back to zero. The lists and the limits stay as they are."},
		},
		Blocks: []api.Block{{Title: "Used so far", Format: "text", Text: strings.Join(v.describeEnvelope(c), "\n")}},
	}
	d := draft{Kind: fold.KindRenewal, Subjects: []approve.Subject{subject}, Via: c.team.ID, Content: fold.Renewal{}, Shown: shown}
	request, err := v.openPaced(c, ask{Asking: api.Asking{Seconds: c.Seconds}, Asker: c.asker, Options: []draft{d}, Question: "renewal " + subject.Name})
	verdict.Request = &request
	return verdict, err
}

func joinGauges(gauges []grants.Gauge) string {
	lines := make([]string, len(gauges))
	for i, gauge := range gauges {
		lines[i] = gauge.String()
	}
	return strings.Join(lines, "; ")
}
