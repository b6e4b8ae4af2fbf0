// Package agreed says whether a file or a team is agreed and in force, and if not, why.
package agreed

import (
	"errors"
	"path"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/grants"
)

// Limits on how a subject is named.
const (
	MaxPath     = 4096
	MinIDDigits = 8
)

// IsPath reports whether name is a clean absolute path of at most MaxPath bytes.
func IsPath(name string) bool {
	return path.IsAbs(name) && path.Clean(name) == name && len(name) <= MaxPath
}

// Team returns the agreement of a project and its policy, which must not
// be altered. An error is a finished refusal; the grant is then the newest there
// was, or nil.
func Team(v *ledger.View, machine, project string) (*fold.Grant, *grants.Policy, error) {
	g, err := v.InForce(approve.Subject{Type: fold.SubjectTeam, Machine: machine, Name: project}, v.Now())
	if err == nil && g.Policy().KnownSemantics() {
		return g, g.Policy(), nil
	}
	next := "Ask the owner: assent agree " + grants.ShellLine(path.Join(project, grants.FileName))
	if g == nil {
		return nil, nil, approve.Unsigned.Refuse(next, "no team has been agreed for %s on this machine", project)
	}
	policy := g.Policy()
	refusal, refused := errors.AsType[*approve.Refusal](err)
	switch {
	case err == nil:
		err = approve.Stale.Refuse(next, "the team %s was agreed under another version's way of matching rules", policy.Team)
	case refused && refusal.Reason == approve.Stopped:
		err = approve.Stopped.Refuse("Only a signature resumes it, such as Resume on the page. "+next, "the team %s is stopped", policy.Team)
	case refused && refusal.Reason != approve.RolledBack:
		err = refusal.Reason.Refuse(next, "the agreement of the team %s no longer holds: %s", policy.Team, refusal.Message)
	}
	return g, nil, err
}

// CreateRight returns the calling seat's newest right to create teams, or nil.
func CreateRight(v *ledger.View, caller callers.Caller) *fold.Grant {
	return v.Current(approve.Subject{Type: fold.SubjectCreate, Machine: caller.Machine, Name: fold.CreateName(caller.Project, caller.Seat)})
}

// SeatMay refuses unless the calling seat may give this team command without asking.
func SeatMay(v *ledger.View, caller callers.Caller, command string) error {
	_, policy, err := Team(v, caller.Machine, caller.Project)
	if err == nil && !policy.MayCommand(caller.Seat, command) {
		return approve.NotListed.Refuse("Ask the owner to do it, or to add it to the seat's may list.", "the seat %s may not %s", caller.Seat, command)
	}
	return err
}
