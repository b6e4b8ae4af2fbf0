package verifier

import (
	"crypto/hmac"
	"errors"
	"fmt"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/activity"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/internal/store"
	"example.com/assent/approve/internal/strict"
)

const (
	sourceLedger   = "ledger"
	sourceActivity = "activity"
	logReadAhead   = 256
)

// A logReader merges the two chains by time, in either direction. It takes the
// lock for one record at a time, so that a long search delays no signature.
type logReader struct {
	v              *Verifier
	at, first, end logCursor
	forwards       bool

	entry, action *logItem // the next of each chain, once read
	rows          []store.ActivityRow
}

// next returns nil at the end.
func (r *logReader) next() (item *logItem, err error) {
	if position, ok := r.ahead(r.at.ledger, r.first.ledger, r.end.ledger); ok && r.entry == nil {
		if r.entry, err = r.v.entryItem(position); err != nil {
			return nil, err
		}
	}
	if position, ok := r.ahead(r.at.activity, r.first.activity, r.end.activity); ok && r.action == nil {
		if r.action, err = r.readAction(position); err != nil {
			return nil, err
		}
	}
	step := int64(-1)
	if r.forwards {
		step = 1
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

func (r *logReader) readAction(position int64) (item *logItem, err error) {
	bound := r.first.activity - 1
	if r.forwards {
		bound = r.end.activity
	}
	if len(r.rows) == 0 && r.forwards {
		r.rows, err = r.v.store.ActivityFrom(position, logReadAhead)
	} else if len(r.rows) == 0 {
		r.rows, err = r.v.store.ActivityBefore(position+1, logReadAhead)
	}
	switch {
	case err != nil:
		return nil, err
	case len(r.rows) == 0:
		return r.gap(position, bound)
	case r.rows[0].Position != position:
		return r.gap(position, min(max(r.rows[0].Position, r.first.activity-1), r.end.activity))
	}
	row := r.rows[0]
	r.rows = r.rows[1:]
	if !hmac.Equal(row.MAC, newSealer(r.v.keys.Secret).activityMAC(row.Link)) {
		return r.v.damagedItem(position, 1, fmt.Sprintf("activity record %d was changed", position)), nil
	}
	var record activity.Record
	if err := strict.Unmarshal(row.Record, &record); err != nil {
		return nil, fmt.Errorf("reading activity record %d: %w", position, err)
	}
	return r.v.actionItem(position, record), nil
}

// gap tells of the missing records from one position up to, but without, another.
func (r *logReader) gap(from, to int64) (*logItem, error) {
	low, high := from, to-1
	if !r.forwards {
		low, high = to+1, from
	}
	if anchor, _ := r.v.activity.extent(); low < anchor.Pruned.Size {
		return nil, approve.Stale.Refuse("Try again.", "the log was pruned while it was being read")
	}
	if low == high {
		return r.v.damagedItem(low, 1, fmt.Sprintf("activity record %d is missing", low)), nil
	}
	return r.v.damagedItem(low, high-low+1, fmt.Sprintf("activity records %d to %d are missing", low, high)), nil
}

func (v *Verifier) damagedItem(position, span int64, what string) *logItem {
	v.alarmActivity(errors.New(what))
	return &logItem{span: span, LogLine: api.LogLine{
		Source: sourceActivity, Position: position, Time: v.now(), By: "The verifier", How: "told", Result: api.ResultUnverifiable, Title: what,
	}}
}

func (v *Verifier) actionItem(position int64, r activity.Record) *logItem {
	v.mu.RLock()
	defer v.mu.RUnlock()
	decliner, declined := strings.CutPrefix(r.Action, declinedBy)
	if declined {
		r.Action = "request"
	}
	target, arguments := payload.SplitLogged(r.Action, r.Target)
	item := v.askedItem(r.Asker, api.LogLine{
		Source: sourceActivity, Position: position, Time: r.Time, By: v.describeAsker(r.Asker), How: "told", Result: r.Result,
		Title: strings.TrimSpace(r.Action + " " + target + " " + arguments), Agreement: r.Agreement,
		Kind: r.Action, Target: target, Arguments: arguments, Reason: r.Reason, Project: r.Project, Count: r.Count, Cost: r.Cost,
	})
	if declined {
		person, _ := v.personNamed(decliner, "")
		item.By, item.people = item.By+", declined by "+decliner, append(item.people, approve.Person{ID: person.ID, Name: decliner})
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
func (v *Verifier) askedItem(asker approve.Asker, line api.LogLine) *logItem {
	line.Team, line.Seat, line.Run = asker.Team, asker.Seat, asker.Run
	item := &logItem{LogLine: line, machine: asker.Machine, span: 1}
	if asker.Machine != "" {
		item.Machine = v.machineName(asker.Machine)
	}
	machine, _ := v.state.Authority().Machine(asker.Machine)
	for _, id := range []string{asker.Person, machine.Person} {
		if id != "" {
			item.people = append(item.people, approve.Person{ID: id, Name: v.personName(id)})
		}
	}
	return item
}

func (v *Verifier) entryItem(position int64) (*logItem, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	e, err := v.entryAt(position)
	if err != nil {
		return nil, err
	}
	line := v.line(e)
	item := v.askedItem(e.Asker, api.LogLine{
		Source: sourceLedger, Position: position, Time: line.Time, By: line.By, How: line.How, Result: api.ResultRecorded,
		Title: line.Title, ID: e.ID, Kind: e.Kind, Agreement: v.agreementOf(e),
	})
	if signers := v.signersOf(e); len(signers) > 0 {
		item.Result, item.people = api.ResultSigned, append(item.people, signers...)
	}
	item.subjects = e.Subjects
	if team := v.teamBehind(v.state.Grant(item.Agreement)); team != nil {
		item.Team, item.Project = team.Value.(*fold.Team).Policy.Team, team.Subjects[0].Name
	}
	return item, nil
}

// agreementOf returns the statement that an entry relies on or takes back, or else its own.
func (v *Verifier) agreementOf(e *fold.Entry) approve.ID {
	if !e.Via.IsZero() {
		return e.Via
	}
	if !e.Lessens() && e.Kind != fold.KindSpend {
		return e.ID
	}
	g := v.state.Current(e.Subjects[0])
	for g != nil && g.Position > e.Raw.Position {
		g = v.state.Grant(baseOf(g, e.Subjects[0]))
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
func (v *Verifier) teamBehind(g *fold.Grant) *fold.Grant {
	for g != nil && g.Kind() != approve.KindTeam {
		g = g.Via
	}
	return g
}
