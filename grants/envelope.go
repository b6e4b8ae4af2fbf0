package grants

import (
	"fmt"

	"example.com/assent/grants/internal/duration"
)

// Count is a number of actions, and what their callers reported spending, in millionths.
type Count struct{ Actions, Spend int64 }

// Plus adds two counts.
func (c Count) Plus(other Count) Count {
	return Count{c.Actions + other.Actions, c.Spend + other.Spend}
}

// Usage is how much of an envelope a team has used since an owner last renewed it.
type Usage struct {
	Day, Run Count
	// Unattended is how many seconds have passed since an owner last signed for the team.
	Unattended int64
}

// Gauge is one bound of an envelope, with how much of it is used.
type Gauge struct {
	// Name is "unattended", "actions per day", "actions per run", "spend per day" or "spend per run".
	Name  string
	Used  int64
	Limit int64
}

const (
	gaugeUnattended = "unattended"
	gaugeDaySpend   = "spend per day"
	gaugeRunSpend   = "spend per run"
)

// Describe says how much of each bound is used, and what has been spent.
func (e Envelope) Describe(used Usage) (lines []string) {
	for _, gauge := range e.gauges(used) {
		lines = append(lines, gauge.inWords(e.CountsTokens))
	}
	switch {
	case e.Spend != Limit{}:
		return lines
	case used.Day.Spend == 0:
		return append(lines, "spend: no limit; assent summary shows what tokens cost")
	}
	return append(lines, "spend today: "+millionthsInWords(used.Day.Spend)+", with no limit")
}

// gauges lists the bounds that the envelope sets on time, actions and spend. Its
// bounds on seats and labs are kept when the team file is read.
func (e Envelope) gauges(used Usage) (gauges []Gauge) {
	for _, gauge := range [...]Gauge{
		{gaugeUnattended, used.Unattended, e.Unattended},
		{"actions per day", used.Day.Actions, e.Actions.Day},
		{"actions per run", used.Run.Actions, e.Actions.Run},
		{gaugeDaySpend, used.Day.Spend, e.Spend.Day},
		{gaugeRunSpend, used.Run.Spend, e.Spend.Run},
	} {
		if gauge.Limit > 0 {
			gauges = append(gauges, gauge)
		}
	}
	return gauges
}

// Admit weighs one more action of this cost. It returns the bounds that make the
// action wait or, if there are none, those that it leaves 90% used or more.
func (e Envelope) Admit(used Usage, cost int64) (full, nearlyFull []Gauge) {
	after, action := used, Count{Actions: 1, Spend: cost}
	after.Day, after.Run = used.Day.Plus(action), used.Run.Plus(action)
	before := e.gauges(used)
	for i, gauge := range e.gauges(after) {
		switch {
		case before[i].Used >= gauge.Limit || gauge.Used > gauge.Limit:
			full = append(full, before[i])
		case gauge.Used >= gauge.Limit-gauge.Limit/10:
			nearlyFull = append(nearlyFull, gauge)
		}
	}
	if len(full) > 0 {
		return full, nil
	}
	return nil, nearlyFull
}

func (g Gauge) String() string { return g.inWords(false) }

func (g Gauge) inWords(measured bool) string {
	switch {
	case g.Name == gaugeUnattended:
		used := g.Used
		if used > 60 {
			used -= used % 60
		}
		return fmt.Sprintf("time since an owner signed: %s of %s", duration.InWords(used), duration.InWords(g.Limit))
	case g.Name != gaugeDaySpend && g.Name != gaugeRunSpend:
		return fmt.Sprintf("%s: %d of %d", g.Name, g.Used, g.Limit)
	case g.Used == 0 && !measured:
		return fmt.Sprintf("%s: not measured (limit %s; no caller has reported a cost, and tokens do not count)", g.Name, millionthsInWords(g.Limit))
	}
	return fmt.Sprintf("%s: %s of %s", g.Name, millionthsInWords(g.Used), millionthsInWords(g.Limit))
}
