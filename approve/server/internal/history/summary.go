package history

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/prices"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/summary"
)

// summaryBudget bounds the records read for one summary.
const summaryBudget = 500_000

// Summary adds up what agents have asked, done and used, as far as it concerns the caller.
func (h *Handlers) Summary(ctx context.Context, caller callers.Caller, in api.SummaryQuery) (api.Summary, error) {
	now := h.Ledger.Now()
	in.Today = cmp.Or(in.Today, now.Truncate(24*time.Hour))
	if in.Since = cmp.Or(in.Since, in.Today); in.Since.After(now) {
		return api.Summary{}, problem.Invalid("Give a time that has passed.", "a summary cannot start in the future")
	}
	table, badPrices := h.Reports.Prices()
	b := summary.New(in, table)
	h.Ledger.View(func(v *ledger.View) {
		for _, r := range h.Requests.Waiting(v, caller) {
			b.AddRecord(r.Record(now).At(v.ActivitySettings().Detail))
		}
	})
	notes, err := h.addActivity(ctx, caller, b)
	if err != nil {
		return api.Summary{}, err
	}
	sessions, leftOut, err := h.Reports.Since(b.Oldest())
	if err != nil {
		return api.Summary{}, err
	}
	for _, s := range sessions {
		if caller.MayKnowOf(approve.Subject{Machine: s.Asker.Machine}) {
			b.AddReport(s)
		}
	}
	if notes = append(notes, leftOut...); badPrices != nil {
		notes = append(notes, fmt.Sprintf("The built-in prices are used, because %s in the verifier's folder is faulty: %v.", prices.File, badPrices))
	}
	return ledger.Read(h.Ledger, func(v *ledger.View) (api.Summary, error) {
		machineName := func(id string) string { return shown.Machine(v.Authority(), id) }
		out := b.Summary(machineName, func(id approve.ID) bool { return lastsUntilRevoked(v, id) })
		out.Notes = append(notes, out.Notes...)
		return out, v.Fault()
	})
}

// addActivity reads the log backwards, and returns notes on what it had to leave out.
func (h *Handlers) addActivity(ctx context.Context, caller callers.Caller, b *summary.Builder) (notes []string, err error) {
	h.Activity.Flush()
	anchor, _ := h.Activity.Extent()
	reader := h.Activity.Read(anchor.Pruned.Size, anchor.End.Size, false)
	for position, read := anchor.End.Size-1, 0; position >= anchor.Pruned.Size; read++ {
		item, err := reader.At(position)
		switch position -= item.Span; {
		case err != nil || ctx.Err() != nil:
			return nil, cmp.Or(err, ctx.Err())
		case item.Damage != "":
			notes = []string{"The activity log does not verify, so the figures may be too low: " + item.Damage + "."}
		case item.Time.Before(b.Oldest()):
			return notes, nil
		case read >= summaryBudget:
			return append(notes, "There were too many actions to add up. Those before "+item.Time.Format(shown.Minute)+" are left out."), nil
		case caller.MayKnowOf(approve.Subject{Machine: item.Asker.Machine}):
			b.AddRecord(item.Record)
		}
	}
	return notes, nil
}

func lastsUntilRevoked(v *ledger.View, id approve.ID) bool {
	g := v.Grant(id)
	return g != nil && g.Kind() == fold.KindPermit && g.Expires.IsZero() && len(v.Held(g, v.Now())) > 0
}
