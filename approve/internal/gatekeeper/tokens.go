package gatekeeper

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/internal/reports"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
)

// Report keeps a machine's word on a session. If the team's agreement says so, the
// cost of its tokens counts toward the limit on spend.
func (k *Gatekeeper) Report(book *reports.Book, caller callers.Caller, in reported.Report) (counted bool, err error) {
	if caller.Role == callers.Seat {
		in.Project = caller.Project
	}
	var detail chain.Detail
	team, err := ledger.Read(k.ledger, func(v *ledger.View) (*fold.Grant, error) {
		detail = v.ActivitySettings().Detail
		// What a stopped team has used is still worth knowing.
		team, _, err := agreed.Team(v, caller.Machine, in.Project)
		if team == nil {
			return nil, err
		}
		return team, v.Usable()
	})
	if err != nil {
		return false, err
	}
	asker := caller.Asker()
	if asker.Team = team.Policy().Team; caller.Role != callers.Seat {
		asker.Seat, asker.Claimed = cmp.Or(strings.ToLower(in.Seat), team.Policy().Defaults[in.Program]), true
	}
	session, err := book.Put(asker, in, detail)
	if err != nil || !team.Policy().Envelope.CountsTokens {
		return false, err
	}
	table, _ := book.Prices() // the summary tells of a faulty file
	var change int64
	k.ledger.View(func(v *ledger.View) { change = k.meter.countTokens(countPrefix(v, team), session, table, v.Now()) })
	return true, k.meter.save(change)
}

// countTokens adds what a session has cost today and yesterday, less what was counted
// before. That is kept apart from the team's counts, so that a renewal does not forget it.
func (m *Meter) countTokens(team string, s reports.Session, table prices.Table, now time.Time) (change int64) {
	costs := map[string]int64{}
	for _, u := range s.Usage {
		cost, _ := table.Cost(u.Model, u.Tokens)
		costs[u.Time.UTC().Format(time.DateOnly)] += cost
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, day := range []time.Time{now.AddDate(0, 0, -1), now} {
		date := day.Format(time.DateOnly)
		counted := fmt.Sprintf("tokens %s %q %q %s", s.Asker.Machine, s.Project, s.Session, date)
		if more := costs[date] - m.counts[counted].Spend; more > 0 {
			change = m.add(grants.Count{Spend: more}, now, counted, team+date, runKey(team, s.Asker, s.Session))
		}
	}
	return change
}
