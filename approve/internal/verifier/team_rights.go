package verifier

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

const (
	maxCreatedTeams = 100
	maxCeilingItems = 20
)

// createRight returns the calling seat's newest right to create teams, or nil.
func (v *Verifier) createRight(caller Caller) *fold.Grant {
	return v.state.Current(approve.Subject{Type: fold.SubjectCreate, Machine: caller.Machine, Name: fold.CreateName(caller.Project, caller.Seat)})
}

// May refuses unless the calling seat may give a team command: in its own team by
// its may list, or "run" in a team that it created, if the ceilings say so.
func (v *Verifier) May(_ context.Context, caller Caller, in api.TeamCommand) (struct{}, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := v.usable(); err != nil {
		return struct{}{}, err
	}
	if in.Project == caller.Project {
		return struct{}{}, v.seatMay(caller, in.Command)
	}
	g, _, err := v.teamInForce(caller.Machine, in.Project)
	if err != nil {
		return struct{}{}, err
	}
	signed, _ := g.Signature()
	right, created := signed.Value.(*fold.Create)
	if !created || !right.Ceilings.Start || in.Command != "run" || signed != v.createRight(caller) {
		return struct{}{}, approve.NotListed.Refuse("Ask the owner to do it.", "the seat %s may not %s in another team", caller.Seat, in.Command)
	}
	_, err = v.state.InForce(signed.Subjects[0], v.now())
	return struct{}{}, err
}

// agreeAsSeat records a seat's own agreement or proposal. The fold judges it again.
func (v *Verifier) agreeAsSeat(caller Caller, team *offeredTeam, route teamRoute, shown api.Shown) (api.TeamAsked, error) {
	if route.beyond == nil {
		return v.tellTeam(caller, team.draft(approve.KindTeam, route.via.ID, shown), route.right)
	}
	proposal := &api.Proposal{Seat: caller.Seat, Confirmers: policyOf(route.via).Confirmers(caller.Seat), Shown: shown}
	for _, waiting := range v.state.Proposals(team.subject, v.now()) {
		if waiting.Asker.Seat == caller.Seat && waiting.Content.Same(team.content) {
			proposal.ID = waiting.ID
			return api.TeamAsked{Proposal: proposal}, nil
		}
	}
	e, err := v.tell(caller.asker(), team.draft(approve.KindProposal, route.via.ID, shown))
	if err != nil {
		return api.TeamAsked{}, err
	}
	proposal.ID = e.ID
	return api.TeamAsked{Proposal: proposal}, nil
}

func (v *Verifier) tellTeam(caller Caller, d draft, right string) (api.TeamAsked, error) {
	e, err := v.tell(caller.asker(), d)
	if err != nil {
		return api.TeamAsked{}, err
	}
	return api.TeamAsked{Right: right, Request: api.Request{State: api.Signed, Kind: d.Kind, Title: d.Shown.Title, Shown: &d.Shown, Statement: e.ID}}, nil
}

// waitingProposals returns the agreement of the calling seat's team, and the proposals to change it.
func (v *Verifier) waitingProposals(caller Caller) (*fold.Grant, []*fold.Proposal, error) {
	if err := v.usable(); err != nil {
		return nil, nil, err
	}
	g, _, err := v.teamInForce(caller.Machine, caller.Project)
	if err != nil {
		return nil, nil, err
	}
	return g, v.state.Proposals(g.Subjects[0], v.now()), nil
}

// Proposals lists the changes to the calling seat's team that wait for confirmation.
func (v *Verifier) Proposals(_ context.Context, caller Caller, _ struct{}) (api.Proposals, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	g, waiting, err := v.waitingProposals(caller)
	list := api.Proposals{Proposals: make([]api.Proposal, len(waiting))}
	for i, p := range waiting {
		list.Proposals[i] = api.Proposal{ID: p.ID, Seat: p.Asker.Seat, Confirmers: policyOf(g).Confirmers(p.Asker.Seat)}
		if err := v.attachedJSON(p.Shown, &list.Proposals[i].Shown); err != nil {
			return api.Proposals{}, err
		}
	}
	return list, err
}

// Confirm puts another granting seat's proposal in force, exactly as it was proposed.
func (v *Verifier) Confirm(_ context.Context, caller Caller, in api.Confirm) (api.TeamAsked, error) {
	if len(in.ID) < minIDDigits {
		return api.TeamAsked{}, api.Invalid("`assent confirm` lists the proposals.", "an id has at least %d hex digits", minIDDigits)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	g, waiting, err := v.waitingProposals(caller)
	if err != nil {
		return api.TeamAsked{}, err
	}
	waiting = slices.DeleteFunc(waiting, func(p *fold.Proposal) bool { return !strings.HasPrefix(p.ID.String(), strings.ToLower(in.ID)) })
	if len(waiting) != 1 {
		return api.TeamAsked{}, approve.Stale.Refuse("`assent confirm` lists those that wait.", "%d waiting proposals have the id %q", len(waiting), in.ID)
	}
	proposal := waiting[0]
	team := offeredTeam{subject: v.state.Subject(fold.SubjectTeam, caller.Machine, caller.Project), content: proposal.Content}
	team.content.Proposal = proposal.ID
	var shown api.Shown
	if err := v.attachedJSON(proposal.Shown, &shown); err != nil {
		return api.TeamAsked{}, err
	}
	shown.Title = fmt.Sprintf("The team %s, changed by the second owners %s and %s", caller.Team, proposal.Asker.Seat, caller.Seat)
	shown.Facts = append(shown.Facts, api.Fact{Label: "Confirmed by", Value: v.describeAsker(caller.asker())})
	return v.tellTeam(caller, team.draft(approve.KindTeam, g.ID, shown), grants.RightGrant)
}

// AllowCreate asks an owner to let one seat give new projects their first agreement.
func (v *Verifier) AllowCreate(_ context.Context, caller Caller, in api.AllowCreate) (api.Request, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	g, policy, err := v.teamInForce(caller.Machine, in.Project)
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
	d := draft{Kind: approve.KindCreate, Via: g.ID, Content: content, Shown: showCreate(v.describeAsker(caller.asker()), content)}
	d.Subjects = []approve.Subject{v.state.Subject(fold.SubjectCreate, caller.Machine, fold.CreateName(in.Project, content.Seat))}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}, Question: fmt.Sprintf("create %s %s %#v", g.ID, content.Seat, content.Ceilings)})
}

func checkCeilings(c grants.Ceilings) error {
	switch {
	case c.Teams < 1 || c.Teams > maxCreatedTeams:
		return api.Invalid("Give --teams a number in that range.", "a seat may create from 1 to %d teams", maxCreatedTeams)
	case len(c.Under) == 0 || len(c.Under) > maxCeilingItems || len(c.Launch) > maxCeilingItems:
		return api.Invalid("Name a folder with --under.", "the ceilings take from 1 to %d folders and launch commands", maxCeilingItems)
	case slices.ContainsFunc(c.Under, func(folder string) bool { return !path.IsAbs(folder) || path.Clean(folder) != folder }):
		return api.Invalid("Give each folder by its absolute path.", "a folder of the ceilings is not a clean absolute path")
	case slices.ContainsFunc(c.Launch, func(launch []string) bool { return len(launch) == 0 }):
		return api.Invalid("Give --launch a command.", "a launch command of the ceilings is empty")
	}
	return nil
}

func showCreate(who string, c approve.CreateContent) api.Shown {
	shown := api.Shown{Title: fmt.Sprintf("Let %s of %s create teams", c.Seat, c.Team.Team), Facts: facts(who, c.Project, "Until it is revoked, or "+c.Team.Team+" is stopped or revoked")}
	note := func(tone, format string, args ...any) {
		shown.Notes = append(shown.Notes, api.Note{Tone: tone, Text: fmt.Sprintf(format, args...)})
	}
	note("widen", "%s may give new projects their first agreement, without you: at most %d, in folders under %s", c.Seat, c.Ceilings.Teams, quoteWords(c.Ceilings.Under))
	for _, launch := range c.Ceilings.Launch {
		note("widen", "their seats may start as `%s`", quoteWords(launch))
	}
	if c.Ceilings.Start {
		note("widen", "%s may start their seats", c.Seat)
	} else {
		note("info", "%s may not start their seats", c.Seat)
	}
	if c.Ceilings.LeadGrant {
		note("widen", "the lead of each may be its second owner, and can then give its seats anything")
	} else {
		note("info", "none of their seats may grant, or hold more than %s does now", c.Seat)
	}
	note("info", "revoking this ends every team that was created through it")
	return shown
}

func quoteWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quoteWord(word)
	}
	return strings.Join(quoted, " ")
}
