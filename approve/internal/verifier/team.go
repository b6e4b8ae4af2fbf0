package verifier

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/grants"
)

// teamInForce returns the agreement of a project and its policy, which must not
// be altered. An error is a finished refusal; the grant is then the newest there
// was, or nil.
func (v *Verifier) teamInForce(machine, project string) (*fold.Grant, *grants.Policy, error) {
	g, err := v.state.InForce(approve.Subject{Type: fold.SubjectTeam, Machine: machine, Name: project}, v.now())
	if err == nil && policyOf(g).KnownSemantics() {
		return g, policyOf(g), nil
	}
	next := "Ask the owner: assent agree " + quoteWord(path.Join(project, grants.FileName))
	if g == nil {
		return nil, nil, approve.Unsigned.Refuse(next, "no team has been agreed for %s on this machine", project)
	}
	policy := policyOf(g)
	refusal, refused := errors.AsType[*approve.Refusal](err)
	switch {
	case err == nil:
		err = approve.Stale.Refuse(next, "the team %s was agreed under another version's way of matching rules", policy.Team)
	case refused && refusal.Reason == approve.Stopped:
		err = approve.Stopped.Refuse("Only a signature resumes it. "+next, "the team %s is stopped", policy.Team)
	case refused && refusal.Reason != approve.RolledBack:
		err = refusal.Reason.Refuse(next, "the agreement of the team %s no longer holds: %s", policy.Team, refusal.Message)
	}
	return g, nil, err
}

// policyOf returns the policy of a team agreement.
func policyOf(g *fold.Grant) *grants.Policy { return &g.Value.(*fold.Team).Policy }

// latestThrough returns the agreement that seats have built on g, or else g.
// Revoking an agreement must reach what came through its rights.
func (v *Verifier) latestThrough(g *fold.Grant) *fold.Grant {
	current := v.state.Current(g.Subjects[0])
	for link := current; link != nil && link.Signers.Told; link = link.Via {
		if link.Via == g {
			return current
		}
	}
	return g
}

// Team proves the agreement in force for a project, back to a person's signature.
func (v *Verifier) Team(_ context.Context, caller Caller, in api.TeamQuery) (api.TeamProof, error) {
	v.noticeTampering()
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := v.usable(); err != nil {
		return api.TeamProof{}, err
	}
	g, _, err := v.teamInForce(caller.Machine, in.Project)
	if err != nil {
		return api.TeamProof{}, err
	}
	positions := []int64{g.Position}
	for ; g.Signers.Told; g = g.Via {
		if position, confirmed := v.state.Position(g.Value.(*fold.Team).Proposal); confirmed {
			positions = append(positions, position)
		}
		positions = append(positions, g.Via.Position)
	}
	proof := api.TeamProof{Chain: make([]approve.Receipt, len(positions))}
	for i, position := range positions {
		if proof.Chain[i], err = v.receipt(position); err != nil {
			return api.TeamProof{}, err
		}
	}
	return proof, nil
}

// Stop halts teams on the word of their machine, or of a seat that may stop its own.
func (v *Verifier) Stop(_ context.Context, caller Caller, in api.Stop) (api.TakenBack, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.fault != nil {
		return api.TakenBack{}, v.fault
	}
	if in.All && caller.Role != Seat {
		return v.takeBack(caller, fold.KindStop, []approve.Subject{{Type: fold.SubjectMachine, Machine: caller.Machine}})
	}
	if caller.Role == Seat {
		if in.All || in.Team == "" && in.Project != caller.Project || in.Team != "" && !strings.EqualFold(in.Team, caller.Team) {
			return api.TakenBack{}, approve.Denied.Refuse("Ask the owner.", "a seat can stop only its own team")
		}
		if err := v.seatMay(caller, "stop"); err != nil {
			return api.TakenBack{}, err
		}
		in = api.Stop{Project: caller.Project}
	}
	teams, err := v.teamsToStop(caller.Machine, in)
	if err != nil {
		return api.TakenBack{}, err
	}
	// Stopping a stopped team matters only to a waiting request, which it makes stale.
	teams = slices.DeleteFunc(teams, func(team approve.Subject) bool {
		_, err := v.state.InForce(team, v.now())
		refusal, ended := errors.AsType[*approve.Refusal](err)
		return ended && refusal.Reason != approve.RolledBack && !v.isAskedAbout(team)
	})
	if len(teams) == 0 {
		return api.TakenBack{}, nil
	}
	return v.takeBack(caller, fold.KindStop, teams)
}

func (v *Verifier) teamsToStop(machine string, in api.Stop) ([]approve.Subject, error) {
	if in.Team == "" {
		team := v.state.Subject(fold.SubjectTeam, machine, in.Project)
		if team.Base.IsZero() && !v.isAskedAbout(team) {
			return nil, approve.Unsigned.Refuse("Name the team, or use --all.", "no team has been agreed for %s on this machine", in.Project)
		}
		return []approve.Subject{team}, nil
	}
	var teams []approve.Subject
	for _, g := range v.state.Newest(func(g *fold.Grant) bool { return g.Kind() == approve.KindTeam && g.Subjects[0].Machine == machine }) {
		if strings.EqualFold(policyOf(g).Team, in.Team) {
			teams = append(teams, v.state.Subject(fold.SubjectTeam, machine, g.Subjects[0].Name))
		}
	}
	if len(teams) == 0 {
		return nil, approve.Unsigned.Refuse("`assent status` lists the teams; `assent stop --all` stops them all.", "no team on this machine is named %q", in.Team)
	}
	return teams, nil
}

// seatMay refuses unless the calling seat may give this team command without asking.
func (v *Verifier) seatMay(caller Caller, command string) error {
	_, policy, err := v.teamInForce(caller.Machine, caller.Project)
	if err == nil && !policy.MayCommand(caller.Seat, command) {
		return approve.NotListed.Refuse("Ask the owner to do it, or to add it to the seat's may list.", "the seat %s may not %s", caller.Seat, command)
	}
	return err
}

// mayRevoke says whether the caller may take these grants back. A seat needs the
// team command, and reaches only its own team and what relies on that.
func (v *Verifier) mayRevoke(caller Caller, targets []*fold.Grant) error {
	if caller.Role != Seat {
		return nil
	}
	if err := v.seatMay(caller, "revoke"); err != nil {
		return err
	}
	foreign := func(g *fold.Grant) bool {
		for ; g != nil; g = g.Via {
			if g.Kind() == approve.KindTeam && g.Subjects[0].Name == caller.Project {
				return false
			}
		}
		return true
	}
	if len(targets) == 0 || slices.ContainsFunc(targets, foreign) {
		return approve.Denied.Refuse("Ask the owner.", "a seat can revoke only its own team's agreement and grants")
	}
	return nil
}
