package agreements

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/server/internal/answer"
	"example.com/assent/grants"
)

const (
	maxCreatedTeams = 100
	maxCeilingItems = 20
)

// May refuses unless the calling seat may give a team command: in its own team by
// its may list, or "run" in a team that it created, if the ceilings say so.
func (h *Handlers) May(v *ledger.View, caller callers.Caller, in api.TeamCommand) (struct{}, error) {
	if err := v.Usable(); err != nil {
		return struct{}{}, err
	}
	if in.Project == caller.Project {
		return struct{}{}, agreed.SeatMay(v, caller, in.Command)
	}
	g, _, err := agreed.Team(v, caller.Machine, in.Project)
	if err != nil {
		return struct{}{}, err
	}
	signed, _ := g.Signature()
	right, created := signed.Value.(*fold.Create)
	if !created || !right.Ceilings.Start || in.Command != "run" || signed != agreed.CreateRight(v, caller) {
		return struct{}{}, approve.NotListed.Refuse("Ask the owner to do it.", "the seat %s may not %s in another team", caller.Seat, in.Command)
	}
	_, err = v.InForce(signed.Subjects[0], v.Now())
	return struct{}{}, err
}

// agreeAsSeat records a seat's own agreement or proposal. The fold judges it again.
func agreeAsSeat(u *ledger.Update, caller callers.Caller, team *offeredTeam, route teamRoute, page display.Page) (api.TeamAsked, error) {
	if route.beyond == nil {
		return recordTeam(u, caller, team.draft(approve.KindTeam, route.via.ID, page), route.right)
	}
	proposal := &api.Proposal{Seat: caller.Seat, Confirmers: route.via.Policy().Confirmers(caller.Seat), Shown: *answer.Shown(&page)}
	for _, waiting := range u.Proposals(team.subject, u.Now()) {
		if waiting.Asker.Seat == caller.Seat && waiting.Content.Same(team.content) {
			proposal.ID = waiting.ID
			return api.TeamAsked{Proposal: proposal}, nil
		}
	}
	e, err := u.Record(caller.Asker(), team.draft(approve.KindProposal, route.via.ID, page))
	if err != nil {
		return api.TeamAsked{}, err
	}
	proposal.ID = e.ID
	return api.TeamAsked{Proposal: proposal}, nil
}

func recordTeam(u *ledger.Update, caller callers.Caller, d ledger.Draft, right string) (api.TeamAsked, error) {
	e, err := u.Record(caller.Asker(), d)
	if err != nil {
		return api.TeamAsked{}, err
	}
	return api.TeamAsked{Right: right, Request: api.Request{State: api.Signed, Kind: d.Kind, Title: d.Shown.Title, Shown: answer.Shown(&d.Shown), Statement: e.ID}}, nil
}

// waitingProposals returns the agreement of the calling seat's team, and the proposals to change it.
func waitingProposals(v *ledger.View, caller callers.Caller) (*fold.Grant, []*fold.Proposal, error) {
	if err := v.Usable(); err != nil {
		return nil, nil, err
	}
	g, _, err := agreed.Team(v, caller.Machine, caller.Project)
	if err != nil {
		return nil, nil, err
	}
	return g, v.Proposals(g.Subjects[0], v.Now()), nil
}

// Proposals lists the changes to the calling seat's team that wait for confirmation.
func (h *Handlers) Proposals(v *ledger.View, caller callers.Caller, _ struct{}) (api.Proposals, error) {
	g, waiting, err := waitingProposals(v, caller)
	list := api.Proposals{Proposals: make([]api.Proposal, len(waiting))}
	for i, p := range waiting {
		list.Proposals[i] = api.Proposal{ID: p.ID, Seat: p.Asker.Seat, Confirmers: g.Policy().Confirmers(p.Asker.Seat)}
		if err := h.Ledger.ReadJSON(p.Shown, &list.Proposals[i].Shown); err != nil {
			return api.Proposals{}, err
		}
	}
	return list, err
}

// Confirm puts another granting seat's proposal in force, exactly as it was proposed.
func (h *Handlers) Confirm(u *ledger.Update, caller callers.Caller, in api.Confirm) (api.TeamAsked, error) {
	if len(in.ID) < agreed.MinIDDigits {
		return api.TeamAsked{}, problem.Invalid("`assent confirm` lists the proposals.", "an id has at least %d hex digits", agreed.MinIDDigits)
	}
	g, waiting, err := waitingProposals(u.View, caller)
	if err != nil {
		return api.TeamAsked{}, err
	}
	waiting = slices.DeleteFunc(waiting, func(p *fold.Proposal) bool { return !strings.HasPrefix(p.ID.String(), strings.ToLower(in.ID)) })
	if len(waiting) != 1 {
		return api.TeamAsked{}, approve.Stale.Refuse("`assent confirm` lists those that wait.", "%d waiting proposals have the id %q", len(waiting), in.ID)
	}
	proposal := waiting[0]
	team := offeredTeam{subject: u.Subject(fold.SubjectTeam, caller.Machine, caller.Project), content: proposal.Content}
	team.content.Proposal = proposal.ID
	var page display.Page
	if err := h.Ledger.ReadJSON(proposal.Shown, &page); err != nil {
		return api.TeamAsked{}, err
	}
	page.Title = fmt.Sprintf("The team %s, changed by the second owners %s and %s", caller.Team, proposal.Asker.Seat, caller.Seat)
	page.Facts = append(page.Facts, display.Fact{Label: "Confirmed by", Value: shown.Asker(u.Authority(), caller.Asker())})
	return recordTeam(u, caller, team.draft(approve.KindTeam, g.ID, page), grants.RightGrant)
}

// AllowCreate asks an owner to let one seat give new projects their first agreement.
func (h *Handlers) AllowCreate(u *ledger.Update, caller callers.Caller, in api.AllowCreate) (api.Request, error) {
	g, policy, err := agreed.Team(u.View, caller.Machine, in.Project)
	if err != nil {
		return api.Request{}, err
	}
	content := approve.CreateContent{Project: in.Project, Seat: strings.ToLower(in.Seat), Team: *policy, Ceilings: in.Ceilings}
	seat, known := policy.Seat(in.Seat)
	if !known {
		return api.Request{}, approve.UnknownSeat.Refuse("Name one of: "+strings.Join(policy.SeatNames(), ", ")+".", "the team %s has no seat %q", policy.Team, in.Seat)
	}
	content.Team.Seats = map[string]grants.Seat{content.Seat: seat}
	if len(content.Ceilings.Launch) == 0 {
		content.Ceilings.Launch = [][]string{seat.Launch}
	}
	if err := checkCeilings(content.Ceilings); err != nil {
		return api.Request{}, err
	}
	d := ledger.Draft{Kind: approve.KindCreate, Via: g.ID, Content: content, Shown: shown.Create(shown.Asker(u.Authority(), caller.Asker()), content)}
	d.Subjects = []approve.Subject{u.Subject(fold.SubjectCreate, caller.Machine, fold.CreateName(in.Project, content.Seat))}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d), Question: fmt.Sprintf("create %s %s %#v", g.ID, content.Seat, content.Ceilings)}))
}

func checkCeilings(c grants.Ceilings) error {
	switch {
	case c.Teams < 1 || c.Teams > maxCreatedTeams:
		return problem.Invalid("Give --teams a number in that range.", "a seat may create from 1 to %d teams", maxCreatedTeams)
	case len(c.Under) == 0 || len(c.Under) > maxCeilingItems || len(c.Launch) > maxCeilingItems:
		return problem.Invalid("Name a folder with --under.", "the ceilings take from 1 to %d folders and launch commands", maxCeilingItems)
	case slices.ContainsFunc(c.Under, func(folder string) bool { return !path.IsAbs(folder) || path.Clean(folder) != folder }):
		return problem.Invalid("Give each folder by its absolute path.", "a folder of the ceilings is not a clean absolute path")
	case slices.ContainsFunc(c.Launch, func(launch []string) bool { return len(launch) == 0 }):
		return problem.Invalid("Give --launch a command.", "a launch command of the ceilings is empty")
	}
	return nil
}
