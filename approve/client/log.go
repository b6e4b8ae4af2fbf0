package client

import (
	"context"
	"net/http"

	"example.com/assent/approve/api"
)

// Log returns the newest ledger entries that concern this machine, oldest first.
func (c *Client) Log(ctx context.Context) ([]api.Line, error) {
	var lines []api.Line
	err := c.call(ctx, http.MethodGet, "/v1/log", nil, &lines)
	return lines, err
}
