package fold

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
)

var teamKinds = []kind{
	{name: approve.KindTeam, class: grant, content: func() content { return new(Team) }},
	{name: approve.KindProposal, class: record, content: func() content { return new(teamProposal) }},
	{name: approve.KindCreate, class: grant, content: func() content { return new(Create) }},
}

type teamState struct {
	// proposals holds each seat's newest proposal, until its team's next agreement.
	proposals map[subjectKey][]*Proposal
	// created counts the teams agreed under each right to create.
	created map[approve.ID]int
}

// Team is a team agreement.
type Team approve.TeamContent

// Content returns the agreement as package approve knows it.
func (c *Team) Content() approve.TeamContent { return approve.TeamContent(*c) }

func (c *Team) check(_ *State, e *Entry) error {
	subject := e.Subjects[0]
	if len(e.Subjects) != 1 || subject.Type != SubjectTeam || subject.Machine == "" || subject.Machine != e.Asker.Machine || !c.Content().Covers(subject.Name) {
		return malformed("a team agreement holds the files of one project, on the machine that asks")
	}
	return nil
}

// scopes includes the team's old name, so that renaming it is no way round its signing rule.
func (c *Team) scopes(s *State, e *Entry) []string {
	scopes := []string{approve.ScopeTeam + c.Policy.Team}
	if before := s.Current(e.Subjects[0]); before != nil {
		if team, ok := before.Value.(*Team); ok {
			scopes = append(scopes, approve.ScopeTeam+team.Policy.Team)
		}
	}
	return slices.Compact(scopes)
}

// basis is for an agreement that a seat makes. No decision governs a project's first.
func (c *Team) basis(s *State, e *Entry) basis {
	if e.Subjects[0].Base.IsZero() {
		return basis{rules: s.rulesNow()}
	}
	return s.basisOf(s.grants[e.Via], grants.RightGrant, c.Files[0].SHA256)
}

func (c *Team) quorum(s *State, e *Entry) approve.Quorum {
	return s.teamQuorum(e.Asker, c.scopes(s, e), e.Signers, e.Raw.Time)
}

// teamQuorum also asks of a renaming what each name needs alone, since a checker knows only the new one.
func (s *State) teamQuorum(asker approve.Asker, scopes []string, signers approve.Signers, t time.Time) approve.Quorum {
	together := s.authority.Quorum(asker, scopes, signers, t)
	if together.Missing > 0 || len(scopes) == 1 {
		return together
	}
	for _, scope := range scopes {
		if alone := s.authority.Quorum(asker, []string{scope}, signers, t); alone.Missing > 0 {
			alone.Signed = together.Signed
			return alone
		}
	}
	return together
}

func (c *Team) apply(s *State, e *Entry) {
	delete(s.teams.proposals, keyOf(e.Subjects[0]))
	if e.Signers.Told && e.Subjects[0].Base.IsZero() {
		if s.teams.created == nil {
			s.teams.created = map[approve.ID]int{}
		}
		s.teams.created[e.Via]++
	}
}

// Signature returns the grant that people signed: this one, or the one that
// gave a seat the right to make it. byAgents counts the agreements by seats since.
func (g *Grant) Signature() (signed *Grant, byAgents int) {
	for signed = g; signed.Signers.Told && signed.Via != nil; signed = signed.Via {
		byAgents++
	}
	return signed, byAgents
}

// ProposalLifetime is how long a proposal waits for its confirmation.
const ProposalLifetime = 24 * time.Hour

// A Proposal is a granting seat's change that waits for a second one.
type Proposal struct {
	ID      approve.ID
	Time    time.Time
	Asker   approve.Asker
	Shown   approve.Digest
	Content approve.TeamContent
}

type teamProposal Team

func (c *teamProposal) check(s *State, e *Entry) error {
	if err := (*Team)(c).check(s, e); err != nil {
		return err
	}
	current, err := s.InForce(e.Subjects[0], s.when(e))
	if err == nil && (!e.Signers.Told || !e.Asker.BySeat() || e.Subjects[0].Base != current.ID) {
		return malformed("a proposal is a seat's word about the agreement in force")
	}
	return err
}

func (c *teamProposal) apply(s *State, e *Entry) {
	if s.teams.proposals == nil {
		s.teams.proposals = map[subjectKey][]*Proposal{}
	}
	key := keyOf(e.Subjects[0])
	others := slices.DeleteFunc(s.teams.proposals[key], func(p *Proposal) bool { return p.Asker.Seat == e.Asker.Seat })
	s.teams.proposals[key] = append(others, &Proposal{e.ID, e.Raw.Time, e.Asker, e.Shown, approve.TeamContent(*c)})
}

// Proposals returns the changes to a team that wait for confirmation, oldest first.
func (s *State) Proposals(team approve.Subject, now time.Time) []*Proposal {
	return slices.DeleteFunc(slices.Clone(s.teams.proposals[keyOf(team)]), func(p *Proposal) bool { return s.eras.Age(p.Time, now) > ProposalLifetime })
}

// Policy returns the policy of a team's agreement. It must not be altered.
func (g *Grant) Policy() *grants.Policy { return &g.Value.(*Team).Policy }
