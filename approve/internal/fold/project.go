package fold

import (
	"path"
	"time"

	"example.com/assent/approve"
)

// SubjectProject is the type of a release's subject, whose name is the project's folder.
const SubjectProject = "project"

var projectKinds = []kind{
	{name: approve.KindRelease, class: setting, content: func() content { return new(Release) }},
}

// Release ends a project's team and lets hooks stand aside there. Agents then
// work unchecked, so unlike a revocation it needs the signatures that the team needs.
type Release struct{}

func teamOfProject(project approve.Subject) approve.Subject {
	return approve.Subject{Type: SubjectTeam, Machine: project.Machine, Name: project.Name}
}

func (c *Release) check(s *State, e *Entry) error {
	if len(e.Subjects) != 1 || e.Subjects[0].Type != SubjectProject || !path.IsAbs(e.Subjects[0].Name) ||
		e.Asker.Machine == "" || e.Subjects[0].Machine != e.Asker.Machine {
		return malformed("a release is about one project, on the machine that asks")
	}
	team := teamOfProject(e.Subjects[0])
	switch g := s.Current(team); {
	case g != nil && g.Position >= e.Seen.Size:
		return stale("the team was agreed again after this was asked")
	case s.about(keyOf(team)).revokedAt > e.Seen.Size, s.stoppedAt(team) > e.Seen.Size:
		return stale("the team was revoked or stopped after this was asked")
	}
	return nil
}

func (c *Release) scopes(s *State, e *Entry) []string {
	if g := s.Current(teamOfProject(e.Subjects[0])); g != nil {
		return g.scopes
	}
	return nil
}

// expires keeps a release off the list of what is in force: it is an event.
func (c *Release) expires(landed time.Time, _ approve.Statement) time.Time { return landed }

func (c *Release) apply(s *State, e *Entry) {
	s.alter(teamOfProject(e.Subjects[0])).revokedAt = s.head.Size
}

// ProjectStanding returns the project's latest team agreement or its latest
// release, whichever came last. The other is nil.
func (s *State) ProjectStanding(machine, folder string) (team, release *Grant) {
	project := approve.Subject{Type: SubjectProject, Machine: machine, Name: folder}
	team, release = s.Current(teamOfProject(project)), s.Standing(project)
	if release != nil && (team == nil || team.Position < release.Position) {
		return nil, release
	}
	return team, nil
}
