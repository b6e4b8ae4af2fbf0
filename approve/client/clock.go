package client

import (
	"context"
	"net/http"

	"example.com/assent/approve/api"
)

// AcceptClock asks an owner to let the verifier go on although its system clock went back.
func (c *Client) AcceptClock(ctx context.Context, in api.Asking) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/clock", in, &request)
	return request, err
}
