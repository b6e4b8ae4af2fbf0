package summary

import (
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/internal/reports"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/reported"
)

var (
	today   = time.Date(2026, 3, 2, 0, 0, 0, 0, time.FixedZone("", 5*3600+45*60))
	builder = approve.Asker{Machine: "m", Team: "shop", Seat: "builder"}
)

func finish(b *Builder, lasts bool) api.Summary {
	return b.Summary(strings.ToUpper, func(approve.ID) bool { return lasts })
}

func TestFiguresFallOnTheReadersDaysAndSharedChangesCountOnce(t *testing.T) {
	b := New(api.SummaryQuery{Today: today, Since: today}, prices.BuiltIn())
	for _, r := range []chain.Record{
		{Time: today, Result: "allowed", Count: 3},
		{Time: today, Result: "asked"},
		{Time: today, Result: "refused"},
		{Time: today, Result: "refused", Request: requests.Expired, Waited: 60},
		{Time: today, Result: "signed", Request: requests.Signed, Waited: 5},
		{Time: today.Add(-time.Millisecond), Result: "allowed"},
	} {
		r.Asker, r.Project, r.Session = builder, "/shop", "one"
		b.AddRecord(r)
	}
	used := reported.Tokens{Input: 1000}
	for _, session := range []string{"one", "two"} {
		b.AddReport(reports.Session{Asker: builder, Report: reported.Report{
			Project: "/shop", Session: session,
			Usage:   []reported.Usage{{Time: today, Model: "gpt-5", Tokens: used}, {Time: today, Model: "new", Tokens: used}, {Time: today.Add(-reported.UsagePeriod), Model: "gpt-5", Tokens: used}},
			Commits: []reported.Commit{{ID: "c", Time: today}}, Files: []reported.ChangedFile{{Path: "a", Time: today}},
		}})
	}
	s := finish(b, false)
	want := api.Totals{
		Allowed: 3, Refused: 1, Asked: 2, Signed: 1, Unanswered: 1, WaitedSeconds: 65, Commits: 1, FilesChanged: 1,
		Tokens: reported.Tokens{Input: 4000}, TotalTokens: 4000, Cost: 2500, UnpricedTokens: 2000,
	}
	if s.Totals != want || s.Projects[0].Totals != want || s.Days[6].Totals != want || len(s.Projects[0].Sessions) != 2 {
		t.Errorf("got %+v, want totals of %+v", s, want)
	}
	if before := s.Days[5].Totals; before.Allowed != 1 || before.TotalTokens != 2000 {
		t.Errorf("yesterday has %+v", before)
	}
	if unknown := s.Projects[0].Sessions[0].Models[1]; unknown.Cost != nil || !strings.Contains(s.Notes[0], "No price is known for new") {
		t.Errorf("a model without a price is shown as %+v, with the notes %q", unknown, s.Notes)
	}
}

func TestAdviceFitsTheQuestion(t *testing.T) {
	for _, c := range []struct {
		asked chain.Record
		lasts bool
		want  string
	}{
		{chain.Record{Request: requests.Signed, Lasting: "shell: make *"}, false, "needs no answer for “make *”"},
		{chain.Record{Request: requests.Signed, Lasting: "shell: make *"}, true, "since allowed"},
		{chain.Record{Request: requests.Declined, Lasting: "shell: make *"}, false, "deny list of builder"},
		{chain.Record{Request: requests.Signed}, false, "No lasting yes is offered"},
		{chain.Record{Request: requests.Signed, Rule: requests.RuleEnvelope}, false, "Raise the limits"},
		{chain.Record{Request: requests.Signed, Rule: requests.RuleExec}, false, "without assent exec"},
	} {
		b := New(api.SummaryQuery{Today: today, Since: today}, nil)
		c.asked.Time, c.asked.Asker, c.asked.Project, c.asked.Target = today, builder, "/shop", "Let builder run make"
		if b.AddRecord(c.asked); len(finish(b, c.lasts).Questions) > 0 {
			t.Error("one question is not frequent")
		}
		b.AddRecord(c.asked)
		if got := finish(b, c.lasts).Questions[0]; got.Count != 2 || !strings.Contains(got.Advice, c.want) {
			t.Errorf("got %+v, want %q", got, c.want)
		}
	}
}
