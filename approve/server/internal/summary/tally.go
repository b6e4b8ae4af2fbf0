package summary

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/reported"
)

// What can become of a question.
const (
	signed     = "signed"
	declined   = "declined"
	unanswered = "unanswered"
	waiting    = "waiting"
)

const maxListed, maxHosts = 20, 200

type tally struct {
	api.Totals
	seen map[string]bool
}

func (t *tally) add(result string, count, waited int64) {
	switch result {
	case activity.Allowed:
		t.Allowed += count
	case activity.Refused:
		t.Refused += count
	case signed:
		t.Signed += count
	case declined:
		t.Declined += count
	case unanswered:
		t.Unanswered += count
	case waiting:
		t.Waiting += count
	}
	t.Asked = t.Signed + t.Declined + t.Unanswered + t.Waiting
	t.WaitedSeconds += waited
}

func (t *tally) addTokens(used reported.Tokens, cost int64, priced bool) {
	t.Tokens, t.TotalTokens, t.Cost = t.Tokens.Plus(used), t.TotalTokens+used.Total(), t.Cost+cost
	if !priced {
		t.UnpricedTokens += used.Total()
	}
}

// once is 1 for a name that is new, since sessions that share a checkout report the same changes.
func (t *tally) once(name string) int64 {
	if t.seen[name] {
		return 0
	}
	if t.seen == nil {
		t.seen = map[string]bool{}
	}
	t.seen[name] = true
	return 1
}

type session struct {
	api.SessionSummary
	tally    tally
	outcomes map[api.OutcomeSummary]int64
	models   map[string]reported.Tokens
}

func (s *session) extend(to time.Time) {
	if to.Before(s.First) {
		s.First = to
	}
	if to.After(s.Last) {
		s.Last = to
	}
}

// summary also notes the models that have no price.
func (s *session) summary(table prices.Table, unpriced map[string]bool) api.SessionSummary {
	out := s.SessionSummary
	for outcome, count := range s.outcomes {
		outcome.Count = count
		out.Outcomes = append(out.Outcomes, outcome)
	}
	slices.SortFunc(out.Outcomes, func(x, y api.OutcomeSummary) int {
		return cmp.Or(cmp.Compare(y.Count, x.Count), cmp.Compare(x.Result, y.Result), cmp.Compare(x.What, y.What))
	})
	for _, name := range slices.Sorted(maps.Keys(s.models)) {
		model := api.ModelSummary{Model: cmp.Or(name, "an unnamed model"), Tokens: s.models[name], TotalTokens: s.models[name].Total()}
		if cost, known := table.Cost(name, model.Tokens); known {
			model.Cost = &cost
		} else {
			unpriced[model.Model] = true
		}
		out.Models = append(out.Models, model)
	}
	out.Totals, out.Outcomes, out.Models = s.tally.Totals, first(out.Outcomes, maxListed), first(out.Models, maxListed)
	out.Commits, out.Files = first(out.Commits, maxListed), first(slices.Compact(slices.Sorted(slices.Values(out.Files))), maxListed)
	out.Hosts = first(slices.Compact(slices.Sorted(slices.Values(out.Hosts))), maxHosts)
	return out
}
