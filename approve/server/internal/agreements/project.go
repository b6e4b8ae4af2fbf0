package agreements

import (
	"path"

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
)

// Project says whether hooks must gate a folder.
func (h *Handlers) Project(v *ledger.View, caller callers.Caller, in api.ProjectQuery) (api.ProjectStanding, error) {
	if err := v.Usable(); err != nil {
		return api.ProjectStanding{}, err
	}
	team, release := v.ProjectStanding(caller.Machine, in.Folder)
	project := api.ProjectStanding{Managed: team != nil, Asked: h.Requests.AsksAbout(v, v.Subject(fold.SubjectTeam, caller.Machine, in.Folder))}
	if release == nil {
		return project, nil
	}
	receipt, err := v.Receipt(release.Position)
	project.Release = &receipt
	return project, err
}

// Release asks to switch a project's hooks off. The ledger need not know the
// project: the machine may have marked it under an earlier ledger.
func (h *Handlers) Release(u *ledger.Update, caller callers.Caller, in api.Release) (api.Request, error) {
	if !agreed.IsPath(in.Folder) {
		return api.Request{}, problem.Invalid("Name the project's folder.", "a project is a clean absolute path")
	}
	if _, release := u.ProjectStanding(caller.Machine, in.Folder); release != nil {
		return api.Request{State: api.Signed, Kind: approve.KindRelease, Title: "Already released", Statement: release.ID}, u.Usable()
	}
	d := ledger.Draft{
		Kind: approve.KindRelease, Content: fold.Release{},
		Subjects: []approve.Subject{u.Subject(fold.SubjectProject, caller.Machine, in.Folder)},
		Shown: display.Page{
			Title: "Stop checking agents in " + path.Base(in.Folder),
			Facts: shown.Facts(shown.Asker(u.Authority(), caller.Asker()), in.Folder, "Until a team is agreed there again"),
			Notes: []display.Note{
				{Tone: "widen", Text: "Agents in this project may then do whatever their own programs allow. Assent will neither ask you nor refuse."},
				{Tone: "info", Text: "The team's agreement ends, with every grant that came through it. To halt the agents instead, decline this and revoke the team."},
			},
		},
	}
	for above := path.Dir(in.Folder); above != "/"; above = path.Dir(above) {
		if team, _ := u.ProjectStanding(caller.Machine, above); team != nil {
			d.Shown.Title = "End the team of " + path.Base(in.Folder)
			d.Shown.Notes[0] = shown.Widens("Agents in this project then come under the team of %s, which may allow more.", above)
			break
		}
	}
	if team, _ := u.ProjectStanding(caller.Machine, in.Folder); team != nil && team.Policy().EachRepository {
		d.Shown.Notes = append(d.Shown.Notes, shown.Warning("This goes for every repository below the folder that has no team of its own."))
	}
	return answer.Request(h.Requests.Open(u, requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d), Question: "release " + in.Folder}))
}
