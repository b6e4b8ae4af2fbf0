package main

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
)

func (a *app) releaseCommand() *cobra.Command {
	var flags askFlags
	command := &cobra.Command{
		Use:   "release [DIR]",
		Short: "Ask to switch the hook off for a project",
		Long: `Once a team is agreed, the hook gates its project for good: deleting the team
file changes nothing, and revoking it makes the hook refuse every call. A release,
which an owner signs, ends the team and leaves the project to the agent programs'
own settings.`,
		Example: `  assent release
  assent release ~/src/shop`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.release(command.Context(), append(args, ".")[0], flags)
		},
	}
	flags.addTo(command)
	return command
}

func (a *app) release(ctx context.Context, dir string, flags askFlags) error {
	state, err := home.Dir()
	if err != nil {
		return err
	}
	c, err := a.client()
	if err != nil {
		return err
	}
	p, err := project.AgreedOrMoved(state, dir, a.confirmProject(ctx, state))
	if moved, ok := errors.AsType[*project.MovedError](err); ok {
		if moved.Replaced {
			return approve.Unsigned.Refuse(moved.Next()+" Then release it.", "%v", moved)
		}
		p.Folder, err = moved.Was, nil
	}
	if errors.Is(err, project.ErrNone) {
		dir, err = filepath.Abs(dir)
		a.done(object{"status": "unchanged"}, "%s is in no agreed project, so the hook stands aside there already.", dir)
		return err
	} else if err != nil {
		return err
	}
	request, err := c.Release(ctx, p.Folder, flags.asking())
	if err != nil {
		return err
	}
	if request, err = a.await(ctx, c, request, flags); err != nil {
		return err
	}
	if released, err := settleRelease(ctx, c, state, p.Folder); err != nil {
		return err
	} else if !released {
		return approve.Stale.Refuse("Ask again.", "the team was agreed again after the release")
	}
	a.done(signedLine(request), "Released %s. The hook stands aside there until a team is agreed again.", p.Folder)
	return nil
}

// settleRelease removes a project's marker if an owner has signed its release.
func settleRelease(ctx context.Context, c *client.Client, state, folder string) (bool, error) {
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

// confirmProject asks the verifier about a team that was asked for while no
// command waited for the answer.
func (a *app) confirmProject(ctx context.Context, state string) project.Confirm {
	return func(folder string) (bool, error) {
		c, err := a.client()
		if err != nil {
			return false, err
		}
		standing, err := c.Project(ctx, folder)
		if err != nil && c.Verifier() == "unix:"+client.SocketPath(state) {
			// This verifier marks a project as the signature lands, so none has.
			return false, nil
		}
		if err == nil && !standing.Managed && !standing.Asked {
			project.ForgetAsked(state, folder)
		}
		return standing.Managed, err
	}
}

// markAgreedProjects is the verifier's part in switching the hook on: it does so
// as the agreement lands, even if no command is waiting or a seat made it.
func markAgreedProjects(state string) func(approve.Statement) {
	return func(statement approve.Statement) {
		if statement.Kind != approve.KindTeam {
			return
		}
		if err := markIfOurs(state, statement.Subjects[0]); err != nil {
			slog.Error("cannot switch the hook on for a project", "folder", statement.Subjects[0].Name, "error", err)
		}
	}
}

// markIfOurs leaves out the teams of other machines that the verifier serves.
func markIfOurs(state string, team approve.Subject) error {
	c, err := client.New(client.Config{Home: state})
	if err != nil || !c.SpeaksFor(team.Machine) {
		return err
	}
	return project.MarkSigned(state, team.Name)
}
