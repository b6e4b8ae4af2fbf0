package agreed

import (
	"path"
	"slices"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
)

// OpenTo reports whether a caller may read a grant of its machine. A seat may not read another
// team's: its agreement, what relies on that, what its seats asked for, or the files in its project.
func OpenTo(v *ledger.View, caller callers.Caller, g *fold.Grant) bool {
	if caller.Role != callers.Seat {
		return true
	}
	switch {
	case g.Kind() == approve.KindFile:
		return !slices.ContainsFunc(g.Subjects, func(file approve.Subject) bool { return CheckPath(v, caller, file.Name) != nil })
	case g.Kind() == approve.KindTeam, g.Via != nil:
		return descendsFrom(g, caller.Project)
	}
	return g.Asker.Team == "" || g.Asker.Team == caller.Team
}

// descendsFrom reports whether a grant is an agreement of a project's team, or came through one.
func descendsFrom(g *fold.Grant, project string) bool {
	for ; g != nil; g = g.Via {
		if g.Kind() == approve.KindTeam && g.Subjects[0].Name == project {
			return true
		}
	}
	return false
}

// CheckPath refuses a seat a file or folder in the project of another team, unless its own team created that.
func CheckPath(v *ledger.View, caller callers.Caller, name string) error {
	for caller.Role == callers.Seat && name != caller.Project {
		if team := v.Current(approve.Subject{Type: fold.SubjectTeam, Machine: caller.Machine, Name: name}); team != nil {
			if descendsFrom(team, caller.Project) {
				return nil
			}
			return approve.Denied.Refuse("Ask the owner.", "%s is another team's project, and a seat can only ask about its own", name)
		}
		if path.Dir(name) == name {
			break
		}
		name = path.Dir(name)
	}
	return nil
}

// CheckTeam is CheckPath for a project itself. One without a team has nothing to hide.
func CheckTeam(v *ledger.View, caller callers.Caller, project string) error {
	if v.Current(approve.Subject{Type: fold.SubjectTeam, Machine: caller.Machine, Name: project}) == nil {
		return nil
	}
	return CheckPath(v, caller, project)
}
