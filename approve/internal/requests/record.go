package requests

import (
	"cmp"
	"time"

	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/shown"
)

// DeclinedBy starts an activity record's action, and a name ends it. There every
// level of detail but counts keeps the name.
const DeclinedBy = "request declined by "

// What makes a question, besides a seat's rules.
const (
	RuleExec     = "assent exec"
	RuleEnvelope = "envelope"
)

// About is what the log and the summary say of a question that holds up work. Its texts hide secrets.
type About struct {
	Project string `json:"project"`
	Team    string `json:"team,omitempty"`
	Session string `json:"session,omitempty"`
	// What stands in for the request's title.
	What string `json:"what,omitempty"`
	Why  string `json:"why,omitempty"`
	Rule string `json:"rule,omitempty"`
	// Lasting is what a lasting yes would allow, if one is offered.
	Lasting string `json:"lasting,omitempty"`
}

// Record tells how the request stands at a time.
func (r *Request) Record(now time.Time) chain.Record {
	record := chain.Record{Time: now, Asker: r.Asker, Action: "request", Target: shown.PublicTitle(r.Kind, r.Title), Result: activity.Refused, Reason: r.State}
	switch r.State {
	case Declined:
		record.Action = DeclinedBy + cmp.Or(r.DeclinedBy, "someone who had its link")
	case Signed:
		record.Result, record.Reason, record.Agreement = activity.Signed, "", r.Landed
	}
	if a := r.About; a.Project != "" {
		record.Project, record.Session, record.Asker.Team = a.Project, a.Session, cmp.Or(r.Asker.Team, a.Team)
		record.Target, record.Why, record.Rule, record.Lasting = cmp.Or(a.What, r.Title), a.Why, a.Rule, a.Lasting
		open := min(now.Sub(r.Opened), r.Deadline.Sub(r.Opened))
		record.Request, record.Waited = r.State, int64(max(open, 0).Round(time.Second)/time.Second)
	}
	return record
}
