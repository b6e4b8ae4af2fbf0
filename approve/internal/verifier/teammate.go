package verifier

import (
	"cmp"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// A teammate is a caller's place in one team: a seat, a machine or a person.
type teammate struct {
	asker     approve.Asker
	actor     decisions.Actor
	agreement *fold.Grant
}

func (m teammate) policy() *grants.Policy { return policyOf(m.agreement) }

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
func (v *Verifier) teammateOf(caller Caller, in api.InTeam) (teammate, error) {
	if err := v.usable(); err != nil {
		return teammate{}, err
	}
	asker, seat := caller.asker(), strings.ToLower(in.Seat)
	if caller.Role == Seat && seat != "" && seat != caller.Seat {
		return teammate{}, approve.Denied.Refuse("Leave out --seat.", "this is the token of %s, which cannot speak for %.80q", caller.Seat, seat)
	}
	if caller.Role != Seat && seat != "" {
		asker.Seat, asker.Claimed = seat, true
	}
	g, _, err := v.teamInForce(caller.Machine, cmp.Or(caller.Project, in.Project))
	if g == nil || err != nil && asker.Seat != "" {
		return teammate{}, err
	}
	policy := policyOf(g)
	if _, known := policy.Seat(asker.Seat); asker.Seat != "" && !known {
		return teammate{}, approve.UnknownSeat.Refuse("Its seats are: "+strings.Join(policy.SeatNames(), ", "), "the team %s has no seat %.80q", policy.Team, asker.Seat)
	}
	asker.Team = policy.Team
	return teammate{asker, v.state.ActorOf(asker), g}, nil
}

// personIn places someone who has signed in.
func (v *Verifier) personIn(caller Caller, team approve.Subject) teammate {
	g := v.state.Current(team)
	return teammate{approve.Asker{Person: caller.Person, Team: policyOf(g).Team}, v.state.ActorOf(caller.asker()), g}
}

// personBehindName finds the person called "person:NAME".
func (v *Verifier) personBehindName(name string) (id string, found bool) {
	for _, person := range v.state.Authority().People() {
		if v.state.ActorOf(approve.Asker{Person: person.ID}).Name == name {
			return person.ID, true
		}
	}
	return "", false
}

// checkPeople refuses a name of the form "person:NAME" that is no one's.
func (v *Verifier) checkPeople(named ...string) error {
	for _, name := range named {
		if _, found := v.personBehindName(name); strings.HasPrefix(name, "person:") && !found {
			return approve.Denied.Refuse("The people here are: "+strings.Join(names(v.state.Authority().People()), ", "), "there is no %.120s", name)
		}
	}
	return nil
}

// toldAsRequest records a teammate's word, and answers as if it had been asked for.
func (v *Verifier) toldAsRequest(m teammate, d draft) (api.Request, error) {
	e, err := v.tell(m.asker, d)
	if err != nil {
		return api.Request{}, err
	}
	return api.Request{State: api.Signed, Kind: d.Kind, Title: d.Shown.Title, Statement: e.ID}, nil
}

// askInPerson opens a request that only the person on the page can read, and
// that is announced to no one.
func (v *Verifier) askInPerson(caller Caller, m teammate, d draft) (View, error) {
	r, err := v.newRequest(api.Asking{}, m.asker, d.Kind, d.Shown.Title)
	if err != nil {
		return View{}, err
	}
	r.Private = true
	attachments, err := v.offer(r, []draft{d}, "")
	if err != nil {
		return View{}, err
	}
	if err := v.storeRequest(r, attachments, nil); err != nil {
		return View{}, err
	}
	return v.view(r, caller, false)
}
