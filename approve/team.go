package approve

import (
	"maps"
	"path"
	"reflect"
	"time"

	"example.com/assent/grants"
)

// The kinds of statement through which a seat can agree to a team.
const (
	// KindProposal is a granting seat's change that waits for a second one. Its
	// content is a TeamContent, and it puts nothing in force.
	KindProposal = "team-proposal"
	// KindCreate is an owner's leave for one seat to give new projects their first agreement.
	KindCreate = "team-create"
)

// MaxAgentAgreements is how many agreements by seats may follow a person's signature.
const MaxAgentAgreements = 100

// CreateContent is the content of the right "create".
type CreateContent struct {
	// Project and Seat name the holder.
	Project string `json:"project"`
	Seat    string `json:"seat"`
	// Team is the holder's policy when the right was signed, without its other
	// seats. It bounds the new teams, so that widening the holder later does not.
	Team     grants.Policy   `json:"team"`
	Ceilings grants.Ceilings `json:"ceilings"`
}

// Creation returns what the rules need to judge a first agreement under this right.
func (c CreateContent) Creation(project string, policy grants.Policy, created int) grants.Creation {
	return grants.Creation{Ceilings: c.Ceilings, Seat: c.Seat, Creator: c.Team, CreatorFolder: c.Project, Policy: policy, Folder: project, Created: created}
}

// Amendment returns what the rules need to judge a seat's change from before to c.
func (c TeamContent) Amendment(before TeamContent, seat, confirmer string) grants.Amendment {
	return grants.Amendment{Before: before.Policy, After: c.Policy, FromChanged: !maps.Equal(before.digests(1), c.digests(1)), Seat: seat, Confirmer: confirmer}
}

// Same reports whether two agreements are to the same bytes and policy.
func (c TeamContent) Same(other TeamContent) bool {
	return maps.Equal(c.digests(0), other.digests(0)) && reflect.DeepEqual(c.Policy, other.Policy)
}

func (c TeamContent) digests(skip int) map[string]Digest {
	digests := map[string]Digest{}
	for _, file := range c.Files[min(skip, len(c.Files)):] {
		digests[file.Path] = file.SHA256
	}
	return digests
}

// Covers reports whether the files are the project's team file, then exactly the
// files that the policy's seats start from.
func (c TeamContent) Covers(project string) bool {
	names := append([]string{grants.FileName}, c.Policy.FromFiles()...)
	if len(c.Files) != len(names) || !path.IsAbs(project) || path.Clean(project) != project {
		return false
	}
	for i, name := range names {
		if c.Files[i].Path != path.Join(project, name) {
			return false
		}
	}
	return true
}

// BySeat reports whether the asker showed a seat's own token.
func (a Asker) BySeat() bool { return a.Seat != "" && a.Run != "" && !a.Claimed }

// AgreedTeam is a team agreement that has been checked back to a person's signature.
type AgreedTeam struct {
	Recorded
	TeamContent
	// Signed is the statement that people signed: the agreement itself, or the one
	// that gave a seat the right to make it.
	Signed Recorded
}

// VerifyTeam checks a team agreement. The chain holds its receipt first. After
// each agreement by a seat come the proposal that it confirms, if any, and then
// the statement that it relies on, until one is signed by people.
//
// Which seat spoke, and how many teams it has created, is the verifier's word.
func (a *Authority) VerifyTeam(chain []Receipt) (AgreedTeam, error) {
	if len(chain) == 0 || len(chain) > 2*MaxAgentAgreements+1 {
		return AgreedTeam{}, unverifiable("a team's agreement rests on 1 to %d entries, not %d", 2*MaxAgentAgreements+1, len(chain))
	}
	links := make([]Recorded, len(chain))
	for i, receipt := range chain {
		verify := a.VerifyRecorded
		if i == len(chain)-1 {
			verify = a.VerifySigned
		}
		var err error
		if links[i], err = verify(receipt); err != nil {
			return AgreedTeam{}, err
		}
	}
	content, err := teamContent(links[0], KindTeam)
	for rest := links; err == nil && len(rest) > 1; {
		if err = a.checkUnruled(rest[0]); err == nil {
			rest, err = checkLink(rest)
		}
	}
	if err != nil {
		return AgreedTeam{}, err
	}
	return AgreedTeam{links[0], content, links[len(links)-1]}, nil
}

// RulesTeam reports whether, at t, a signing rule covers the agreements of a team of
// this name. No seat can then agree to it, whatever right it holds.
func (a *Authority) RulesTeam(team string, t time.Time) bool {
	a = a.before(t)
	scopes := []string{ScopeTeam + team}
	return len(a.ruleDemands(a.Rules(), Asker{}, scopes)) > 0
}

func (a *Authority) checkUnruled(bySeat Recorded) error {
	content, err := teamContent(bySeat, KindTeam)
	if err == nil && a.RulesTeam(content.Policy.Team, bySeat.Time) {
		return unverifiable("agreement %s is a seat's, and a signing rule covers its team", bySeat.ID.Short())
	}
	return err
}

func teamContent(r Recorded, kind string) (content TeamContent, err error) {
	if r.Statement.Kind != kind {
		return content, unverifiable("entry %s is of kind %q, not %q", r.ID.Short(), r.Statement.Kind, kind)
	}
	if err = r.Statement.ReadContent(&content); err == nil && (len(r.Statement.Subjects) != 1 || !content.Covers(r.Statement.Subjects[0].Name)) {
		err = unverifiable("entry %s does not hold the files of one team", r.ID.Short())
	}
	return content, err
}

// checkLink checks the seat's agreement at the head of links, and returns the
// links from the one that it relies on.
func checkLink(links []Recorded) ([]Recorded, error) {
	agreement, rest := links[0], links[1:]
	content, err := teamContent(agreement, KindTeam)
	if err != nil {
		return nil, err
	}
	asker, confirmer, subject := agreement.Statement.Asker, "", agreement.Statement.Subjects[0]
	if !content.Proposal.IsZero() {
		proposal := rest[0]
		proposed, err := teamContent(proposal, KindProposal)
		if err != nil || len(rest) < 2 || proposal.ID != content.Proposal || !proposed.Same(content) || proposal.Statement.Subjects[0] != subject || !toldOfSeat(proposal) {
			return nil, unverifiable("agreement %s does not confirm the proposal that it names", agreement.ID.Short())
		}
		asker, confirmer, rest = proposal.Statement.Asker, asker.Seat, rest[1:]
	}
	right := rest[0]
	if !toldOfSeat(agreement) || agreement.Statement.Via != right.ID || right.Statement.Subjects[0].Machine != subject.Machine {
		return nil, unverifiable("agreement %s is neither a person's nor a seat's under a right", agreement.ID.Short())
	}
	if right.Statement.Kind == KindCreate && len(rest) == 1 && confirmer == "" {
		err = checkCreated(subject, content, asker, right)
	} else {
		err = checkAmended(subject, content, asker, confirmer, right)
	}
	if err != nil {
		return nil, unverifiable("agreement %s goes beyond the right that it relies on: %v", agreement.ID.Short(), err)
	}
	return rest, nil
}

func toldOfSeat(r Recorded) bool {
	return r.Signers.Told && r.Statement.Asker.BySeat() && r.Statement.Asker.Machine == r.Statement.Subjects[0].Machine
}

func checkCreated(subject Subject, content TeamContent, asker Asker, right Recorded) error {
	var create CreateContent
	if err := right.Statement.ReadContent(&create); err != nil {
		return err
	}
	if !subject.Base.IsZero() || asker.Seat != create.Seat || asker.Team != create.Team.Team {
		return unverifiable("it is not a first agreement by the seat that may create")
	}
	return create.Creation(subject.Name, content.Policy, 0).Check()
}

func checkAmended(subject Subject, content TeamContent, asker Asker, confirmer string, right Recorded) error {
	before, err := teamContent(right, KindTeam)
	if err != nil {
		return err
	}
	if subject.Base != right.ID || subject.Name != right.Statement.Subjects[0].Name || asker.Team != before.Policy.Team {
		return unverifiable("it does not follow its own team's agreement")
	}
	_, err = content.Amendment(before, asker.Seat, confirmer).Right()
	return err
}
