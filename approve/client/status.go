package client

import (
	"context"
	"fmt"
	"net/http"

	"example.com/assent/approve/api"
)

// Status returns what waits and what is in force on this machine, newest grants
// first. skip leaves out that many grants, to reach those that More counts.
func (c *Client) Status(ctx context.Context, skip int) (api.Status, error) {
	var status api.Status
	err := c.call(ctx, http.MethodGet, fmt.Sprintf("/v1/status?skip=%d", skip), nil, &status)
	return status, err
}

// Changes blocks until the verifier's revision differs from this one, or for
// some seconds, and returns the revision.
func (c *Client) Changes(ctx context.Context, after int64) (int64, error) {
	var answer struct {
		Revision int64 `json:"revision"`
	}
	err := c.call(ctx, http.MethodGet, fmt.Sprintf("/v1/changes?after=%d", after), nil, &answer)
	return answer.Revision, err
}
