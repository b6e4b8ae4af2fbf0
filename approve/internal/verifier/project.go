package verifier

import (
	"context"
	"path"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/fold"
)

// Project says whether hooks must gate a folder.
func (v *Verifier) Project(_ context.Context, caller Caller, in api.ProjectQuery) (api.ProjectStanding, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if err := v.usable(); err != nil {
		return api.ProjectStanding{}, err
	}
	team, release := v.state.ProjectStanding(caller.Machine, in.Folder)
	project := api.ProjectStanding{Managed: team != nil, Asked: v.isAskedAbout(v.state.Subject(fold.SubjectTeam, caller.Machine, in.Folder))}
	if release == nil {
		return project, nil
	}
	receipt, err := v.receipt(release.Position)
	project.Release = &receipt
	return project, err
}

// Release asks to switch a project's hooks off. The ledger need not know the
// project: the machine may have marked it under an earlier ledger.
func (v *Verifier) Release(_ context.Context, caller Caller, in api.Release) (api.Request, error) {
	if !path.IsAbs(in.Folder) || path.Clean(in.Folder) != in.Folder || len(in.Folder) > maxPath {
		return api.Request{}, api.Invalid("Name the project's folder.", "a project is a clean absolute path")
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, release := v.state.ProjectStanding(caller.Machine, in.Folder); release != nil {
		return api.Request{State: api.Signed, Kind: approve.KindRelease, Title: "Already released", Statement: release.ID}, v.usable()
	}
	d := draft{
		Kind: approve.KindRelease, Content: fold.Release{},
		Subjects: []approve.Subject{v.state.Subject(fold.SubjectProject, caller.Machine, in.Folder)},
		Shown: api.Shown{
			Title: "Stop checking agents in " + path.Base(in.Folder),
			Facts: facts(v.describeAsker(caller.asker()), in.Folder, "Until a team is agreed there again"),
			Notes: []api.Note{
				{Tone: "widen", Text: "Agents in this project may then do whatever their own programs allow. Assent will neither ask you nor refuse."},
				{Tone: "info", Text: "The team's agreement ends, with every grant that came through it. To halt the agents instead, decline this and revoke the team."},
			},
		},
	}
	return v.open(ask{Asking: in.Asking, Asker: caller.asker(), Options: []draft{d}, Question: "release " + in.Folder})
}
