package teamwork

import (
	"cmp"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// A teammate is a caller's place in one team: a seat, a machine or a person.
type teammate struct {
	asker     approve.Asker
	actor     decisions.Actor
	agreement *fold.Grant
}

func (m teammate) policy() *grants.Policy { return m.agreement.Policy() }

func (m teammate) isIn(team approve.Subject) bool {
	return fold.MemoryTeam(team) == fold.MemoryTeam(m.agreement.Subjects[0])
}

// about returns the subjects of a record about the team.
func (m teammate) about(subjectType string) []approve.Subject {
	team := m.agreement.Subjects[0]
	return []approve.Subject{{Type: subjectType, Machine: team.Machine, Name: team.Name}}
}

// teammateOf places a machine or a seat. A machine can still read and tidy up
// after its team was stopped or revoked; a seat cannot.
func teammateOf(v *ledger.View, caller callers.Caller, in api.InTeam) (teammate, error) {
	if err := v.Usable(); err != nil {
		return teammate{}, err
	}
	asker, seat := caller.Asker(), strings.ToLower(in.Seat)
	if caller.Role == callers.Seat && seat != "" && seat != caller.Seat {
		return teammate{}, approve.Denied.Refuse("Leave out --seat.", "this is the token of %s, which cannot speak for %.80q", caller.Seat, seat)
	}
	if caller.Role != callers.Seat && seat != "" {
		asker.Seat, asker.Claimed = seat, true
	}
	g, _, err := agreed.Team(v, caller.Machine, cmp.Or(caller.Project, in.Project))
	if g == nil || err != nil && asker.Seat != "" {
		return teammate{}, err
	}
	policy := g.Policy()
	if _, known := policy.Seat(asker.Seat); asker.Seat != "" && !known {
		return teammate{}, approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %.80q", policy.Team, asker.Seat)
	}
	asker.Team = policy.Team
	return teammate{asker, v.ActorOf(asker), g}, nil
}

// personIn places someone who has signed in.
func personIn(v *ledger.View, caller callers.Caller, team approve.Subject) teammate {
	g := v.Current(team)
	return teammate{approve.Asker{Person: caller.Person, Team: g.Policy().Team}, v.ActorOf(caller.Asker()), g}
}

// personBehindName finds the person called "person:NAME".
func personBehindName(v *ledger.View, name string) (id string, found bool) {
	for _, person := range v.Authority().People() {
		if v.ActorOf(approve.Asker{Person: person.ID}).Name == name {
			return person.ID, true
		}
	}
	return "", false
}

// checkPeople refuses a name of the form "person:NAME" that is no one's.
func checkPeople(v *ledger.View, named ...string) error {
	for _, name := range named {
		if _, found := personBehindName(v, name); strings.HasPrefix(name, "person:") && !found {
			return approve.Denied.Refuse("The people here are: "+strings.Join(shown.Names(v.Authority().People()), ", "), "there is no %.120s", name)
		}
	}
	return nil
}

// recordAsRequest records a teammate's word, and answers as if it had been asked for.
func recordAsRequest(u *ledger.Update, m teammate, d ledger.Draft) (api.Request, error) {
	e, err := u.Record(m.asker, d)
	if err != nil {
		return api.Request{}, err
	}
	return api.Request{State: api.Signed, Kind: d.Kind, Title: d.Shown.Title, Statement: e.ID}, nil
}

func (h *Handlers) askInPerson(u *ledger.Update, caller callers.Caller, m teammate, d ledger.Draft) (answer.View, error) {
	status, err := h.Requests.OpenInPerson(u, m.asker, d)
	return answer.Page{Ledger: h.Ledger, Requests: h.Requests, Caller: caller}.View(u.View, status, err)
}
