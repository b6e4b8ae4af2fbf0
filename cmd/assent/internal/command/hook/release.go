package hook

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
)

func releaseCommand(a *cli.App) *cobra.Command {
	var flags cli.AskFlags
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
			return releaseProject(command.Context(), a, append(args, ".")[0], flags)
		},
	}
	flags.AddTo(command)
	return command
}

func releaseProject(ctx context.Context, a *cli.App, dir string, flags cli.AskFlags) error {
	state, err := home.Dir()
	if err != nil {
		return err
	}
	c, err := caller.Client()
	if err != nil {
		return err
	}
	p, err := project.AgreedOrMoved(state, dir, projects.Confirm(ctx, state))
	if moved, ok := errors.AsType[*project.MovedError](err); ok {
		if moved.Replaced {
			return approve.Unsigned.Refuse(moved.Next()+" Then release it.", "%v", moved)
		}
		p.Folder, err = moved.Was, nil
	}
	if errors.Is(err, project.ErrNone) {
		dir, err = filepath.Abs(dir)
		a.Done(cli.Object{"status": "unchanged"}, "%s is in no agreed project, so the hook stands aside there already.", dir)
		return err
	} else if err != nil {
		return err
	}
	request, err := c.Release(ctx, p.Folder, flags.Asking())
	if err != nil {
		return err
	}
	if request, err = a.Await(ctx, c, request, flags); err != nil {
		return err
	}
	if released, err := projects.ApplyRelease(ctx, c, state, p.Folder); err != nil {
		return err
	} else if !released {
		return approve.Stale.Refuse("Ask again.", "the team was agreed again after the release")
	}
	a.Done(cli.SignedLine(request), "Released %s. The hook stands aside there until a team is agreed again.", p.Folder)
	return nil
}
