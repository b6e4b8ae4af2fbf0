package client

import (
	"context"
	"net/http"

	"example.com/assent/approve/api"
)

// Check puts actions before the gate. They may go ahead only if the error is nil
// and the verdict's status is [api.Allowed], which is the verifier's word.
func (c *Client) Check(ctx context.Context, in api.Check) (api.Verdict, error) {
	var verdict api.Verdict
	if err := c.call(ctx, http.MethodPost, "/v1/check", in, &verdict); err != nil {
		return api.Verdict{}, err
	}
	return verdict, nil
}

// Envelopes returns the envelope of each team that is in force on this machine.
func (c *Client) Envelopes(ctx context.Context) ([]api.Envelope, error) {
	var envelopes []api.Envelope
	err := c.call(ctx, http.MethodGet, "/v1/envelopes", nil, &envelopes)
	return envelopes, err
}
