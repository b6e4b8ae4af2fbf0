// Package summary adds up the activity log and the machines' reports, by project,
// session and day. It does no I/O.
package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/internal/reports"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

const (
	day                  = 24 * time.Hour
	fewestDays, mostDays = 7, 31
	maxSessions          = 50
)

// A Builder takes records newest first, and reports in any order.
type Builder struct {
	since     time.Time
	prices    prices.Table
	firstDay  time.Time
	all       tally
	days      []tally
	projects  map[place]*project
	questions questions
}

type place struct{ machine, project string }

type project struct {
	tally
	team     string
	sessions map[string]*session
}

// New returns a builder with nothing in it.
func New(q api.SummaryQuery, table prices.Table) *Builder {
	days := min(max(int((q.Today.Sub(q.Since)+day-1)/day)+1, fewestDays), mostDays)
	return &Builder{
		since: q.Since, prices: table, firstDay: q.Today.Add(-time.Duration(days-1) * day), days: make([]tally, days),
		projects: map[place]*project{}, questions: questions{},
	}
}

// Oldest is the time before which nothing counts.
func (b *Builder) Oldest() time.Time {
	if b.since.Before(b.firstDay) {
		return b.since
	}
	return b.firstDay
}

// An origin says whose doing something is.
type origin struct {
	asker            approve.Asker
	project, session string
}

// count applies a change to each tally that a moment belongs to. It returns the session, or nil before Since.
func (b *Builder) count(from origin, at time.Time, change func(*tally)) *session {
	if i := int(at.Sub(b.firstDay) / day); !at.Before(b.firstDay) {
		change(&b.days[min(i, len(b.days)-1)]) // a day can have 25 hours
	}
	if at.Before(b.since) {
		return nil
	}
	where, id := place{from.asker.Machine, from.project}, cmp.Or(from.asker.Run, from.session)
	if b.projects[where] == nil {
		b.projects[where] = &project{sessions: map[string]*session{}}
	}
	p := b.projects[where]
	if p.sessions[id] == nil {
		p.sessions[id] = &session{SessionSummary: api.SessionSummary{ID: id, First: at, Last: at}, outcomes: map[api.OutcomeSummary]int64{}, models: map[string]reported.Tokens{}}
	}
	s := p.sessions[id]
	p.team, s.Seat = cmp.Or(p.team, from.asker.Team), cmp.Or(s.Seat, from.asker.Seat)
	s.extend(at)
	for _, t := range []*tally{&b.all, &p.tally, &s.tally} {
		change(t)
	}
	return s
}

// AddRecord counts an action, or what became of a question.
func (b *Builder) AddRecord(r chain.Record) {
	if r.Project == "" || r.Result == activity.Asked || r.Result == activity.Ended {
		return
	}
	count := max(r.Count, 1)
	target, _ := payload.SplitLogged(r.Action, r.Target)
	outcome := api.OutcomeSummary{Result: r.Result, What: strings.TrimSpace(r.Action + " " + target), Why: r.Why, Rule: r.Rule, Reason: r.Reason}
	if r.Request != "" {
		outcome.Result, outcome.What, outcome.Reason = answerIn(r.Request), r.Target, ""
	}
	s := b.count(origin{r.Asker, r.Project, r.Session}, r.Time, func(t *tally) { t.add(outcome.Result, count, r.Waited) })
	if s != nil && r.Result == activity.Allowed && grants.Kind(r.Action).Connects() && target != "" {
		s.Hosts = append(s.Hosts, target)
	}
	if s == nil || r.Result == activity.Allowed {
		return
	}
	if r.Count == 0 {
		s.outcomes[outcome] += count
	}
	if r.Request != "" && r.Target != "" {
		b.questions.add(r)
	}
}

func answerIn(state string) string {
	switch state {
	case requests.Signed:
		return signed
	case requests.Declined:
		return declined
	case requests.Pending:
		return waiting
	}
	return unanswered
}

// AddReport counts a session's tokens, commits and files.
func (b *Builder) AddReport(r reports.Session) {
	count := func(at time.Time, change func(*tally)) *session {
		s := b.count(origin{r.Asker, r.Project, r.Session}, at, change)
		if s != nil {
			s.Program = r.Program
		}
		return s
	}
	for _, u := range r.Usage {
		at := u.Time
		if at.Before(b.since) && at.Add(reported.UsagePeriod).After(b.since) {
			at = b.since
		}
		cost, known := b.prices.Cost(u.Model, u.Tokens)
		if s := count(at, func(t *tally) { t.addTokens(u.Tokens, cost, known) }); s != nil {
			s.models[u.Model] = s.models[u.Model].Plus(u.Tokens)
		}
	}
	for _, commit := range r.Commits {
		if s := count(commit.Time, func(t *tally) { t.Commits += t.once("commit " + commit.ID) }); s != nil {
			s.Commits = append(s.Commits, commit)
		}
	}
	for _, file := range r.Files {
		name := r.Asker.Machine + " " + r.Project + "\x00" + file.Path
		if s := count(file.Time, func(t *tally) { t.FilesChanged += t.once(name) }); s != nil && !r.Unnamed {
			s.Files = append(s.Files, file.Path)
		}
	}
}

// Summary returns what has been added so far. lasts reports whether a permit holds until it is revoked.
func (b *Builder) Summary(machineName func(id string) string, lasts func(approve.ID) bool) api.Summary {
	out := api.Summary{
		Since: b.since, Totals: b.all.Totals, Projects: []api.ProjectSummary{},
		Questions: b.questions.frequent(lasts), PricesDate: prices.Date,
	}
	for i, t := range b.days {
		out.Days = append(out.Days, api.DaySummary{Start: b.firstDay.Add(time.Duration(i) * day), Totals: t.Totals})
	}
	unpriced := map[string]bool{}
	for where, p := range b.projects {
		var sessions []api.SessionSummary
		for _, s := range p.sessions {
			sessions = append(sessions, s.summary(b.prices, unpriced))
		}
		slices.SortFunc(sessions, func(x, y api.SessionSummary) int { return cmp.Or(y.Last.Compare(x.Last), cmp.Compare(x.ID, y.ID)) })
		out.Projects = append(out.Projects, api.ProjectSummary{
			Project: where.project, Team: p.team, Machine: machineName(where.machine), Totals: p.Totals, Sessions: first(sessions, maxSessions),
		})
	}
	slices.SortFunc(out.Projects, func(x, y api.ProjectSummary) int {
		return cmp.Or(y.Sessions[0].Last.Compare(x.Sessions[0].Last), cmp.Compare(x.Project, y.Project))
	})
	if len(unpriced) > 0 {
		models := strings.Join(first(slices.Sorted(maps.Keys(unpriced)), maxListed), ", ")
		out.Notes = append(out.Notes, "No price is known for "+models+", so those tokens are in no cost and count toward no limit. You can add prices to "+prices.File+" in the verifier's folder.")
	}
	return out
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }
