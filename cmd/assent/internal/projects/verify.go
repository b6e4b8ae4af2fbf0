package projects

import (
	"context"
	"errors"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/teamfile"
)

// Verify succeeds only if the checkout's team file and from files are the
// ones in force, by an agreement that leads back to a person's signature.
func Verify(ctx context.Context, c *client.Client, p project.Project) (approve.AgreedTeam, error) {
	team, err := c.Team(ctx, p.Folder)
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok && refusal.Reason == approve.Unsigned {
		// To ask for a signature is no use while the file is invalid.
		if _, _, invalid := teamfile.Parse(p); errors.As(invalid, new(*api.Error)) {
			err = invalid
		}
	}
	if err == nil {
		err = Mark(project.MarkSigned, p)
	}
	if err == nil {
		err = markCoverage(p.Folder, team.Policy)
	}
	if err == nil {
		err = teamfile.Unchanged(p, team)
	}
	if err != nil {
		return approve.AgreedTeam{}, err
	}
	return team, nil
}
