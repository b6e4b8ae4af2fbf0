// Package histories plays random histories against a real verifier, and holds each
// answer against a reference that shares no code with it.
package histories

import (
	"maps"
	"slices"
	"time"
)

// An event is something that the verifier said it has recorded.
type event struct {
	kind      string
	at, stamp time.Time
	asker     string
	signers   []*phone

	subject string // of a grant, spend, revocation or stop; the name of a rule
	scope   string // what a signing rule must cover to apply
	once    bool
	lasts   time.Duration // zero is for ever
	via     *event        // the team of a permit; the start of a recovery

	back    []*event // what a resume lists
	resumed *event   // the resume that a permit's team held by

	phone *phone    // added, retired or stolen
	lost  *phone    // in a recovery
	since time.Time // the point of a theft
	rule  rule
	id    string // of a recovery's start
}

type rule struct {
	name, covers string
	need         int
	people       []string
	askerCounts  bool
}

// A state is what holds after a history.
type state struct {
	voidFrom   map[*phone]time.Time
	people     map[string]bool // true for an owner
	phones     map[*phone]bool
	rules      map[string]rule
	doubted    []rule // set by a stolen key, and binding all the same
	recoveries map[*event]bool
	grants     map[string]*event
	stopped    map[string]*event // the grants that a resume can bring back
	resumes    map[*event]*event // the newest resume of each grant, if it stands
	stood      map[*event]bool   // the resumes that stand
	rights     map[*event]bool   // the team agreements that permits can still rest on
	restored   time.Time
	unaccepted bool
}

// stateAfter reads the history as if every theft in it had been known from the start.
func stateAfter(history []*event) *state {
	s := &state{
		voidFrom: map[*phone]time.Time{}, people: map[string]bool{}, phones: map[*phone]bool{}, rules: map[string]rule{},
		recoveries: map[*event]bool{}, grants: map[string]*event{}, rights: map[*event]bool{},
		stopped: map[string]*event{}, resumes: map[*event]*event{}, stood: map[*event]bool{},
	}
	for _, e := range history {
		if stolen, since := e.theft(); !since.IsZero() && !s.void(stolen, since) {
			s.voidFrom[stolen] = since
		}
	}
	for _, e := range history {
		s.apply(e)
	}
	return s
}

func (e *event) theft() (*phone, time.Time) {
	switch e.kind {
	case "finish":
		return e.via.lost, e.via.since
	case "stolen":
		return e.phone, e.since
	}
	return nil, time.Time{}
}

func (s *state) void(p *phone, at time.Time) bool {
	since, stolen := s.voidFrom[p]
	return stolen && !at.Before(since)
}

func (s *state) apply(e *event) {
	switch stands := s.signed(e); e.kind {
	case "grant":
		delete(s.stopped, e.subject)
		if delete(s.grants, e.subject); stands && (e.resumed == nil || s.stood[e.resumed]) {
			s.grants[e.subject], s.rights[e] = e, true
		}
	case "spend", "revoke":
		delete(s.stopped, e.subject)
		if delete(s.grants, e.subject); e.subject == team {
			clear(s.rights)
		}
	case "stop":
		maps.DeleteFunc(s.grants, func(subject string, g *event) bool {
			lastingPermit := g.via != nil && !g.once
			halts := !lastingPermit && (e.subject == everything || subject == team || g.via != nil)
			if halts && !g.once {
				s.stopped[subject] = g
			}
			return halts
		})
	case "resume":
		s.stood[e] = stands
		for _, g := range e.back {
			if stands && s.stopped[g.subject] == g {
				s.grants[g.subject], s.resumes[g] = g, e
				delete(s.stopped, g.subject)
			}
		}
	case "restore":
		s.restored, s.unaccepted = e.at, true
		maps.DeleteFunc(s.grants, func(_ string, g *event) bool { return g.once })
	case "clock":
		maps.DeleteFunc(s.grants, func(_ string, g *event) bool { return g.lasts > 0 })
	case "accept":
		s.unaccepted = false
	case "first", "invite":
		if stands || e.kind == "first" {
			s.people[e.phone.person], s.phones[e.phone] = e.phone.person != approver, true
		}
	case "pair":
		if _, known := s.people[e.phone.person]; stands && known {
			s.phones[e.phone] = true
		}
	case "retire", "stolen":
		delete(s.phones, e.phone)
	case "rule", "unrule":
		if stands && (e.kind == "unrule" || s.canMeet(e.rule)) {
			delete(s.rules, e.subject)
			s.doubted = slices.DeleteFunc(s.doubted, func(r rule) bool { return r.name == e.subject })
			if e.kind == "rule" {
				s.rules[e.subject] = e.rule
			}
		} else if e.kind == "rule" {
			s.doubted = append(s.doubted, e.rule)
		}
	case "recover":
		s.recoveries[e] = true
	case "cancel":
		delete(s.recoveries, e.via)
	case "finish":
		delete(s.recoveries, e.via)
		delete(s.phones, e.via.lost)
		s.phones[e.via.phone] = true
	}
}

func (s *state) hasPhone(person string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.phones)), func(p *phone) bool { return p.person == person })
}

func (s *state) canMeet(r rule) bool {
	able := 0
	for _, person := range r.people {
		if _, known := s.people[person]; !known {
			return false
		} else if s.hasPhone(person) {
			able++
		}
	}
	return able > r.need || able == r.need && r.askerCounts
}

// signed reports whether enough different people signed an event with phones that count.
func (s *state) signed(e *event) bool {
	if e.kind == "resume" {
		return !slices.ContainsFunc(e.back, func(g *event) bool {
			return !s.signed(&event{kind: "grant", stamp: e.stamp, asker: e.asker, signers: e.signers, scope: g.scope})
		})
	}
	people, anOwner := map[string]bool{}, false
	for _, p := range e.signers {
		if s.phones[p] && !s.void(p, e.stamp) {
			people[p.person], anOwner = true, anOwner || s.people[p.person]
		}
	}
	if e.kind == "cancel" {
		return len(people) > 0
	}
	replacesPerson := e.kind == "pair" && !s.hasPhone(e.phone.person)
	if e.kind == "pair" && !replacesPerson && !people[e.phone.person] {
		return false
	}
	rules, ruled := slices.Collect(maps.Values(s.rules)), false
	if e.kind != "stolen" {
		rules = append(rules, s.doubted...)
	}
	for i, r := range rules {
		if r.covers != e.scope && r.name != e.subject && (!replacesPerson || !slices.Contains(r.people, e.phone.person)) {
			continue
		}
		absent := func(person string) bool { return !people[person] || person == e.asker && !r.askerCounts }
		if len(slices.DeleteFunc(slices.Clone(r.people), absent)) < r.need {
			return false
		}
		ruled = ruled || i < len(s.rules)
	}
	return anOwner || ruled && e.kind == "grant"
}

// holds reports whether a grant is in force.
func (s *state) holds(subject string, now time.Time) bool {
	g := s.grants[subject]
	return g != nil && !s.unaccepted && (g.lasts == 0 || !now.After(g.at.Add(g.lasts))) && (g.via == nil || s.rights[g.via])
}

// afterRestore keeps, of what came after a backup, all that takes back or changes people and keys.
func afterRestore(backup, present []*event, now time.Time) []*event {
	later := slices.DeleteFunc(slices.Clone(present), func(e *event) bool {
		return slices.Contains(backup, e) || e.kind == "grant" || e.kind == "spend" || e.kind == "resume" || e.kind == "restore"
	})
	return slices.Concat(backup, later, []*event{{kind: "restore", at: now}})
}
