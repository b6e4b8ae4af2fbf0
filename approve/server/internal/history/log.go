package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/workers"
)

const (
	defaultLogLines = 50
	// logBudget bounds the records read for one page, however few of them match.
	logBudget = 20000
)

// A logCursor lies between two lines: it counts the records before it in each chain.
type logCursor struct{ ledger, activity int64 }

func (c logCursor) String() string { return fmt.Sprintf("%d.%d", c.ledger, c.activity) }

func parseLogCursor(text string) (c logCursor, err error) {
	if _, err := fmt.Sscanf(text, "%d.%d", &c.ledger, &c.activity); err != nil || c.String() != text || min(c.ledger, c.activity) < 0 {
		return logCursor{}, problem.Invalid("Use a cursor from an earlier page.", "%q is not a cursor of the log", text)
	}
	return c, nil
}

// Log returns one page of the ledger and the activity log, as far as they concern the caller.
func (h *Handlers) Log(ctx context.Context, caller callers.Caller, in api.LogQuery) (api.LogPage, error) {
	if err := checkLogQuery(in); err != nil {
		return api.LogPage{}, err
	}
	var at logCursor
	cursor, forwards := cmp.Or(in.After, in.Before), in.After != ""
	if cursor == "" {
		h.Activity.Flush()
	} else if parsed, err := parseLogCursor(cursor); err != nil {
		return api.LogPage{}, err
	} else {
		at = parsed
	}
	first, end := h.extent(ctx, at, forwards)
	if cursor == "" {
		at = end
	}
	at = logCursor{min(at.ledger, end.ledger), min(max(at.activity, first.activity), end.activity)}
	reader := logReader{h: h, actions: h.Activity.Read(first.activity, end.activity, forwards), at: at, first: first, end: end, forwards: forwards}
	reader.narrow(caller, in)
	lines, more, err := reader.page(caller, in)
	if err != nil {
		return api.LogPage{}, err
	}
	if forwards {
		return api.LogPage{Lines: lines, Newer: reader.at.String()}, nil
	}
	slices.Reverse(lines)
	page := api.LogPage{Lines: lines, Newer: at.String()}
	if more {
		page.Older = reader.at.String()
	}
	return page, nil
}

func checkLogQuery(in api.LogQuery) error {
	results := []string{api.ResultAllowed, api.ResultRefused, api.ResultAsked, api.ResultEnded, api.ResultSigned, api.ResultRecorded, api.ResultUnverifiable}
	switch {
	case in.Result != "" && !slices.Contains(results, strings.ToLower(in.Result)):
		return problem.Invalid("Choose one of: "+strings.Join(results, ", ")+".", "%q is not a result", in.Result)
	case in.Limit < 0 || in.Limit > api.MaxLogLines:
		return problem.Invalid("Ask for the rest with the cursor.", "a page of the log has 1 to %d lines", api.MaxLogLines)
	case in.Before != "" && in.After != "":
		return problem.Invalid("Give one of them.", "a page is either before or after a cursor")
	}
	return nil
}

// extent returns where the log starts and ends. If asked, it first waits for the end to move past a cursor.
func (h *Handlers) extent(ctx context.Context, past logCursor, wait bool) (first, end logCursor) {
	var changed <-chan struct{}
	h.Ledger.View(func(v *ledger.View) {
		end.ledger = v.Head().Size
		_, changed = v.Revision()
	})
	anchor, grown := h.Activity.Extent()
	if end.activity = anchor.End.Size; !wait || end != past {
		return logCursor{0, anchor.Pruned.Size}, end
	}
	workers.Wait(ctx, workers.LongPoll, changed, grown)
	return h.extent(ctx, past, false)
}

// narrow spares the reader what cannot match.
func (r *logReader) narrow(caller callers.Caller, q api.LogQuery) {
	var authority *approve.Authority
	r.h.Ledger.View(func(v *ledger.View) { authority = v.Authority() })
	named := map[approve.Asker]bool{}
	byPerson := func(f *activity.Facets) bool {
		// Any other record may be of a request that the person declined.
		if q.Person == "" || f.Result != activity.Allowed {
			return true
		}
		is, known := named[f.Asker]
		if !known {
			is = namesOneOf(q, peopleBehind(authority, f.Asker))
			named[f.Asker] = is
		}
		return is
	}
	r.actions.Until = q.Until
	r.actions.Wanted = func(f *activity.Facets) bool {
		return asks(q.Result, f.Result) && asks(q.Team, f.Asker.Team) && asks(q.Seat, f.Asker.Seat) && byPerson(f) &&
			(asks(q.Run, f.Asker.Run) || asks(q.Run, f.Session)) && caller.MayKnowOf(approve.Subject{Machine: f.Asker.Machine})
	}
	// An entry is either signed or recorded.
	if !asks(q.Result, api.ResultSigned) && !asks(q.Result, api.ResultRecorded) && !asks(q.Result, api.ResultUnverifiable) {
		if r.at.ledger = r.first.ledger; r.forwards {
			r.at.ledger = r.end.ledger
		}
	}
}

// asks reports whether a filter lets a value through.
func asks(wanted, actual string) bool { return wanted == "" || strings.EqualFold(wanted, actual) }

// page reads lines until it has enough, and says whether further ones may match.
func (r *logReader) page(caller callers.Caller, in api.LogQuery) (lines []api.LogLine, more bool, err error) {
	lines = []api.LogLine{}
	for range logBudget {
		item, err := r.next()
		if err != nil || item == nil {
			return lines, false, err
		}
		if item.Result != api.ResultUnverifiable && !r.forwards && item.Time.Before(in.Since) {
			return lines, false, nil
		}
		if item.Result == api.ResultUnverifiable || !item.repeatsEntry() && item.concerns(caller) && item.matches(in) {
			lines = append(lines, item.LogLine)
		}
		if len(lines) == cmp.Or(in.Limit, defaultLogLines) {
			break
		}
	}
	return lines, r.at != r.first, nil
}

// A logItem is a line, with what else it is filtered by.
type logItem struct {
	api.LogLine
	machine  string // the id of the machine that asked
	subjects []approve.Subject
	people   []approve.Person
	// span is the number of positions that the line stands for.
	span int64
}

// repeatsEntry is true of the record of a signed question, which is kept for the summary.
func (i *logItem) repeatsEntry() bool {
	return i.Source == sourceActivity && i.Result == activity.Signed
}

// concerns keeps from a machine what another machine asked for or was granted.
func (i *logItem) concerns(caller callers.Caller) bool {
	return caller.MayKnowOf(i.subjects...) && caller.MayKnowOf(approve.Subject{Machine: i.machine})
}

func namesOneOf(q api.LogQuery, people []approve.Person) bool {
	return slices.ContainsFunc(people, func(p approve.Person) bool { return p.ID == q.Person || strings.EqualFold(p.Name, q.Person) })
}

func (i *logItem) matches(q api.LogQuery) bool {
	stopsEveryTeam := i.Kind == fold.KindStop && i.Team == ""
	return (asks(q.Team, i.Team) || stopsEveryTeam) && asks(q.Seat, i.Seat) && (asks(q.Run, i.Run) || asks(q.Run, i.Session)) && asks(q.Result, i.Result) &&
		(q.Person == "" || namesOneOf(q, i.people)) &&
		!i.Time.Before(q.Since) && (q.Until.IsZero() || i.Time.Before(q.Until))
}
