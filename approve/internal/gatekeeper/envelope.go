package gatekeeper

import (
	"cmp"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/outbox"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/grants"
)

// countPrefix starts the key of each of a team's counts. A renewal changes it, and so starts them afresh.
func countPrefix(v *ledger.View, team *fold.Grant) string {
	renewal := approve.Subject{Type: fold.KindRenewal, Machine: team.Subjects[0].Machine, Name: team.Subjects[0].Name}
	if standing := v.Standing(renewal); standing != nil {
		renewal.Base = standing.ID
	}
	return renewal.Machine + " " + renewal.Base.String() + " " + renewal.Name + "\n"
}

// countKeys name the check's day and run.
func countKeys(v *ledger.View, c *check, now time.Time) (day, run string) {
	team, date := countPrefix(v, c.team), now.Format(time.DateOnly)
	// Without a name for its run, a seat's day counts as one.
	return team + date, runKey(team, c.asker, cmp.Or(c.Run, date))
}

func runKey(team string, asker approve.Asker, claimed string) string {
	if asker.Run != "" {
		return team + "run " + asker.Run
	}
	return team + "run claimed " + asker.Seat + " " + claimed
}

func (c *check) cost() int64 {
	if c.Cost == nil {
		return 0
	}
	return *c.Cost
}

// fitEnvelope returns the bounds that hold the check up, or else warnings. If
// take is set and nothing holds it up, the check is counted in the same step.
func (k *Gatekeeper) fitEnvelope(v *ledger.View, c *check, take bool) (full []grants.Gauge, warnings []string) {
	envelope, now, cost := c.policy.Envelope, c.now, c.cost()
	counts := envelope.Actions != grants.Limit{} || envelope.Spend != grants.Limit{} || cost > 0
	if !counts && envelope.Unattended == 0 {
		return nil, nil
	}
	day, run := countKeys(v, c, now)
	m := k.meter
	m.mu.Lock()
	full, nearlyFull := envelope.Admit(k.usage(v, c.team, day, run, now), cost)
	if take && counts && len(full) == 0 {
		c.counted = m.add(grants.Count{Actions: 1, Spend: cost}, now, day, run)
	}
	tell := take && len(nearlyFull) > 0 && m.firstWarning(day, nearlyFull, now)
	m.mu.Unlock()
	for _, gauge := range nearlyFull {
		warnings = append(warnings, "the limits of "+c.policy.Team+" are nearly reached ("+gauge.String()+"); at the limit, actions wait for an owner's renewal")
	}
	if tell {
		k.outbox.Tell(v, outbox.NearLimit("Team "+c.policy.Team+" has nearly reached its limits ("+joinGauges(nearlyFull)+")."))
	}
	return full, warnings
}

func (k *Gatekeeper) describeEnvelope(v *ledger.View, c *check) []string {
	now := v.Now()
	day, run := countKeys(v, c, now)
	k.meter.mu.Lock()
	defer k.meter.mu.Unlock()
	return c.policy.Envelope.Describe(k.usage(v, c.team, day, run, now))
}

// An Envelope has a line for each bound of one team, which says how much of it is used.
type Envelope struct {
	Team, Project string
	Used          []string
}

// Envelopes says how much each of the machine's teams has used.
func (k *Gatekeeper) Envelopes(v *ledger.View, caller callers.Caller) ([]Envelope, error) {
	envelopes, now := []Envelope{}, v.Now()
	for _, g := range v.Newest(func(g *fold.Grant) bool { return g.Kind() == approve.KindTeam && caller.MayKnowOf(g.Subjects...) }) {
		project := g.Subjects[0].Name
		if team, policy, err := agreed.Team(v, caller.Machine, project); err == nil && team == g {
			envelopes = append(envelopes, Envelope{Team: policy.Team, Project: project, Used: policy.Envelope.Describe(k.busiestUsage(v, team, now))})
		}
	}
	return envelopes, v.Usable()
}

func (k *Gatekeeper) busiestUsage(v *ledger.View, team *fold.Grant, now time.Time) grants.Usage {
	k.meter.mu.Lock()
	defer k.meter.mu.Unlock()
	prefix := countPrefix(v, team)
	used := k.usage(v, team, prefix+now.Format(time.DateOnly), "", now)
	for key, count := range k.meter.counts {
		if strings.HasPrefix(key, prefix+"run ") {
			used.Run = grants.Count{Actions: max(used.Run.Actions, count.Actions), Spend: max(used.Run.Spend, count.Spend)}
		}
	}
	return used
}

// askRenewal has every waiting action of a team share one question.
func (k *Gatekeeper) askRenewal(v *ledger.View, c *check, full []grants.Gauge) (Verdict, error) {
	verdict := Verdict{
		Status: Ask, Rule: requests.RuleEnvelope, Reason: approve.Envelope,
		Message: "team " + c.policy.Team + " has reached its limits (" + joinGauges(full) + ")",
	}
	if never, _ := c.policy.Envelope.Admit(grants.Usage{}, c.cost()); len(never) > 0 {
		verdict.Status, verdict.Next = Refused, "Split the work, or ask the owner to raise `envelope.spend` in the team file."
		verdict.Message = "this action alone costs more than the " + never[0].Name + " of team " + c.policy.Team + ", so no renewal would make room for it"
		return verdict, nil
	}
	if c.Explain {
		return verdict, nil
	}
	if c.update == nil {
		return verdict, errMustWrite
	}
	subject := v.Subject(fold.KindRenewal, c.team.Subjects[0].Machine, c.team.Subjects[0].Name)
	page := display.Page{
		Title: "Renew the limits of " + c.policy.Team,
		Facts: shown.Facts(shown.Asker(v.Authority(), c.asker), subject.Name, "Until a limit is reached again"),
		Notes: []display.Note{
			{Tone: "warn", Text: "The team's actions are waiting (" + joinGauges(full) + "). Nothing was killed."},
			{Tone: "widen", Text: "Signing sets every count back to zero. The lists and the limits stay as they are."},
		},
		Blocks: []display.Block{{Title: "Used so far", Format: "text", Text: strings.Join(k.describeEnvelope(v, c), "\n")}},
	}
	d := ledger.Draft{Kind: fold.KindRenewal, Subjects: []approve.Subject{subject}, Via: c.team.ID, Content: fold.Renewal{}, Shown: page}
	return verdict, k.openPaced(c.update, c, requests.Ask{
		Asking: requests.Asking{Seconds: c.Seconds}, Asker: c.asker, Choices: requests.Only(d),
		Question: "renewal " + subject.Name, About: c.about(verdict.Rule, verdict.Message),
	})
}

func joinGauges(gauges []grants.Gauge) string {
	lines := make([]string, len(gauges))
	for i, gauge := range gauges {
		lines[i] = gauge.String()
	}
	return strings.Join(lines, "; ")
}

// usage needs the meter's lock.
func (k *Gatekeeper) usage(v *ledger.View, team *fold.Grant, day, run string, now time.Time) grants.Usage {
	counts := k.meter.counts
	return grants.Usage{Day: counts[day].Count, Run: counts[run].Count, Unattended: int64(v.Eras().Age(v.LastSigned(team), now) / time.Second)}
}
