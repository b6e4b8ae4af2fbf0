package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"example.com/assent/approve/api"
)

// StartRun returns a seat's token. Only a machine can ask for one. The token stops
// working 30 seconds after the last [Client.WatchRun], and at [Client.EndRun].
func (c *Client) StartRun(ctx context.Context, in api.StartRun) (api.StartedRun, error) {
	var run api.StartedRun
	err := c.call(ctx, http.MethodPost, "/v1/runs", in, &run)
	return run, err
}

// WatchRun succeeds if the run may go on, after waiting that many seconds for a reason why not.
func (c *Client) WatchRun(ctx context.Context, id string, seconds int) (api.WatchedRun, error) {
	var run api.WatchedRun
	err := c.call(ctx, http.MethodGet, fmt.Sprintf("/v1/runs/%s?seconds=%d", url.PathEscape(id), seconds), nil, &run)
	return run, err
}

// EndRun says that a run's processes have ended. It is safe to repeat.
func (c *Client) EndRun(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, "/v1/runs/"+url.PathEscape(id)+"/end", struct{}{}, &struct{}{})
}

// SeatsAtWork lists this machine's runs, and the seats that are only hooked.
func (c *Client) SeatsAtWork(ctx context.Context) ([]api.SeatAtWork, error) {
	var list api.SeatsAtWork
	err := c.call(ctx, http.MethodGet, "/v1/runs", nil, &list)
	return list.Seats, err
}
