package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"example.com/assent/approve/api"
)

// Log returns one page of the ledger and the activity log, as far as they concern this machine.
func (c *Client) Log(ctx context.Context, q api.LogQuery) (api.LogPage, error) {
	query := url.Values{"limit": {strconv.Itoa(q.Limit)}}
	for name, value := range map[string]string{
		"team": q.Team, "seat": q.Seat, "run": q.Run, "person": q.Person, "result": q.Result,
		"since": queryTime(q.Since), "until": queryTime(q.Until), "before": q.Before, "after": q.After,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	var page api.LogPage
	err := c.call(ctx, http.MethodGet, "/v1/log?"+query.Encode(), nil, &page)
	return page, err
}

func queryTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// ActivitySettings returns how much of each action is stored, and for how long.
func (c *Client) ActivitySettings(ctx context.Context) (api.ActivitySettings, error) {
	var settings api.ActivitySettings
	err := c.call(ctx, http.MethodGet, "/v1/activity/settings", nil, &settings)
	return settings, err
}

// SetActivity asks an owner to change those settings.
func (c *Client) SetActivity(ctx context.Context, in api.SetActivity) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/activity/settings", in, &request)
	return request, err
}

// PruneActivity asks an owner to delete all activity so far.
func (c *Client) PruneActivity(ctx context.Context, in api.Asking) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/activity/prune", in, &request)
	return request, err
}
