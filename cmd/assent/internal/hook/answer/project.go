package answer

import (
	"context"
	"errors"
	"os"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/projects"
)

func (c *check) findProject(ctx context.Context, call hook.Call) (err error) {
	if os.Getenv(caller.SeatTokenVariable) == "" {
		if c.state, err = home.Dir(); err != nil {
			return err
		}
		confirm := projects.Confirm(ctx, c.state)
		c.project, err = call.Project(func(dir string) (project.Project, error) { return agreedOrMoved(c.state, dir, confirm) })
		return err
	}
	// The token names seat and project, so a seat is judged wherever it works.
	c.Seat = ""
	if c.project, err = call.Project(project.Nearest); errors.Is(err, project.ErrNone) {
		c.project, err = project.At(call.Dir)
	}
	return err
}

func agreedOrMoved(state, dir string, confirm project.Confirm) (project.Project, error) {
	p, err := project.AgreedOrMoved(state, dir, confirm)
	if err == nil {
		_ = project.Remember(state, p.Folder) // the call can be judged without
	}
	return p, projects.RefuseIfMoved(err)
}

// wasReleased notices a release that was signed while no command waited for it.
func (c *check) wasReleased(ctx context.Context, err error) bool {
	refusal, ok := errors.AsType[*approve.Refusal](err)
	if !ok || c.state == "" || refusal.Reason != approve.Revoked && refusal.Reason != approve.Unsigned {
		return false
	}
	released, err := projects.ApplyRelease(ctx, c.client, c.state, c.project.Folder)
	return released && err == nil
}
