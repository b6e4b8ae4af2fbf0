package history

import (
	"fmt"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/activity/chain"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
)

const (
	sourceLedger   = "ledger"
	sourceActivity = "activity"
)

// A logReader merges the two chains by time, in either direction. It takes the
// lock for one record at a time, so that a long search delays no signature.
type logReader struct {
	h              *Handlers
	actions        *activity.Reader
	at, first, end logCursor
	forwards       bool

	entry, action *logItem // the next of each chain, once read
}

// next returns nil at the end.
func (r *logReader) next() (item *logItem, err error) {
	if position, ok := r.ahead(r.at.ledger, r.first.ledger, r.end.ledger); ok && r.entry == nil {
		if r.entry, err = ledger.Read(r.h.Ledger, func(v *ledger.View) (*logItem, error) { return r.h.entryItem(v, position) }); err != nil {
			return nil, err
		}
	}
	step := int64(-1)
	if r.forwards {
		step = 1
	}
	if position, ok := r.ahead(r.at.activity, r.first.activity, r.end.activity); ok && r.action == nil {
		r.at.activity += step * r.actions.Skip(position)
	}
	if position, ok := r.ahead(r.at.activity, r.first.activity, r.end.activity); ok && r.action == nil {
		if r.action, err = r.readAction(position); err != nil {
			return nil, err
		}
	}
	switch {
	case r.actionLeads():
		item, r.action = r.action, nil
		r.at.activity += step * item.span
	case r.entry != nil:
		item, r.entry = r.entry, nil
		r.at.ledger += step
	}
	return item, nil
}

// ahead returns the position of the next record in one chain, if there is one.
func (r *logReader) ahead(at, first, end int64) (int64, bool) {
	if r.forwards {
		return at, at < end
	}
	return at - 1, at > first
}

// actionLeads puts an entry before an action of the same millisecond.
func (r *logReader) actionLeads() bool {
	if r.action == nil || r.entry == nil || r.action.Result == api.ResultUnverifiable {
		return r.action != nil
	}
	return r.action.Time.Before(r.entry.Time) == r.forwards
}

func (r *logReader) readAction(position int64) (*logItem, error) {
	item, err := r.actions.At(position)
	if err != nil {
		return nil, err
	}
	if item.Damage != "" {
		return &logItem{span: item.Span, LogLine: api.LogLine{
			Source: sourceActivity, Position: item.Position, Time: r.h.Ledger.Now(), By: "The verifier", How: "told", Result: api.ResultUnverifiable, Title: item.Damage,
		}}, nil
	}
	return ledger.Read(r.h.Ledger, func(v *ledger.View) (*logItem, error) { return actionItem(v, position, item.Record), nil })
}

// personCalled has no id for someone who is no longer there.
func personCalled(v *ledger.View, name string) approve.Person {
	for _, p := range v.Authority().People() {
		if p.Name == name {
			return p
		}
	}
	return approve.Person{Name: name}
}

func actionItem(v *ledger.View, position int64, r chain.Record) *logItem {
	decliner, declined := strings.CutPrefix(r.Action, requests.DeclinedBy)
	if declined {
		r.Action = "request"
	}
	target, arguments := payload.SplitLogged(r.Action, r.Target)
	item := askedItem(v, r.Asker, api.LogLine{
		Source: sourceActivity, Position: position, Time: r.Time, By: shown.Asker(v.Authority(), r.Asker), How: "told", Result: r.Result,
		Title: strings.TrimSpace(r.Action + " " + target + " " + arguments), Agreement: r.Agreement,
		Kind: r.Action, Target: target, Arguments: arguments, Reason: r.Reason, Project: r.Project, Count: r.Count, Cost: r.Cost,
		Session: r.Session, Rule: r.Rule, Why: r.Why,
	})
	if r.Action == "request" && target != "" {
		item.Title = "request: " + target
	}
	if declined {
		item.By, item.people = item.By+", declined by "+decliner, append(item.people, personCalled(v, decliner))
	}
	if r.Asker.Claimed {
		item.How = "claimed"
	}
	if r.Count == 1 {
		item.Title = "1 action"
	} else if r.Count > 1 {
		item.Title = fmt.Sprintf("%d actions", r.Count)
	}
	return item
}

// askedItem completes a line with who asked.
func askedItem(v *ledger.View, asker approve.Asker, line api.LogLine) *logItem {
	line.Team, line.Seat, line.Run = asker.Team, asker.Seat, asker.Run
	item := &logItem{LogLine: line, machine: asker.Machine, people: peopleBehind(v.Authority(), asker), span: 1}
	if asker.Machine != "" {
		item.Machine = shown.Machine(v.Authority(), asker.Machine)
	}
	return item
}

func peopleBehind(authority *approve.Authority, asker approve.Asker) (people []approve.Person) {
	machine, _ := authority.Machine(asker.Machine)
	for _, id := range []string{asker.Person, machine.Person} {
		if id != "" {
			people = append(people, approve.Person{ID: id, Name: shown.Person(authority, id)})
		}
	}
	return people
}

func (h *Handlers) entryItem(v *ledger.View, position int64) (*logItem, error) {
	e, err := v.EntryAt(position)
	if err != nil {
		return nil, err
	}
	line := h.Records(v).Line(e)
	item := askedItem(v, e.Asker, api.LogLine{
		Source: sourceLedger, Position: position, Time: line.Time, By: line.By, How: line.How, Result: api.ResultRecorded,
		Title: line.Title, ID: e.ID, Kind: e.Kind, Agreement: agreementOf(v, e),
	})
	if signers := h.Records(v).Signers(e); len(signers) > 0 {
		item.Result, item.people = api.ResultSigned, append(item.people, signers...)
	}
	item.subjects = e.Subjects
	if team := teamBehind(v.Grant(item.Agreement)); team != nil {
		item.Team, item.Project = team.Value.(*fold.Team).Policy.Team, team.Subjects[0].Name
	}
	return item, nil
}

// agreementOf returns the statement that an entry relies on or takes back, or else its own.
func agreementOf(v *ledger.View, e *fold.Entry) approve.ID {
	if !e.Via.IsZero() {
		return e.Via
	}
	if !e.TakesBack() && e.Kind != fold.KindSpend {
		return e.ID
	}
	g := v.Current(e.Subjects[0])
	for g != nil && g.Position > e.Raw.Position {
		g = v.Grant(baseOf(g, e.Subjects[0]))
	}
	if g == nil {
		return approve.ID{}
	}
	return g.ID
}

func baseOf(g *fold.Grant, about approve.Subject) approve.ID {
	for _, subject := range g.Subjects {
		if about.Base = subject.Base; about == subject {
			return subject.Base
		}
	}
	return approve.ID{}
}

// teamBehind returns the team agreement that a grant is or came through, or nil.
func teamBehind(g *fold.Grant) *fold.Grant {
	for g != nil && g.Kind() != approve.KindTeam {
		g = g.Via
	}
	return g
}
