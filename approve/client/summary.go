package client

import (
	"context"
	"net/http"
	"net/url"

	"example.com/assent/approve/api"
	"example.com/assent/approve/reported"
)

// Summary adds up what agents have done on this machine.
func (c *Client) Summary(ctx context.Context, q api.SummaryQuery) (api.Summary, error) {
	query := url.Values{}
	for name, value := range map[string]string{"since": queryTime(q.Since), "today": queryTime(q.Today)} {
		if value != "" {
			query.Set(name, value)
		}
	}
	var summary api.Summary
	err := c.call(ctx, http.MethodGet, "/v1/summary?"+query.Encode(), nil, &summary)
	return summary, err
}

// Report tells the verifier what a session of an agent program has used and changed.
func (c *Client) Report(ctx context.Context, in reported.Report) (api.ReportResult, error) {
	var answer api.ReportResult
	err := c.call(ctx, http.MethodPost, "/v1/reports", in, &answer)
	return answer, err
}
