package fold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
)

// SubjectCreate is the type of the subject of a right to create teams.
const SubjectCreate = "create"

// CreateName is the name of the subject of one seat's right to create teams.
func CreateName(project, seat string) string { return project + ":" + seat }

// Create is the right to give new projects their first agreement. It relies on
// its holder's team agreement, and only people can sign it.
type Create approve.CreateContent

func (c *Create) check(s *State, e *Entry) error {
	holder := s.Subject(SubjectTeam, e.Asker.Machine, c.Project)
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{SubjectCreate, e.Asker.Machine, CreateName(c.Project, c.Seat)}) || e.Via.IsZero() {
		return malformed("the right to create is about one seat of a team on the machine that asks")
	}
	if e.Via != holder.Base {
		return stale("the holder's team was agreed anew after this was asked")
	}
	return nil
}

// Created returns how many teams were agreed under a right to create.
func (s *State) Created(right *Grant) int { return s.teams.created[right.ID] }

func (c *Team) allowedBy(s *State, e *Entry, right *Grant) error {
	if _, err := s.SeatRight(e.Asker, e.Subjects[0], c.Content(), right, s.when(e)); err != nil {
		return approve.Unsigned.Refuse("An owner must sign it: assent agree", "%v", err)
	}
	return nil
}

// SeatRight names the right under which a seat may agree to a team by itself,
// relying on the given grant. An error says why an owner must sign instead.
func (s *State) SeatRight(asker approve.Asker, team approve.Subject, content approve.TeamContent, right *Grant, now time.Time) (string, error) {
	if !asker.BySeat() || asker.Machine != right.Subjects[0].Machine {
		return "", errors.New("only a seat that shows its own token has rights")
	}
	if current, err := s.InForce(right.Subjects[0], now); err != nil {
		return "", fmt.Errorf("the right no longer holds: %v", err.Error())
	} else if current != right {
		return "", errors.New("the right was replaced")
	}
	if _, byAgents := right.Signature(); byAgents >= approve.MaxAgentAgreements {
		return "", fmt.Errorf("seats have made %d agreements since a person last signed", byAgents)
	}
	if s.authority.RulesTeam(content.Policy.Team, now) {
		return "", fmt.Errorf("a signing rule says who signs for the team %s", content.Policy.Team)
	}
	switch held := right.Value.(type) {
	case *Create:
		return SubjectCreate, seatRights{s}.checkCreation(asker, team, content, held, s.Created(right), now)
	case *Team:
		if team.Base == right.ID && asker.Team == held.Policy.Team {
			return seatRights{s}.amendmentRight(asker, team, content, held, now)
		}
	}
	return "", errors.New("a seat has rights only in its own team")
}

// seatRights holds a seat's own agreement against the right that it relies on.
type seatRights struct{ *State }

func (r seatRights) amendmentRight(asker approve.Asker, team approve.Subject, content approve.TeamContent, before *Team, now time.Time) (string, error) {
	seat, confirmer := asker.Seat, ""
	if !content.Proposal.IsZero() {
		waiting := r.Proposals(team, now)
		i := slices.IndexFunc(waiting, func(p *Proposal) bool { return p.ID == content.Proposal && p.Content.Same(content) })
		if i < 0 {
			return "", errors.New("no such proposal is waiting")
		}
		seat, confirmer = waiting[i].Asker.Seat, asker.Seat
	}
	amendment, agreement := content.Amendment(before.Content(), seat, confirmer), r.Current(team)
	right, err := amendment.Right()
	if err == nil || errors.Is(err, grants.ErrUnconfirmed) {
		if err := r.checkVotersKept(before.Policy, content.Policy, right == grants.RightAgree); err != nil {
			return "", err
		}
	}
	if right != grants.RightGrant {
		return right, err
	}
	if amendment.FromChanged && r.DecisionRule(agreement, right) != nil {
		return "", errors.New("a decision covers the team file alone, and a file that seats start from has changed")
	}
	file := content.Files[0].SHA256
	if d := r.latestDecision(team, right, digestState(file)); d != nil && d.Agreement != agreement && r.DecisionRule(agreement, right) != nil {
		return "", errors.New("the decision on this file was opened under an earlier agreement, so it needs a new one")
	}
	return right, r.checkDecided(agreement, right, file, now)
}

func (r seatRights) checkCreation(asker approve.Asker, team approve.Subject, content approve.TeamContent, right *Create, created int, now time.Time) error {
	holder, err := r.InForce(r.Subject(SubjectTeam, asker.Machine, right.Project), now)
	if err != nil {
		return fmt.Errorf("the holder's own agreement no longer holds: %v", err.Error())
	}
	policy := holder.Value.(*Team).Policy
	signed, present := right.Team.Seats[right.Seat], policy.Seats[right.Seat]
	switch {
	case asker.Seat != right.Seat || asker.Team != right.Team.Team || present.Lab != signed.Lab || !slices.Equal(present.Launch, signed.Launch):
		return errors.New("the right to create was given to another seat")
	case !team.Base.IsZero() || !content.Proposal.IsZero():
		return errors.New("the right to create covers only a project's first agreement")
	}
	// The new team is bounded by its creator both as signed and as it is now.
	creation := approve.CreateContent(*right).Creation(team.Name, content.Policy, created)
	if err := creation.Check(); err != nil {
		return err
	}
	creation.Creator = policy
	return cmp.Or(creation.Check(), r.checkNoOwnDecider(content.Policy), r.checkApart(team, right.Ceilings))
}
