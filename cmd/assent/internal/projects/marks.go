package projects

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
)

// ApplyRelease removes a project's marker if an owner has signed its release.
func ApplyRelease(ctx context.Context, c *client.Client, state, folder string) (bool, error) {
	standing, err := c.Project(ctx, folder)
	if err != nil || standing.Release == nil {
		return false, err
	}
	if err := project.Release(state, folder); err != nil {
		return false, err
	}
	// A team may have been asked for, or agreed, in the meantime.
	switch standing, err = c.Project(ctx, folder); {
	case standing.Managed:
		return false, project.MarkSigned(state, folder)
	case err != nil || standing.Asked:
		return true, project.MarkAsked(state, folder)
	}
	return true, nil
}

// Confirm asks the verifier about a team that was asked for while no
// command waited for the answer.
func Confirm(ctx context.Context, state string) project.Confirm {
	return func(folder string) (bool, error) {
		c, err := caller.Client()
		if err != nil {
			return false, err
		}
		standing, err := c.Project(ctx, folder)
		if err != nil && caller.IsLocal(c, state) {
			// This verifier marks a project as the signature lands, so none has.
			return false, nil
		}
		if err == nil && !standing.Managed && !standing.Asked {
			project.ForgetAsked(state, folder)
		}
		if err == nil && standing.Managed {
			if team, ended := c.Team(ctx, folder); ended == nil {
				err = project.MarkShared(state, folder, team.Policy.EachRepository)
			}
		}
		return standing.Managed, err
	}
}

// MarkAgreedProjects is the verifier's part in switching the hook on: it does so
// as the agreement lands, even if no command is waiting or a seat made it.
func MarkAgreedProjects(state string) func(approve.Statement) {
	return func(statement approve.Statement) {
		if statement.Kind != approve.KindTeam {
			return
		}
		if err := markIfOurs(state, statement); err != nil {
			slog.Error("cannot switch the hook on for a project", "folder", statement.Subjects[0].Name, "error", err)
		}
	}
}

// markIfOurs leaves out the teams of other machines that the verifier serves.
func markIfOurs(state string, statement approve.Statement) error {
	team := statement.Subjects[0]
	c, err := client.New(client.Config{Home: state})
	if err != nil || !c.SpeaksFor(team.Machine) {
		return err
	}
	var content approve.TeamContent
	if err = statement.ReadContent(&content); err == nil {
		err = project.MarkShared(state, team.Name, content.Policy.EachRepository)
	}
	return errors.Join(err, project.MarkSigned(state, team.Name))
}

// markCoverage tells the hook whether an agreed team covers each repository below its folder.
func markCoverage(folder string, agreed grants.Policy) error {
	if os.Getenv(caller.SeatTokenVariable) != "" {
		return nil // a seat may have no state folder, and cannot change what a team covers
	}
	state, err := home.Dir()
	if err != nil {
		return err
	}
	return project.MarkShared(state, folder, agreed.EachRepository)
}

// Mark tells the hook of a project that it does not know yet. A contained
// seat has no state folder, and leaves that to the verifier.
func Mark(mark func(home, folder string) error, p project.Project) error {
	state, err := home.Dir()
	if _, unseen := os.Stat(state); unseen != nil && os.Getenv(caller.SeatTokenVariable) != "" {
		return nil
	}
	if err != nil {
		return err
	}
	if known, err := project.Agreed(state, p.Folder, nil); err == nil && known.Folder == p.Folder {
		return nil
	}
	return mark(state, p.Folder)
}
