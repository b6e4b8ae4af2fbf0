package client

import (
	"context"
	"net/http"
	"net/url"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// Project says whether hooks must gate a folder. If the answer holds a release,
// its signatures have been checked.
func (c *Client) Project(ctx context.Context, folder string) (api.ProjectStanding, error) {
	var project api.ProjectStanding
	err := c.call(ctx, http.MethodGet, "/v1/project?folder="+url.QueryEscape(folder), nil, &project)
	if err != nil || project.Release == nil {
		return project, err
	}
	recorded, err := c.checkSigned(ctx, *project.Release, approve.KindRelease)
	if err != nil {
		return api.ProjectStanding{}, err
	}
	if subjects := recorded.Statement.Subjects; len(subjects) != 1 || subjects[0].Name != folder {
		return api.ProjectStanding{}, unverifiedAnswer("its release is for another project")
	}
	return project, nil
}

// Release asks to end a project's team and switch its hooks off.
func (c *Client) Release(ctx context.Context, folder string, asking api.Asking) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/releases", api.Release{Asking: asking, Folder: folder}, &request)
	return request, err
}

// SpeaksFor reports whether the client's token is for the machine with this id.
// It does not call the verifier.
func (c *Client) SpeaksFor(machine string) bool {
	own, err := c.machine()
	return err == nil && own == machine
}
